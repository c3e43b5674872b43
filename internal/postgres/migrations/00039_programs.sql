-- +goose Up
-- The admins' own programs, as YAML.
ALTER TABLE policy_state ADD COLUMN programs text NOT NULL DEFAULT '';
