-- +goose Up
-- An access on a remembered address meant nothing until now. Clearing it keeps the answer as wide as it was.
UPDATE remembered_answers SET access = '' WHERE permission_type = 'NETWORK_ACCESS' AND NOT exact;
