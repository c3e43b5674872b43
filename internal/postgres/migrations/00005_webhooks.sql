-- +goose Up

CREATE TABLE webhooks (
    id               text COLLATE "C" PRIMARY KEY,
    name             text NOT NULL,
    url              text NOT NULL,
    secret           text NOT NULL,
    events           jsonb NOT NULL,
    format           text NOT NULL CONSTRAINT webhooks_format CHECK (format IN ('STANDARD', 'SLACK')),
    enabled          boolean NOT NULL,
    request_revision bigint NOT NULL -- the request clock, up to which deliveries are queued
);

CREATE TABLE webhook_deliveries (
    id         text COLLATE "C" PRIMARY KEY,
    webhook_id text COLLATE "C" NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    event_type text NOT NULL,
    message    json NOT NULL,
    status     text NOT NULL CONSTRAINT webhook_deliveries_status CHECK (status IN ('PENDING', 'DELIVERED', 'FAILED')),
    attempts   integer NOT NULL,
    last_error text,
    created_at timestamptz NOT NULL
);
CREATE INDEX webhook_deliveries_webhook ON webhook_deliveries (webhook_id, id);
CREATE INDEX webhook_deliveries_age ON webhook_deliveries (created_at);
