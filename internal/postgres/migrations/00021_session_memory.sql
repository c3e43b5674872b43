-- +goose Up

-- Whether the agent's session began with long-term memory.
ALTER TABLE conversations ADD COLUMN session_memory boolean NOT NULL DEFAULT false;
