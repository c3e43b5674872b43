-- +goose Up
CREATE TABLE slack_links (
    id             text COLLATE "C" PRIMARY KEY,
    user_id        text COLLATE "C" NOT NULL UNIQUE REFERENCES users ON DELETE CASCADE,
    member_id      text NOT NULL,
    member_name    text NOT NULL,
    workspace_id   text NOT NULL,
    workspace_name text NOT NULL,
    code_hash      bytea UNIQUE,
    confirm_by     timestamptz NOT NULL,
    confirmed_at   timestamptz
);
CREATE UNIQUE INDEX slack_links_account ON slack_links (workspace_id, member_id) WHERE confirmed_at IS NOT NULL;

CREATE TABLE slack_messages (
    id          text COLLATE "C" PRIMARY KEY,
    request_id  text COLLATE "C" NOT NULL REFERENCES permission_requests ON DELETE CASCADE,
    link_id     text COLLATE "C" REFERENCES slack_links ON DELETE SET NULL,
    channel     text NOT NULL,
    timestamp   text NOT NULL,
    shown       bytea,
    stale_since timestamptz,
    held_until  timestamptz NOT NULL,
    failures    integer NOT NULL,
    last_click  text NOT NULL DEFAULT '', -- Slack may deliver a click twice
    UNIQUE (request_id, link_id)
);
CREATE INDEX slack_messages_stale ON slack_messages (stale_since) WHERE stale_since IS NOT NULL;
CREATE INDEX slack_messages_link ON slack_messages (link_id, held_until);

CREATE TABLE slack_state (
    only_row             boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    request_revision     bigint NOT NULL DEFAULT 0, -- the request clock, up to which messages are marked stale
    links_confirmed      bigint NOT NULL DEFAULT 0,
    posts_paused_until   timestamptz NOT NULL DEFAULT now(), -- Slack limits each method by itself
    updates_paused_until timestamptz NOT NULL DEFAULT now()
);
INSERT INTO slack_state DEFAULT VALUES;
