-- +goose Up
CREATE TABLE tool_servers (
    id              text COLLATE "C" PRIMARY KEY,
    name            text COLLATE "C" NOT NULL UNIQUE,
    description     text NOT NULL,
    url             text NOT NULL,
    bearer_token    text NOT NULL,
    fingerprint_key text NOT NULL,
    revision        bigint NOT NULL,
    read_at         timestamptz NOT NULL,
    last_error      text
);

-- Definitions are text, since jsonb would rewrite what an admin accepted.
CREATE TABLE tool_server_tools (
    server_id           text COLLATE "C" REFERENCES tool_servers ON DELETE CASCADE,
    name                text COLLATE "C",
    definition          text,
    accepted_definition text,
    problem             text,
    PRIMARY KEY (server_id, name)
);
