-- +goose Up

-- The id that this database shares with its data folder. The first start adds the row.
CREATE TABLE installation (
    only_row  boolean PRIMARY KEY DEFAULT true CONSTRAINT installation_has_one_row CHECK (only_row),
    id        text NOT NULL,
    in_folder boolean NOT NULL -- false until the folder has the id, so that a crash in between refuses nothing
);
