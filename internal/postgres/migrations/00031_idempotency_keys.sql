-- +goose Up
-- What a creating mutation made under its idempotencyKey: a row for each thing, written in the same transaction.
CREATE TABLE idempotency_keys (
    user_id    text COLLATE "C" NOT NULL,
    name       text COLLATE "C" NOT NULL,
    position   integer NOT NULL,
    digest     bytea NOT NULL,
    made_id    text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (user_id, name, position)
);

-- The expired request that an answer for next time was given on, so that a correction can replace it.
ALTER TABLE remembered_answers ADD COLUMN expired_request_id text NOT NULL DEFAULT '';
