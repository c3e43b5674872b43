-- +goose Up
-- The further actions of a check, or NULL if it has one. Not jsonb: the audit chain hashes the text as it was written.
ALTER TABLE audit_entries ADD COLUMN also json;
ALTER TABLE permission_requests ADD COLUMN also json;
