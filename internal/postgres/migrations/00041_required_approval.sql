-- +goose Up
ALTER TABLE acl_rules
    ADD COLUMN "group" text NOT NULL DEFAULT '',
    ADD COLUMN approval jsonb CONSTRAINT acl_rules_approval CHECK (approval IS NULL OR result = 'ASK_USER');

ALTER TABLE remembered_answers ADD COLUMN approved_by jsonb;
CREATE INDEX remembered_answers_approvers ON remembered_answers USING gin (approved_by) WHERE approved_by IS NOT NULL;

ALTER TABLE permission_requests
    ADD COLUMN required jsonb,
    ADD COLUMN votes jsonb,
    ADD COLUMN answerable_until timestamptz,
    ADD COLUMN late_result text NOT NULL DEFAULT '',
    ADD COLUMN repeat_until timestamptz,
    ADD COLUMN ended_revision bigint NOT NULL DEFAULT 0;
UPDATE permission_requests SET ended_revision = revision WHERE status <> 'PENDING';

CREATE INDEX permission_requests_required ON permission_requests USING gin (required jsonb_path_ops) WHERE required IS NOT NULL;
CREATE INDEX permission_requests_answerable ON permission_requests (answerable_until) WHERE answerable_until IS NOT NULL;
CREATE INDEX permission_requests_repeat ON permission_requests (repeat_until) WHERE repeat_until IS NOT NULL;
