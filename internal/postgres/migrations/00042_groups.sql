-- +goose Up
-- Both are null until a token has the claim.
ALTER TABLE users ADD COLUMN groups jsonb, ADD COLUMN groups_at timestamptz;
CREATE INDEX users_groups ON users USING gin (groups);

-- Claims that were taken, and that their issue time alone cannot tell from newer ones.
CREATE TABLE group_claims (
    user_id    text COLLATE "C" NOT NULL REFERENCES users ON DELETE CASCADE,
    digest     bytea NOT NULL,
    expires_at timestamptz, -- only for a token with no issue time
    PRIMARY KEY (user_id, digest)
);

CREATE TABLE project_groups (
    project_id text COLLATE "C" NOT NULL REFERENCES projects ON DELETE CASCADE,
    name       text COLLATE "C" NOT NULL,
    approver   boolean NOT NULL DEFAULT false,
    PRIMARY KEY (project_id, name)
);

-- Who is in a project now, by name or through a group. The interval is models.GroupsAllowFor.
CREATE VIEW project_rights AS
SELECT project_id, user_id, bool_or(approver) AS approver FROM (
    SELECT project_id, user_id, approver FROM project_members
    UNION ALL
    SELECT project_id, users.id, approver FROM project_groups JOIN users ON users.groups @> to_jsonb(project_groups.name)
    WHERE groups_at > now() - interval '720 hours'
) AS ways GROUP BY project_id, user_id;

CREATE TABLE project_requirements (
    kind text NOT NULL CONSTRAINT project_requirements_kind CHECK (kind IN ('USER', 'GROUP')),
    name text COLLATE "C" NOT NULL,
    PRIMARY KEY (kind, name)
);
