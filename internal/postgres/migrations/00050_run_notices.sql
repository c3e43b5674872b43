-- +goose Up
ALTER TABLE run_events ADD COLUMN notice jsonb;
