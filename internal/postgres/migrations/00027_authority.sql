-- +goose Up

-- What an admin set on another user's caller, and its owner therefore cannot change.
ALTER TABLE callers
    ADD COLUMN locked_fields jsonb,
    ADD COLUMN admin_expires_at timestamptz;

-- The change log says who set each value last. Only an admin can change another's caller.
WITH edits AS MATERIALIZED (
    SELECT id, target, actor_user_id, action, before, after FROM admin_events WHERE action IN ('caller.update', 'caller.rotateToken')
), latest AS (
    SELECT DISTINCT ON (target, field) target, field, actor_user_id
    FROM edits, unnest(ARRAY['name', 'isCurator', 'timeoutSeconds', 'expiresAt']) AS field
    WHERE CASE field WHEN 'expiresAt' THEN action = 'caller.rotateToken' ELSE before::jsonb -> field IS DISTINCT FROM after::jsonb -> field END
    ORDER BY target, field, id DESC
), by_admins AS (
    SELECT target, jsonb_agg(field ORDER BY field) FILTER (WHERE field <> 'expiresAt') AS fields, bool_or(field = 'expiresAt') AS expiry
    FROM latest JOIN callers ON callers.id = target AND owner_user_id <> actor_user_id
    GROUP BY target
)
UPDATE callers SET locked_fields = fields, admin_expires_at = CASE WHEN expiry THEN expires_at END FROM by_admins WHERE id = target;

-- An allow for another user lasts only as long as the right to give it.
WITH ended AS (
    DELETE FROM remembered_answers AS answer
    WHERE result = 'ALLOWED' AND answered_by_user_id <> user_id AND (
        EXISTS (SELECT FROM users WHERE id = answer.answered_by_user_id AND disabled)
        OR project_id <> '' AND NOT EXISTS (
            SELECT FROM project_members WHERE project_id = answer.project_id AND user_id = answer.answered_by_user_id AND approver))
    RETURNING user_id
)
UPDATE users SET version = version + 1 WHERE id IN (SELECT user_id FROM ended);

CREATE INDEX remembered_answers_for_others ON remembered_answers (answered_by_user_id) WHERE answered_by_user_id <> user_id;
