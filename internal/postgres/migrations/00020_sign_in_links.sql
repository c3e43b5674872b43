-- +goose Up
-- A one-time link to the console. Its code is stored only as a hash, and using it deletes the row.
CREATE TABLE sign_in_links (
    code_hash  bytea PRIMARY KEY,
    expires_at timestamptz NOT NULL
);
