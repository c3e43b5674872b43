-- +goose Up

-- The P-256 key that signs what tool servers are told about each call. The first process that needs it adds the row.
CREATE TABLE assertion_key (
    only_row    boolean PRIMARY KEY DEFAULT true CONSTRAINT assertion_key_has_one_row CHECK (only_row),
    private_key bytea NOT NULL
);
