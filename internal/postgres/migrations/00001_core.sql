-- +goose Up

-- One row. Its version goes up with every change that can alter anyone's checks.
CREATE TABLE policy_state (
    singleton        boolean PRIMARY KEY DEFAULT true CONSTRAINT policy_state_one_row CHECK (singleton),
    version          bigint NOT NULL DEFAULT 1,
    default_callback text -- null: the one that ships with the server
);
INSERT INTO policy_state DEFAULT VALUES;

CREATE TABLE users (
    id                  text COLLATE "C" PRIMARY KEY,
    name                text NOT NULL DEFAULT '',
    email               text NOT NULL DEFAULT '',
    role                text NOT NULL DEFAULT 'USER' CONSTRAINT users_role CHECK (role IN ('USER', 'AUDITOR', 'ADMIN')),
    disabled            boolean NOT NULL DEFAULT false,
    can_create_curators boolean NOT NULL DEFAULT true,
    tools               jsonb NOT NULL DEFAULT '{}',
    version             bigint NOT NULL DEFAULT 1, -- goes up with every change that can alter this user's checks
    created_at          timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX users_disabled ON users (id) WHERE disabled;

CREATE TABLE projects (
    id         text COLLATE "C" PRIMARY KEY,
    name       text NOT NULL,
    tools      jsonb NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE project_members (
    project_id text COLLATE "C" NOT NULL REFERENCES projects ON DELETE CASCADE,
    user_id    text COLLATE "C" NOT NULL REFERENCES users,
    approver   boolean NOT NULL DEFAULT false,
    PRIMARY KEY (project_id, user_id)
);
CREATE INDEX project_members_user ON project_members (user_id);

CREATE TABLE callers (
    id                   text COLLATE "C" PRIMARY KEY,
    owner_user_id        text COLLATE "C" NOT NULL REFERENCES users,
    name                 text NOT NULL,
    is_curator           boolean NOT NULL,
    use_default_callback boolean NOT NULL,
    hosted_profile_id    text NOT NULL DEFAULT '',
    project_id           text NOT NULL DEFAULT '', -- no foreign key: deleting a project must not free its callers
    timeout_seconds      integer,
    token_hash           bytea UNIQUE,
    tools                jsonb NOT NULL DEFAULT '{}',
    admin_tools          jsonb NOT NULL DEFAULT '{}',
    expires_at           timestamptz,
    revoked_at           timestamptz,
    created_at           timestamptz NOT NULL
);
CREATE INDEX callers_owner ON callers (owner_user_id, id);
CREATE UNIQUE INDEX callers_one_per_profile ON callers (owner_user_id, hosted_profile_id)
    WHERE hosted_profile_id <> '' AND revoked_at IS NULL;

CREATE TABLE acl_rules (
    id               text COLLATE "C" PRIMARY KEY,
    position         bigint NOT NULL,
    permission_type  text NOT NULL,
    resource_prefix  text NOT NULL CONSTRAINT acl_rules_prefix_not_empty CHECK (resource_prefix <> ''),
    result           text NOT NULL CONSTRAINT acl_rules_result CHECK (result IN ('ALLOWED', 'DENIED', 'ASK_USER')),
    enforced         boolean NOT NULL,
    include_curators boolean NOT NULL,
    access           text NOT NULL CONSTRAINT acl_rules_access CHECK (access IN ('', 'READ', 'WRITE')),
    user_id          text NOT NULL,
    caller_id        text NOT NULL,
    description      text NOT NULL,
    expires_at       timestamptz,
    CONSTRAINT acl_rules_position UNIQUE (position) DEFERRABLE INITIALLY DEFERRED
);

-- Apart from the rules, so that counting never waits for an edit.
CREATE TABLE acl_rule_hits (
    rule_id     text COLLATE "C" PRIMARY KEY,
    hits        bigint NOT NULL,
    last_hit_at timestamptz NOT NULL
);

-- One row, locked by every change of a request, so that revisions commit in order.
CREATE TABLE request_clock (
    singleton boolean PRIMARY KEY DEFAULT true CONSTRAINT request_clock_one_row CHECK (singleton),
    revision  bigint NOT NULL DEFAULT 0
);
INSERT INTO request_clock DEFAULT VALUES;

CREATE TABLE permission_requests (
    id                  text COLLATE "C" PRIMARY KEY,
    user_id             text COLLATE "C" NOT NULL REFERENCES users,
    caller_id           text COLLATE "C" NOT NULL REFERENCES callers,
    permission_type     text NOT NULL,
    resource            text NOT NULL,
    access              text NOT NULL,
    tool                text NOT NULL,
    cwd                 text NOT NULL,
    project_id          text NOT NULL,
    conversation_id     text NOT NULL,
    run_id              text NOT NULL,
    confinement         jsonb,
    idempotency_key     text NOT NULL,
    description         text NOT NULL,
    diff                text NOT NULL,
    reason              text NOT NULL,
    warning             text NOT NULL,
    explanation         jsonb NOT NULL,
    status              text NOT NULL CONSTRAINT permission_requests_status
                            CHECK (status IN ('PENDING', 'APPROVED', 'DENIED', 'EXPIRED', 'CANCELLED')),
    created_revision    bigint NOT NULL,
    revision            bigint NOT NULL,
    created_at          timestamptz NOT NULL,
    expires_at          timestamptz NOT NULL,
    ended_at            timestamptz,
    answered_by_user_id text NOT NULL,
    comment             text NOT NULL,
    end_stage           text NOT NULL,
    end_reason          text NOT NULL,
    end_rule            jsonb,
    end_audit_id        bigint NOT NULL,
    CONSTRAINT permission_requests_end CHECK ((status = 'PENDING') = (ended_at IS NULL))
);
CREATE INDEX permission_requests_user ON permission_requests (user_id, id);
CREATE INDEX permission_requests_revision ON permission_requests (revision);
CREATE INDEX permission_requests_due ON permission_requests (expires_at) WHERE status = 'PENDING';
CREATE INDEX permission_requests_pending ON permission_requests (user_id, caller_id) WHERE status = 'PENDING';
CREATE UNIQUE INDEX permission_requests_key ON permission_requests (caller_id, idempotency_key) WHERE idempotency_key <> '';

CREATE TABLE remembered_answers (
    id                  text COLLATE "C" PRIMARY KEY,
    user_id             text COLLATE "C" NOT NULL REFERENCES users,
    caller_id           text COLLATE "C" NOT NULL,
    conversation_id     text NOT NULL,
    project_id          text NOT NULL,
    permission_type     text NOT NULL,
    resource            text NOT NULL,
    exact               boolean NOT NULL,
    access              text NOT NULL,
    cwd                 text NOT NULL,
    result              text NOT NULL CONSTRAINT remembered_answers_result CHECK (result IN ('ALLOWED', 'DENIED')),
    answered_by_user_id text NOT NULL,
    created_at          timestamptz NOT NULL,
    expires_at          timestamptz NOT NULL
);
CREATE INDEX remembered_answers_user ON remembered_answers (user_id, id);

-- No foreign keys: a check takes no lock, and an entry outlives what it names.
CREATE TABLE audit_entries (
    id                  bigserial PRIMARY KEY,
    "timestamp"         timestamptz NOT NULL,
    user_id             text COLLATE "C" NOT NULL,
    caller_id           text COLLATE "C" NOT NULL,
    permission_type     text NOT NULL,
    resource            text NOT NULL,
    access              text NOT NULL,
    tool                text NOT NULL,
    cwd                 text NOT NULL,
    project_id          text NOT NULL,
    conversation_id     text NOT NULL,
    run_id              text NOT NULL,
    result              text NOT NULL,
    decided_by          text NOT NULL,
    reason              text NOT NULL,
    rule                text, -- JSON, which Postgres need not parse for every check
    answered_by_user_id text NOT NULL,
    request_id          text NOT NULL
);
-- Pages go by time, so that a filter on time costs the same however much came after it.
CREATE INDEX audit_entries_user ON audit_entries (user_id, "timestamp");
CREATE INDEX audit_entries_caller ON audit_entries (caller_id, "timestamp");
CREATE INDEX audit_entries_project ON audit_entries (project_id, "timestamp") WHERE project_id <> '';
CREATE INDEX audit_entries_run ON audit_entries (run_id, "timestamp") WHERE run_id <> '';
CREATE INDEX audit_entries_request ON audit_entries (request_id, "timestamp") WHERE request_id <> '';
CREATE INDEX audit_entries_approver ON audit_entries (answered_by_user_id, "timestamp") WHERE answered_by_user_id <> '';
CREATE INDEX audit_entries_time ON audit_entries ("timestamp");

CREATE TABLE admin_events (
    id            bigserial PRIMARY KEY,
    "timestamp"   timestamptz NOT NULL,
    actor_user_id text NOT NULL,
    action        text NOT NULL,
    target        text NOT NULL,
    before        text,
    after         text
);
