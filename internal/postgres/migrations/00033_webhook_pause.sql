-- +goose Up
ALTER TABLE webhooks ADD COLUMN paused_until timestamptz;
