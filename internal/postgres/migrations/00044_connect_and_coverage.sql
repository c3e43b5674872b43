-- +goose Up

-- A machine that waits for a person to confirm its code. It holds no token: those are made when the machine comes for them.
CREATE TABLE connect_requests (
    code             text COLLATE "C" PRIMARY KEY,
    device_code_hash bytea NOT NULL UNIQUE,
    status           text NOT NULL CONSTRAINT connect_requests_status CHECK (status IN ('PENDING', 'CONFIRMED', 'REFUSED', 'COLLECTED')),
    machine          text NOT NULL,
    address          text NOT NULL,
    network          text NOT NULL,
    agents           jsonb NOT NULL,
    trust            jsonb,
    project          text NOT NULL,
    project_id       text NOT NULL,
    user_id          text NOT NULL,
    interval_seconds integer NOT NULL,
    polled_at        timestamptz,
    expires_at       timestamptz NOT NULL
);
CREATE INDEX connect_requests_expiry ON connect_requests (expires_at);

-- The wrong codes that a user has typed of late, and the last of them.
CREATE TABLE connect_guesses (
    user_id   text COLLATE "C" PRIMARY KEY,
    missed_at timestamptz NOT NULL,
    misses    integer NOT NULL,
    last_code text NOT NULL DEFAULT ''
);

-- A caller's last check. It is apart from callers, whose rows an edit holds and saves whole.
CREATE TABLE caller_sightings (
    caller_id    text COLLATE "C" PRIMARY KEY,
    last_seen_at timestamptz NOT NULL,
    agent        text NOT NULL DEFAULT '',
    hook_version text NOT NULL DEFAULT ''
);

-- Or every caller would look quiet after the upgrade. The limit keeps this to seconds on any log.
INSERT INTO caller_sightings (caller_id, last_seen_at)
SELECT caller_id, max("timestamp")
FROM (SELECT caller_id, "timestamp" FROM audit_entries WHERE answered_by_user_id = '' ORDER BY "timestamp" DESC LIMIT 1000000) AS latest
GROUP BY caller_id;
