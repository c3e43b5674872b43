-- +goose Up

CREATE TABLE callbacks (
    id        text COLLATE "C" PRIMARY KEY,
    position  bigint NOT NULL,
    name      text NOT NULL,
    condition text NOT NULL,
    result    text NOT NULL CONSTRAINT callbacks_result CHECK (result IN ('ALLOWED', 'DENIED', 'ASK_USER')),
    enabled   boolean NOT NULL,
    CONSTRAINT callbacks_position UNIQUE (position) DEFERRABLE INITIALLY DEFERRED
);
