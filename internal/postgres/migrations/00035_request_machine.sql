-- +goose Up
-- What the hook saw on its machine, so that the request can be decided again.
ALTER TABLE permission_requests ADD COLUMN machine jsonb;
