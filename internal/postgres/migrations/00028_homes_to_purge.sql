-- +goose Up

-- Personal profiles whose homes still hold an agent's record of a deleted conversation.
CREATE TABLE homes_to_purge (
    profile_id text COLLATE "C" PRIMARY KEY REFERENCES profiles ON DELETE CASCADE
);
