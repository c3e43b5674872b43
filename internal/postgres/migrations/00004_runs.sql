-- +goose Up

-- A user's runs start and end under this row's lock, so their receipts commit in the order of their numbers.
CREATE TABLE run_clocks (
    user_id  text COLLATE "C" PRIMARY KEY REFERENCES users,
    receipts bigint NOT NULL DEFAULT 0
);

CREATE TABLE conversations (
    id          text COLLATE "C" PRIMARY KEY,
    user_id     text COLLATE "C" NOT NULL REFERENCES users,
    agent_id    text NOT NULL,
    profile_id  text NOT NULL, -- no foreign key: a conversation can be read after its profile is deleted
    project_id  text NOT NULL,
    title       text NOT NULL,
    session_id  text NOT NULL,
    last_run_id text COLLATE "C" NOT NULL,
    updated_at  timestamptz NOT NULL
);
CREATE INDEX conversations_user ON conversations (user_id, last_run_id);

CREATE TABLE runs (
    id               text COLLATE "C" PRIMARY KEY,
    conversation_id  text COLLATE "C" NOT NULL REFERENCES conversations ON DELETE CASCADE,
    user_id          text COLLATE "C" NOT NULL,
    user_role        text NOT NULL,
    caller_id        text NOT NULL,
    project_id       text NOT NULL,
    agent_id         text NOT NULL,
    profile          jsonb NOT NULL,
    memory_policy    jsonb NOT NULL,
    context_refs     jsonb,
    roots            jsonb,
    skills           jsonb,
    sandboxed        boolean NOT NULL,
    home             text NOT NULL,
    prompt           text NOT NULL,
    pages            jsonb,
    output           text NOT NULL,
    status           text NOT NULL CONSTRAINT runs_status
        CHECK (status IN ('QUEUED', 'RUNNING', 'COMPLETED', 'FAILED', 'CANCELLED', 'TIMED_OUT', 'INTERRUPTED')),
    cancel_requested boolean NOT NULL,
    events           bigint NOT NULL,
    created_at       timestamptz NOT NULL,
    start_by         timestamptz NOT NULL,
    started_at       timestamptz,
    -- When its worker last answered or, while it is queued, when its latest job was made.
    tended_at        timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX runs_user ON runs (user_id, id);
CREATE INDEX runs_conversation ON runs (conversation_id, id);
CREATE INDEX runs_live ON runs (user_id) WHERE status IN ('QUEUED', 'RUNNING');
CREATE UNIQUE INDEX runs_one_per_home ON runs (home) WHERE status = 'RUNNING';

CREATE TABLE run_events (
    run_id      text COLLATE "C" REFERENCES runs ON DELETE CASCADE,
    number      bigint,
    kind        text NOT NULL,
    "timestamp" timestamptz NOT NULL,
    text        text,
    tool_call   jsonb,
    request_id  text COLLATE "C",
    question    jsonb,
    PRIMARY KEY (run_id, number)
);

-- A receipt stands by itself, and outlives its conversation.
CREATE TABLE run_receipts (
    run_id                 text COLLATE "C" PRIMARY KEY,
    user_id                text COLLATE "C" NOT NULL,
    number                 bigint NOT NULL,
    conversation_id        text NOT NULL,
    caller_id              text NOT NULL,
    project_id             text NOT NULL,
    agent_id               text NOT NULL,
    profile                jsonb NOT NULL,
    memory_policy          jsonb NOT NULL,
    context_refs           jsonb,
    roots                  jsonb,
    skills                 jsonb,
    sandboxed              boolean NOT NULL,
    status                 text NOT NULL CONSTRAINT run_receipts_status
        CHECK (status IN ('COMPLETED', 'FAILED', 'CANCELLED', 'TIMED_OUT', 'INTERRUPTED')),
    error                  text,
    stop_reason            text,
    files_changed          jsonb,
    files_changed_complete boolean NOT NULL,
    input_tokens           integer,
    output_tokens          integer,
    queued_at              timestamptz NOT NULL,
    started_at             timestamptz,
    ended_at               timestamptz NOT NULL,
    CONSTRAINT run_receipts_numbered UNIQUE (user_id, number)
);
