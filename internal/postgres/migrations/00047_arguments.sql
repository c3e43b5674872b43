-- +goose Up
-- NULL in earlier entries, which so keep their hashes.
ALTER TABLE audit_entries ADD COLUMN arguments text;
ALTER TABLE permission_requests ADD COLUMN arguments text NOT NULL DEFAULT '';
-- An answer with no digest holds for any arguments, as all earlier ones did.
ALTER TABLE remembered_answers
    ADD COLUMN arguments text NOT NULL DEFAULT '',
    ADD COLUMN arguments_digest text NOT NULL DEFAULT '';

-- An older server that still runs would seal entries without their arguments, and they would then seem edited.
-- A CHECK would also refuse retention's updates of earlier links.
-- +goose StatementBegin
CREATE FUNCTION refuse_old_link() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'this server is older than the database, and cannot seal its audit log';
END $$;
-- +goose StatementEnd
CREATE TRIGGER audit_links_format BEFORE INSERT ON audit_links FOR EACH ROW WHEN (NEW.format < 3) EXECUTE FUNCTION refuse_old_link();
