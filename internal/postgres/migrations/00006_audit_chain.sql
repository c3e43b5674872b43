-- +goose Up

-- The hash chain over audit_entries and admin_events. A link seals the rows of one
-- table whose ids follow that table's last link, or records that retention removed them.
CREATE TABLE audit_links (
    number    bigint PRIMARY KEY, -- from 1, with no gaps
    kind      text NOT NULL CONSTRAINT audit_links_kind CHECK (kind IN ('entries', 'events', 'removal')),
    last_id   bigint NOT NULL,
    row_count bigint NOT NULL,
    newest    timestamptz NOT NULL, -- the latest timestamp among the rows
    made_at   timestamptz NOT NULL,
    digest    bytea NOT NULL,
    hash      bytea NOT NULL,
    marks     bytea NOT NULL -- each row's id and the start of its hash, only to name a row that differs
);
CREATE UNIQUE INDEX audit_links_position ON audit_links (kind, last_id);

CREATE INDEX permission_requests_ended ON permission_requests (ended_at) WHERE ended_at IS NOT NULL;
