-- +goose Up

-- What raised the request that was answered: an allow silences no other ASK_USER rule or callback.
ALTER TABLE remembered_answers ADD COLUMN asked_by jsonb;
-- Whether the person who answered lacked the right to make curators.
ALTER TABLE remembered_answers ADD COLUMN limited boolean NOT NULL DEFAULT false;
