-- +goose Up

CREATE TABLE profiles (
    id            text COLLATE "C" PRIMARY KEY,
    agent_id      text NOT NULL,
    kind          text NOT NULL CONSTRAINT profiles_kind CHECK (kind IN ('PERSONAL', 'SHARED')),
    owner_user_id text COLLATE "C" REFERENCES users,
    base_profile  text NOT NULL,
    isolated_name text NOT NULL,
    display_name  text NOT NULL,
    status        text NOT NULL DEFAULT 'ACTIVE' CONSTRAINT profiles_status CHECK (status IN ('ACTIVE', 'DISABLED')),
    published     boolean NOT NULL DEFAULT false,
    initial       boolean NOT NULL DEFAULT false,
    created_at    timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT profiles_only_personal_have_owners CHECK ((kind = 'PERSONAL') = (owner_user_id IS NOT NULL)),
    CONSTRAINT profiles_only_shared_are_published CHECK (kind = 'SHARED' OR NOT published),
    CONSTRAINT profiles_one_per_home UNIQUE (agent_id, isolated_name)
);
CREATE INDEX profiles_by_owner ON profiles (owner_user_id);

INSERT INTO profiles (id, agent_id, kind, base_profile, isolated_name, display_name, published, initial)
VALUES ('shared_lite', 'hermes', 'SHARED', 'lite', 'mnote-s-lite', 'Lite', true, true);

CREATE TABLE profile_grants (
    user_id           text COLLATE "C" REFERENCES users,
    profile_id        text COLLATE "C" REFERENCES profiles ON DELETE CASCADE,
    role              text NOT NULL CONSTRAINT profile_grants_role CHECK (role IN ('OWNER', 'USER', 'ADMIN')),
    can_run           boolean NOT NULL,
    can_manage_skills boolean NOT NULL,
    can_manage_config boolean NOT NULL,
    PRIMARY KEY (profile_id, user_id)
);

CREATE TABLE preferences (
    user_id                 text COLLATE "C" PRIMARY KEY REFERENCES users,
    default_profile_id      text COLLATE "C" REFERENCES profiles ON DELETE SET NULL,
    hide_builtin_skills     boolean NOT NULL,
    reasonix_memory_enabled boolean NOT NULL,
    default_context_kinds   jsonb NOT NULL,
    chat_instructions       text NOT NULL
);

-- A skill with no row is on by default.
CREATE TABLE builtin_skill_policies (
    skill_name         text PRIMARY KEY,
    enabled_by_default boolean NOT NULL,
    turned_off_for_all boolean NOT NULL
);

CREATE TABLE builtin_skill_switches (
    user_id    text COLLATE "C" REFERENCES users,
    skill_name text,
    enabled    boolean NOT NULL,
    PRIMARY KEY (user_id, skill_name)
);

CREATE TABLE directory_grants (
    id         text COLLATE "C" PRIMARY KEY,
    user_id    text COLLATE "C" NOT NULL REFERENCES users,
    path       text NOT NULL,
    access     text NOT NULL CONSTRAINT directory_grants_access CHECK (access IN ('READ', 'WRITE')),
    expires_at timestamptz,
    workspace  boolean NOT NULL,
    CONSTRAINT directory_grants_one_per_path UNIQUE (user_id, path)
);
CREATE UNIQUE INDEX directory_grants_one_workspace ON directory_grants (user_id) WHERE workspace;
