-- +goose Up
-- NULL in earlier rows, which so keep their hashes. A row with an outcome is a report, and no check.
ALTER TABLE audit_entries
    ADD COLUMN call_id text,
    ADD COLUMN outcome text,
    ADD COLUMN flag text,
    ADD COLUMN check_id bigint,
    ADD COLUMN report_key text,
    ALTER COLUMN conversation_id TYPE text COLLATE "C"; -- Compared as bytes, which is cheaper. No row is rewritten.

-- A check enters only the first, and only if it has a conversation.
CREATE INDEX audit_entries_conversation ON audit_entries (conversation_id, "timestamp") WHERE conversation_id <> '';
CREATE INDEX audit_entries_flagged ON audit_entries ("timestamp") WHERE flag IS NOT NULL;
CREATE UNIQUE INDEX audit_entries_check ON audit_entries (check_id) WHERE check_id IS NOT NULL;

-- An older server that still runs would seal rows without these columns, and they would then seem edited.
-- It gives no format, so it can add no link.
ALTER TABLE audit_links ADD COLUMN format smallint NOT NULL DEFAULT 1;
ALTER TABLE audit_links ALTER COLUMN format DROP DEFAULT;
