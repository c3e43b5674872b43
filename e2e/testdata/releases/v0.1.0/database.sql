SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE TYPE public.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);
CREATE FUNCTION public.river_job_state_in_bitmask(bitmask bit, state public.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.acl_rule_hits (
    rule_id text NOT NULL COLLATE pg_catalog."C",
    hits bigint NOT NULL,
    last_hit_at timestamp with time zone NOT NULL
);
CREATE TABLE public.acl_rules (
    id text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    permission_type text NOT NULL,
    resource_prefix text NOT NULL,
    result text NOT NULL,
    enforced boolean NOT NULL,
    include_curators boolean NOT NULL,
    access text NOT NULL,
    user_id text NOT NULL,
    caller_id text NOT NULL,
    description text NOT NULL,
    expires_at timestamp with time zone,
    CONSTRAINT acl_rules_access CHECK ((access = ANY (ARRAY[''::text, 'READ'::text, 'WRITE'::text]))),
    CONSTRAINT acl_rules_prefix_not_empty CHECK ((resource_prefix <> ''::text)),
    CONSTRAINT acl_rules_result CHECK ((result = ANY (ARRAY['ALLOWED'::text, 'DENIED'::text, 'ASK_USER'::text])))
);
CREATE TABLE public.admin_events (
    id bigint NOT NULL,
    "timestamp" timestamp with time zone NOT NULL,
    actor_user_id text NOT NULL,
    action text NOT NULL,
    target text NOT NULL,
    before text,
    after text
);
CREATE SEQUENCE public.admin_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.admin_events_id_seq OWNED BY public.admin_events.id;
CREATE TABLE public.audit_entries (
    id bigint NOT NULL,
    "timestamp" timestamp with time zone NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    caller_id text NOT NULL COLLATE pg_catalog."C",
    permission_type text NOT NULL,
    resource text NOT NULL,
    access text NOT NULL,
    tool text NOT NULL,
    cwd text NOT NULL,
    project_id text NOT NULL,
    conversation_id text NOT NULL,
    run_id text NOT NULL,
    result text NOT NULL,
    decided_by text NOT NULL,
    reason text NOT NULL,
    rule text,
    answered_by_user_id text NOT NULL,
    request_id text NOT NULL
);
CREATE SEQUENCE public.audit_entries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.audit_entries_id_seq OWNED BY public.audit_entries.id;
CREATE TABLE public.audit_links (
    number bigint NOT NULL,
    kind text NOT NULL,
    last_id bigint NOT NULL,
    row_count bigint NOT NULL,
    newest timestamp with time zone NOT NULL,
    made_at timestamp with time zone NOT NULL,
    digest bytea NOT NULL,
    hash bytea NOT NULL,
    marks bytea NOT NULL,
    CONSTRAINT audit_links_kind CHECK ((kind = ANY (ARRAY['entries'::text, 'events'::text, 'removal'::text])))
);
CREATE TABLE public.audit_sketches (
    block bigint NOT NULL,
    span tstzrange NOT NULL,
    terms bit(32000) NOT NULL
);
ALTER TABLE ONLY public.audit_sketches ALTER COLUMN terms SET STORAGE PLAIN;
CREATE TABLE public.builtin_skill_policies (
    skill_name text NOT NULL,
    enabled_by_default boolean NOT NULL,
    turned_off_for_all boolean NOT NULL
);
CREATE TABLE public.builtin_skill_switches (
    user_id text NOT NULL COLLATE pg_catalog."C",
    skill_name text NOT NULL,
    enabled boolean NOT NULL
);
CREATE TABLE public.callbacks (
    id text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    name text NOT NULL,
    condition text NOT NULL,
    result text NOT NULL,
    enabled boolean NOT NULL,
    CONSTRAINT callbacks_result CHECK ((result = ANY (ARRAY['ALLOWED'::text, 'DENIED'::text, 'ASK_USER'::text])))
);
CREATE TABLE public.callers (
    id text NOT NULL COLLATE pg_catalog."C",
    owner_user_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    is_curator boolean NOT NULL,
    use_default_callback boolean NOT NULL,
    hosted_profile_id text DEFAULT ''::text NOT NULL,
    project_id text DEFAULT ''::text NOT NULL,
    timeout_seconds integer,
    token_hash bytea,
    tools jsonb DEFAULT '{}'::jsonb NOT NULL,
    admin_tools jsonb DEFAULT '{}'::jsonb NOT NULL,
    expires_at timestamp with time zone,
    revoked_at timestamp with time zone,
    created_at timestamp with time zone NOT NULL
);
CREATE TABLE public.conversations (
    id text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL,
    profile_id text NOT NULL,
    project_id text NOT NULL,
    title text NOT NULL,
    session_id text NOT NULL,
    last_run_id text NOT NULL COLLATE pg_catalog."C",
    updated_at timestamp with time zone NOT NULL,
    session_memory boolean DEFAULT false NOT NULL
);
CREATE TABLE public.directory_grants (
    id text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    path text NOT NULL,
    access text NOT NULL,
    expires_at timestamp with time zone,
    workspace boolean NOT NULL,
    CONSTRAINT directory_grants_access CHECK ((access = ANY (ARRAY['READ'::text, 'WRITE'::text])))
);
CREATE TABLE public.goose_db_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.goose_db_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.goose_db_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.permission_requests (
    id text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    caller_id text NOT NULL COLLATE pg_catalog."C",
    permission_type text NOT NULL,
    resource text NOT NULL,
    access text NOT NULL,
    tool text NOT NULL,
    cwd text NOT NULL,
    project_id text NOT NULL,
    conversation_id text NOT NULL,
    run_id text NOT NULL,
    confinement jsonb,
    idempotency_key text NOT NULL,
    description text NOT NULL,
    diff text NOT NULL,
    reason text NOT NULL,
    warning text NOT NULL,
    explanation jsonb NOT NULL,
    status text NOT NULL,
    created_revision bigint NOT NULL,
    revision bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    answered_by_user_id text NOT NULL,
    comment text NOT NULL,
    end_stage text NOT NULL,
    end_reason text NOT NULL,
    end_rule jsonb,
    end_audit_id bigint NOT NULL,
    CONSTRAINT permission_requests_end CHECK (((status = 'PENDING'::text) = (ended_at IS NULL))),
    CONSTRAINT permission_requests_status CHECK ((status = ANY (ARRAY['PENDING'::text, 'APPROVED'::text, 'DENIED'::text, 'EXPIRED'::text, 'CANCELLED'::text])))
);
CREATE TABLE public.policy_state (
    singleton boolean DEFAULT true NOT NULL,
    version bigint DEFAULT 1 NOT NULL,
    default_callback text,
    CONSTRAINT policy_state_one_row CHECK (singleton)
);
CREATE TABLE public.preferences (
    user_id text NOT NULL COLLATE pg_catalog."C",
    default_profile_id text COLLATE pg_catalog."C",
    hide_builtin_skills boolean NOT NULL,
    reasonix_memory_enabled boolean NOT NULL,
    default_context_kinds jsonb NOT NULL,
    chat_instructions text NOT NULL
);
CREATE TABLE public.profile_grants (
    user_id text NOT NULL COLLATE pg_catalog."C",
    profile_id text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL,
    can_run boolean NOT NULL,
    can_manage_skills boolean NOT NULL,
    can_manage_config boolean NOT NULL,
    CONSTRAINT profile_grants_role CHECK ((role = ANY (ARRAY['OWNER'::text, 'USER'::text, 'ADMIN'::text])))
);
CREATE TABLE public.profiles (
    id text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL,
    kind text NOT NULL,
    owner_user_id text COLLATE pg_catalog."C",
    base_profile text NOT NULL,
    isolated_name text NOT NULL,
    display_name text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    published boolean DEFAULT false NOT NULL,
    initial boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT profiles_kind CHECK ((kind = ANY (ARRAY['PERSONAL'::text, 'SHARED'::text]))),
    CONSTRAINT profiles_only_personal_have_owners CHECK (((kind = 'PERSONAL'::text) = (owner_user_id IS NOT NULL))),
    CONSTRAINT profiles_only_shared_are_published CHECK (((kind = 'SHARED'::text) OR (NOT published))),
    CONSTRAINT profiles_status CHECK ((status = ANY (ARRAY['ACTIVE'::text, 'DISABLED'::text])))
);
CREATE TABLE public.project_members (
    project_id text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    approver boolean DEFAULT false NOT NULL
);
CREATE TABLE public.projects (
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    tools jsonb DEFAULT '{}'::jsonb NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.remembered_answers (
    id text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    caller_id text NOT NULL COLLATE pg_catalog."C",
    conversation_id text NOT NULL,
    project_id text NOT NULL,
    permission_type text NOT NULL,
    resource text NOT NULL,
    exact boolean NOT NULL,
    access text NOT NULL,
    cwd text NOT NULL,
    result text NOT NULL,
    answered_by_user_id text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    CONSTRAINT remembered_answers_result CHECK ((result = ANY (ARRAY['ALLOWED'::text, 'DENIED'::text])))
);
CREATE TABLE public.request_clock (
    singleton boolean DEFAULT true NOT NULL,
    revision bigint DEFAULT 0 NOT NULL,
    CONSTRAINT request_clock_one_row CHECK (singleton)
);
CREATE TABLE public.river_job (
    id bigint NOT NULL,
    state public.river_job_state DEFAULT 'available'::public.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);
CREATE SEQUENCE public.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_job_id_seq OWNED BY public.river_job.id;
CREATE UNLOGGED TABLE public.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);
CREATE TABLE public.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);
CREATE TABLE public.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);
CREATE SEQUENCE public.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_notification_id_seq OWNED BY public.river_notification.id;
CREATE TABLE public.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public.run_clocks (
    user_id text NOT NULL COLLATE pg_catalog."C",
    receipts bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.run_events (
    run_id text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    kind text NOT NULL,
    "timestamp" timestamp with time zone NOT NULL,
    text text,
    tool_call jsonb,
    request_id text COLLATE pg_catalog."C",
    question jsonb
);
CREATE TABLE public.run_receipts (
    run_id text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    conversation_id text NOT NULL,
    caller_id text NOT NULL,
    project_id text NOT NULL,
    agent_id text NOT NULL,
    profile jsonb NOT NULL,
    memory_policy jsonb NOT NULL,
    context_refs jsonb,
    roots jsonb,
    skills jsonb,
    sandboxed boolean NOT NULL,
    status text NOT NULL,
    error text,
    stop_reason text,
    files_changed jsonb,
    files_changed_complete boolean NOT NULL,
    input_tokens integer,
    output_tokens integer,
    queued_at timestamp with time zone NOT NULL,
    started_at timestamp with time zone,
    ended_at timestamp with time zone NOT NULL,
    CONSTRAINT run_receipts_status CHECK ((status = ANY (ARRAY['COMPLETED'::text, 'FAILED'::text, 'CANCELLED'::text, 'TIMED_OUT'::text, 'INTERRUPTED'::text])))
);
CREATE TABLE public.runs (
    id text NOT NULL COLLATE pg_catalog."C",
    conversation_id text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    user_role text NOT NULL,
    caller_id text NOT NULL,
    project_id text NOT NULL,
    agent_id text NOT NULL,
    profile jsonb NOT NULL,
    memory_policy jsonb NOT NULL,
    context_refs jsonb,
    roots jsonb,
    skills jsonb,
    sandboxed boolean NOT NULL,
    home text NOT NULL,
    prompt text NOT NULL,
    pages jsonb,
    output text NOT NULL,
    status text NOT NULL,
    cancel_requested boolean NOT NULL,
    events bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    start_by timestamp with time zone NOT NULL,
    started_at timestamp with time zone,
    tended_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT runs_status CHECK ((status = ANY (ARRAY['QUEUED'::text, 'RUNNING'::text, 'COMPLETED'::text, 'FAILED'::text, 'CANCELLED'::text, 'TIMED_OUT'::text, 'INTERRUPTED'::text])))
);
CREATE TABLE public.sign_in_links (
    code_hash bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.users (
    id text NOT NULL COLLATE pg_catalog."C",
    name text DEFAULT ''::text NOT NULL,
    email text DEFAULT ''::text NOT NULL,
    role text DEFAULT 'USER'::text NOT NULL,
    disabled boolean DEFAULT false NOT NULL,
    can_create_curators boolean DEFAULT true NOT NULL,
    tools jsonb DEFAULT '{}'::jsonb NOT NULL,
    version bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT users_role CHECK ((role = ANY (ARRAY['USER'::text, 'AUDITOR'::text, 'ADMIN'::text])))
);
CREATE TABLE public.webhook_deliveries (
    id text NOT NULL COLLATE pg_catalog."C",
    webhook_id text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL,
    message json NOT NULL,
    status text NOT NULL,
    attempts integer NOT NULL,
    last_error text,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT webhook_deliveries_status CHECK ((status = ANY (ARRAY['PENDING'::text, 'DELIVERED'::text, 'FAILED'::text])))
);
CREATE TABLE public.webhooks (
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    url text NOT NULL,
    secret text NOT NULL,
    events jsonb NOT NULL,
    format text NOT NULL,
    enabled boolean NOT NULL,
    request_revision bigint NOT NULL,
    CONSTRAINT webhooks_format CHECK ((format = ANY (ARRAY['STANDARD'::text, 'SLACK'::text])))
);
ALTER TABLE ONLY public.admin_events ALTER COLUMN id SET DEFAULT nextval('public.admin_events_id_seq'::regclass);
ALTER TABLE ONLY public.audit_entries ALTER COLUMN id SET DEFAULT nextval('public.audit_entries_id_seq'::regclass);
ALTER TABLE ONLY public.river_job ALTER COLUMN id SET DEFAULT nextval('public.river_job_id_seq'::regclass);
ALTER TABLE ONLY public.river_notification ALTER COLUMN id SET DEFAULT nextval('public.river_notification_id_seq'::regclass);
COPY public.acl_rule_hits (rule_id, hits, last_hit_at) FROM stdin;
01a2b431-dad8-7746-8eae-2c5293e68771	1	2026-12-26 21:11:35.922408+00
01a2b431-dad9-761e-9772-50e7539593ed	1	2026-12-26 21:11:35.922408+00
\.
COPY public.acl_rules (id, "position", permission_type, resource_prefix, result, enforced, include_curators, access, user_id, caller_id, description, expires_at) FROM stdin;
01a2b431-dad8-7746-8eae-2c5293e68771	1	COMMAND_LINE	git push	DENIED	t	f					\N
01a2b431-dad9-761e-9772-50e7539593ed	2	COMMAND_LINE	make	ALLOWED	t	t				Builds, 构建	\N
01a2b431-dad9-79ed-8c61-38553df57a68	3	FILE_ACCESS	/srv/notes	ASK_USER	t	f	WRITE	owner			2999-01-01 00:00:00+00
\.
COPY public.admin_events (id, "timestamp", actor_user_id, action, target, before, after) FROM stdin;
1	2026-12-26 21:11:35.877482+00	admin	webhook.create	01a2b431-dac4-7dda-8aec-ffaba6e82d2a	\N	{"enabled":true,"events":["RECEIPT_ISSUED"],"format":"STANDARD","id":"01a2b431-dac4-7dda-8aec-ffaba6e82d2a","name":"chat","origin":"http://127.0.0.1:42641"}
2	2026-12-26 21:11:35.881101+00	owner	caller.create	01a2b431-dac7-7f1c-ab30-6b11938c831e	\N	{"id":"01a2b431-dac7-7f1c-ab30-6b11938c831e","isCurator":true,"name":"curator","ownerUserId":"owner","timeoutSeconds":3600,"useDefaultCallback":true}
3	2026-12-26 21:11:35.883867+00	owner	caller.create	01a2b431-dacb-7423-a46e-e46397420de2	\N	{"id":"01a2b431-dacb-7423-a46e-e46397420de2","isCurator":false,"name":"agent","ownerUserId":"owner","useDefaultCallback":true}
4	2026-12-26 21:11:35.887783+00	owner	caller.revoke	01a2b431-dacb-7423-a46e-e46397420de2	{"id":"01a2b431-dacb-7423-a46e-e46397420de2","isCurator":false,"name":"agent","ownerUserId":"owner","useDefaultCallback":true}	{"id":"01a2b431-dacb-7423-a46e-e46397420de2","isCurator":false,"name":"agent","ownerUserId":"owner","revokedAt":"2026-12-26T21:11:35.886643188Z","useDefaultCallback":true}
5	2026-12-26 21:11:35.893562+00	admin	user.update	stranger	{"canCreateCurators":true,"disabled":false,"id":"stranger"}	{"canCreateCurators":true,"disabled":true,"id":"stranger"}
6	2026-12-26 21:11:35.896505+00	admin	aclRule.create	01a2b431-dad8-7746-8eae-2c5293e68771	\N	{"enforced":true,"id":"01a2b431-dad8-7746-8eae-2c5293e68771","permissionType":"COMMAND_LINE","resourcePrefix":"git push","result":"DENIED"}
7	2026-12-26 21:11:35.897432+00	admin	aclRule.create	01a2b431-dad9-761e-9772-50e7539593ed	\N	{"description":"Builds, 构建","enforced":true,"id":"01a2b431-dad9-761e-9772-50e7539593ed","includeCurators":true,"permissionType":"COMMAND_LINE","resourcePrefix":"make","result":"ALLOWED"}
8	2026-12-26 21:11:35.89766+00	admin	aclRule.create	01a2b431-dad9-79ed-8c61-38553df57a68	\N	{"access":"WRITE","enforced":true,"expiresAt":"2999-01-01T00:00:00Z","id":"01a2b431-dad9-79ed-8c61-38553df57a68","permissionType":"FILE_ACCESS","resourcePrefix":"/srv/notes","result":"ASK_USER","userId":"owner"}
9	2026-12-26 21:11:35.90504+00	admin	callback.create	01a2b431-dadd-72e0-a551-f46313deb9a7	\N	{"condition":"resource.argv == ['terraform', 'destroy']","enabled":true,"id":"01a2b431-dadd-72e0-a551-f46313deb9a7","name":"keep it","result":"DENIED"}
10	2026-12-26 21:11:35.907657+00	admin	defaultCallback.set	default	{"document":"# The default callback that a new database starts with. Denies are tested before allows.\\nallowedHosts:\\n  # This machine and home or office networks. 172.16/12 and link-local addresses stay undecided.\\n  - localhost\\n  - 127.0.0.0/8\\n  - \\"::1\\"\\n  - 10.0.0.0/8\\n  - 192.168.0.0/16\\n  # Search\\n  - google.com\\n  - bing.com\\n  - duckduckgo.com\\n  - yandex.com\\n  - yandex.ru\\n  - sogou.com\\n  # AI services\\n  - openai.com\\n  - openai.azure.com\\n  - chatgpt.com\\n  - anthropic.com\\n  - claude.ai\\n  - claude.com\\n  - huggingface.co\\n  - hf.co\\n  - ollama.com\\n  - ollama.ai\\n  - deepseek.com\\n  # Developer services\\n  - github.com\\n  - githubusercontent.com\\n  - stackoverflow.com\\n  - npmjs.com\\n  - npmjs.org\\n  - nuget.org\\n  # Social\\n  - weibo.com\\n  - zhihu.com\\n  - reddit.com\\n  - discord.com\\n  # Video\\n  - youtube.com\\n  - youtu.be\\n  - bilibili.com\\n  - douyin.com\\n  - tiktok.com\\n  # Weather and government\\n  - wttr.in\\n  - .gov\\n  - .go.jp\\n  - .go.kr\\n# The editable list of hosts to deny, such as content farms and black markets. Each covers its subdomains.\\ndeniedHosts: []\\ndeniedHostWords: [wormgpt, darkgpt, fraudgpt, worm-gpt, dark-gpt, fraud-gpt, chat-gpt]\\n# A host that holds the word is denied unless it is one of the maker's hosts.\\nbrands:\\n  - word: chatgpt\\n    hosts: [chatgpt.com, openai.com, openai.azure.com]\\n  - word: openai\\n    hosts: [openai.com, chatgpt.com, openai.azure.com, openai.azure.us, openai.github.io, openaipublic.blob.core.windows.net]\\n  - word: deepseek\\n    hosts: [deepseek.com, deepseek-ai.github.io]\\n\\n# A final / marks a folder, which may not be listed either.\\nsecretFiles:\\n  - .ssh/\\n  - .gnupg/\\n  - .password-store/\\n  - id_rsa*\\n  - id_dsa*\\n  - id_ecdsa*\\n  - id_ed25519*\\n  - ssh_host_*_key\\n  - \\"*.pem\\"\\n  - \\"*.key\\"\\n  - \\"*.p12\\"\\n  - \\"*.pfx\\"\\n  - \\"*.ppk\\"\\n  - \\"*.jks\\"\\n  - .env\\n  - .env.*\\n  - .netrc\\n  - _netrc\\n  - .npmrc\\n  - .pypirc\\n  - .pgpass\\n  - .git-credentials\\n  - .vault-token\\n  - .aws/credentials\\n  - .aws/sso\\n  - .azure/\\n  - .config/gcloud\\n  - .config/gh/hosts.yml\\n  - .config/gatehouse/\\n  - Library/Application Support/gatehouse/\\n  - gatehouse/jwt-secret\\n  - .docker/config.json\\n  - .kube/config\\n  - .cargo/credentials*\\n  - Library/Keychains\\n  - /etc/shadow\\n  - /etc/gshadow\\n  - /etc/ssl/private\\n  - /proc/*/environ\\nnotSecretFiles:\\n  - \\"*.pub\\"\\n  - .ssh/known_hosts\\n  - .env.example\\n  - .env.sample\\n  - .env.template\\n  - .env.dist\\n  - cacert.pem\\n  - cert.pem\\n  - fullchain.pem\\nallowReadsInRoots: true\\n\\n# These neither read a file's contents nor change anything. Their redirects are judged as files.\\nallowedCommands: [pwd, ls, echo, cd, \\"true\\", \\"false\\", whoami, id, uname, which, command -v, basename, dirname, sleep, test, \\"[\\"]\\ndeniedCommands:\\n  - rm -r /\\n  - rm -r ~\\n  - rm -r /home\\n  - rm -r /Users\\n  - rm -r /etc\\n  - rm -r /usr\\n  - rm -r /var\\n  - rm -r /boot\\n  - rm --no-preserve-root\\n  - find / -delete\\n  - find ~ -delete\\n  - chmod -R /\\n  - chown -R /\\n  - mkfs\\n  - mke2fs\\n  - wipefs\\n  - blkdiscard\\n  - diskutil eraseDisk\\n  - \\"format c:\\"\\ndiskDevices: [/dev/sd, /dev/hd, /dev/vd, /dev/xvd, /dev/nvme, /dev/mmcblk, /dev/disk, /dev/rdisk, /dev/mapper/, /dev/md]\\n","edited":false}	{"document":"{}","edited":true}
11	2026-12-26 21:11:35.910521+00	admin	project.create	01a2b431-dae6-70bb-96a2-2a77a19d2a5c	\N	{"id":"01a2b431-dae6-70bb-96a2-2a77a19d2a5c","name":"site"}
12	2026-12-26 21:11:35.914487+00	admin	projectMember.set	01a2b431-dae6-70bb-96a2-2a77a19d2a5c	\N	{"approver":false,"projectId":"01a2b431-dae6-70bb-96a2-2a77a19d2a5c","userId":"owner"}
13	2026-12-26 21:11:35.916476+00	admin	projectMember.set	01a2b431-dae6-70bb-96a2-2a77a19d2a5c	\N	{"approver":true,"projectId":"01a2b431-dae6-70bb-96a2-2a77a19d2a5c","userId":"approver"}
14	2026-12-26 21:11:35.917853+00	admin	toolTemplate.apply	01a2b431-dae6-70bb-96a2-2a77a19d2a5c	{"kind":"PROJECT"}	{"actions":{"database:query":true,"database:write":false,"disk:read":true,"disk:write":false,"network:get":true,"network:post":false,"notes:create":false,"notes:edit":false,"notes:list":true,"notes:read":true,"notes:search":true,"notes:write":false,"page:read":true,"permission:evaluate":true,"shell:execute":false,"web:fetch":true},"denyUnlisted":true,"kind":"PROJECT"}
15	2026-12-26 21:11:35.934075+00	owner	rememberedAnswer.create	01a2b431-dafa-7552-8bd6-a4bb6d76bc15	\N	{"answeredByUserId":"owner","callerId":"01a2b431-dac7-7f1c-ab30-6b11938c831e","exact":true,"expiresAt":"2026-12-26T22:11:35.930344948Z","id":"01a2b431-dafa-7552-8bd6-a4bb6d76bc15","permissionType":"COMMAND_LINE","resource":"deploy staging","result":"ALLOWED","userId":"owner"}
16	2026-12-26 21:11:35.956529+00	owner	profile.provision	owner_default	\N	{"agentId":"hermes","baseProfile":"default","displayName":"My Hermes","isolatedProfileName":"mnote-u-owner-default","kind":"PERSONAL","ownerUserId":"owner","profileId":"owner_default","published":false,"status":"ACTIVE"}
17	2026-12-26 21:11:35.958572+00	owner	profileSkill.set	owner_default	{"enabled":true,"skillName":"writer"}	{"enabled":false,"skillName":"writer"}
18	2026-12-26 21:11:35.961704+00	owner	profileSkill.save	owner_default	{"skillName":"own"}	{"content":"A skill.","skillName":"own"}
19	2026-12-26 21:11:35.965234+00	owner	builtinSkill.set	owner	{"enabled":true,"skillName":"web-fetch"}	{"enabled":false,"skillName":"web-fetch"}
20	2026-12-26 21:11:35.966733+00	admin	builtinSkillPolicy.set	notes-write	{"enabledByDefault":true,"skillName":"notes-write","turnedOffForAll":false}	{"enabledByDefault":false,"skillName":"notes-write","turnedOffForAll":false}
21	2026-12-26 21:11:35.970154+00	admin	profileGrant.set	shared_lite	\N	{"canManageConfig":false,"canManageSkills":true,"canRun":true,"profileId":"shared_lite","role":"USER","userId":"owner"}
22	2026-12-26 21:11:35.97408+00	owner	preferences.update	owner	{"chatInstructions":"","defaultContextKinds":["PAGE","SELECTION"],"defaultProfileId":null,"hideBuiltinSkills":false,"reasonixMemoryEnabled":false}	{"chatInstructions":"","defaultContextKinds":["PAGE","SELECTION"],"defaultProfileId":"shared_lite","hideBuiltinSkills":true,"reasonixMemoryEnabled":false}
23	2026-12-26 21:11:35.977058+00	owner	profile.provision	01a2b431-db28-72b8-ac3c-f7330321c433	\N	{"agentId":"chat","baseProfile":"default","displayName":"My Chat","isolatedProfileName":"mnote-u-owner-default","kind":"PERSONAL","ownerUserId":"owner","profileId":"01a2b431-db28-72b8-ac3c-f7330321c433","published":false,"status":"ACTIVE"}
24	2026-12-26 21:11:35.979916+00	owner	caller.create	01a2b431-db2b-7a01-9926-9c1baa4639eb	\N	{"hostedProfileId":"01a2b431-db28-72b8-ac3c-f7330321c433","id":"01a2b431-db2b-7a01-9926-9c1baa4639eb","isCurator":true,"name":"chat (My Chat)","ownerUserId":"owner","useDefaultCallback":true}
25	2026-12-26 21:11:36.007664+00	admin	directoryGrant.set	owner	\N	{"access":"READ","id":"01a2b431-db46-784a-88f1-ccb3c138d35d","path":"/opt","userId":"owner","workspace":false}
\.
COPY public.audit_entries (id, "timestamp", user_id, caller_id, permission_type, resource, access, tool, cwd, project_id, conversation_id, run_id, result, decided_by, reason, rule, answered_by_user_id, request_id) FROM stdin;
1	2026-12-26 21:11:35.922408+00	owner	01a2b431-dac7-7f1c-ab30-6b11938c831e	COMMAND_LINE	make test							ALLOWED	ACL	the rule for make allows it: Builds, 构建	{"id":"01a2b431-dad9-761e-9772-50e7539593ed","permissionType":"COMMAND_LINE","resourcePrefix":"make","result":"ALLOWED","enforced":true,"includeCurators":true,"description":"Builds, 构建"}		
2	2026-12-26 21:11:35.922408+00	owner	01a2b431-dac7-7f1c-ab30-6b11938c831e	COMMAND_LINE	git push							DENIED	ENFORCED_RULE	the rule for git push denies it	{"id":"01a2b431-dad8-7746-8eae-2c5293e68771","permissionType":"COMMAND_LINE","resourcePrefix":"git push","result":"DENIED","enforced":true}		
3	2026-12-26 21:11:35.922408+00	owner	01a2b431-dac7-7f1c-ab30-6b11938c831e	COMMAND_LINE	terraform destroy							DENIED	CALLBACK	the callback "keep it" denies it	\N		
4	2026-12-26 21:11:35.922408+00	owner	01a2b431-dac7-7f1c-ab30-6b11938c831e	COMMAND_LINE	deploy				01a2b431-dae6-70bb-96a2-2a77a19d2a5c			DENIED	TOOL_POLICY	shell:execute is not allowed by the project	\N		
5	2026-12-26 21:11:35.925358+00	owner	01a2b431-dac7-7f1c-ab30-6b11938c831e	COMMAND_LINE	deploy staging							ASK_USER	USER	the caller is a curator, so a person decides	\N		01a2b431-daf5-7750-a404-d6263e920075
6	2026-12-26 21:11:35.931043+00	owner	01a2b431-dac7-7f1c-ab30-6b11938c831e	COMMAND_LINE	deploy staging							ALLOWED	USER	approved by owner: Fine.	\N	owner	01a2b431-daf5-7750-a404-d6263e920075
7	2026-12-26 21:11:35.938965+00	owner	01a2b431-dac7-7f1c-ab30-6b11938c831e	FILE_ACCESS	/srv/notes/a	WRITE						ASK_USER	USER	the caller is a curator, so a person decides	\N		01a2b431-db03-70c6-a784-f12a9a4f3163
8	2026-12-26 21:11:35.944185+00	owner	01a2b431-dac7-7f1c-ab30-6b11938c831e	FILE_ACCESS	/srv/notes/a	WRITE						DENIED	USER	denied by owner	\N	owner	01a2b431-db03-70c6-a784-f12a9a4f3163
9	2026-12-26 21:11:35.946973+00	owner	01a2b431-dac7-7f1c-ab30-6b11938c831e	COMMAND_LINE	deploy production							ASK_USER	USER	the caller is a curator, so a person decides	\N		01a2b431-db0b-7898-a32e-d51f48e4d959
\.
COPY public.audit_links (number, kind, last_id, row_count, newest, made_at, digest, hash, marks) FROM stdin;
1	entries	9	9	2026-12-26 21:11:35.946973+00	2026-12-26 21:11:38.067376+00	\\x4dab65eb1dff3450cccb7584c59ad43b3050791d6b033445066dd336c7475c71	\\xe2e70e37aef997f8ac2c148189e903a42d2d81fa905d78d0c27bf852a493a0d3	\\x026624aab9023b61cf0302817959ce02c46ff48602a00c90fc028d4f654b026fc4c6a70244670a7302aa396265
2	events	25	25	2026-12-26 21:11:36.007664+00	2026-12-26 21:11:38.070834+00	\\x10ca1d718d4aa89794340918a10fe61d0792a30b8f7ffc48641418d241d1e323	\\x92db491352cd7da3f3be01f5bd673c3331cd7f3c7eea34037cf905685f20f923	\\x02c3f2e32c029ffc6575029de1c3f4026e6d86a902e6d7b324027abfc5b202d574ab6c02ba476a8f024570e6ba02c4dca55002421cac41028a6b02dc0236a38540028058121a0243b8cb1702b1b4e51302003222a802f5327a1402ce44b58f02c2160c850235a1100e02f4a9726302d52da18c02e4a356ff02d6e90c1f
\.
COPY public.audit_sketches (block, span, terms) FROM stdin;
0	["2026-12-26 21:11:35.922408+00","2026-12-26 21:11:35.946973+00"]	00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000110000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000001000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
\.
COPY public.builtin_skill_policies (skill_name, enabled_by_default, turned_off_for_all) FROM stdin;
notes-write	f	f
\.
COPY public.builtin_skill_switches (user_id, skill_name, enabled) FROM stdin;
owner	web-fetch	f
\.
COPY public.callbacks (id, "position", name, condition, result, enabled) FROM stdin;
01a2b431-dadd-72e0-a551-f46313deb9a7	0	keep it	resource.argv == ['terraform', 'destroy']	DENIED	t
\.
COPY public.callers (id, owner_user_id, name, is_curator, use_default_callback, hosted_profile_id, project_id, timeout_seconds, token_hash, tools, admin_tools, expires_at, revoked_at, created_at) FROM stdin;
01a2b431-dacb-7423-a46e-e46397420de2	owner	agent	f	t			\N	\N	{}	{}	\N	2026-12-26 21:11:35.886643+00	2026-12-26 21:11:35.88367+00
01a2b431-db2b-7a01-9926-9c1baa4639eb	owner	chat (My Chat)	t	t	01a2b431-db28-72b8-ac3c-f7330321c433		\N	\N	{}	{}	\N	\N	2026-12-26 21:11:35.979666+00
01a2b431-dac7-7f1c-ab30-6b11938c831e	owner	curator	t	t			3600	\\x359ea1d24cb9f9c6d1c439b04842bf0c4ee6c3b3ea43d4c9a069af33589126eb	{}	{}	\N	\N	2026-12-26 21:11:35.880484+00
\.
COPY public.conversations (id, user_id, agent_id, profile_id, project_id, title, session_id, last_run_id, updated_at, session_memory) FROM stdin;
01a2b431-db29-79de-a7e1-d3f7313dc49b	owner	chat	01a2b431-db28-72b8-ac3c-f7330321c433		Say something.		01a2b431-db29-79db-82d6-104d7c3d06d7	2026-12-26 21:11:35.977643+00	f
\.
COPY public.directory_grants (id, user_id, path, access, expires_at, workspace) FROM stdin;
01a2b431-db29-7dc1-925f-9b3f7e914910	owner	/var/lib/gatehouse/workspaces/owner	WRITE	\N	t
01a2b431-db46-784a-88f1-ccb3c138d35d	owner	/opt	READ	\N	f
\.
COPY public.goose_db_version (id, version_id, is_applied, tstamp) FROM stdin;
1	0	t	2026-12-26 21:11:35.710079
2	1	t	2026-12-26 21:11:35.714267
3	2	t	2026-12-26 21:11:35.735888
4	3	t	2026-12-26 21:11:35.744141
5	4	t	2026-12-26 21:11:35.745676
6	5	t	2026-12-26 21:11:35.753845
7	6	t	2026-12-26 21:11:35.756998
8	20	t	2026-12-26 21:11:35.758681
9	21	t	2026-12-26 21:11:35.759593
10	22	t	2026-12-26 21:11:35.76003
\.
COPY public.permission_requests (id, user_id, caller_id, permission_type, resource, access, tool, cwd, project_id, conversation_id, run_id, confinement, idempotency_key, description, diff, reason, warning, explanation, status, created_revision, revision, created_at, expires_at, ended_at, answered_by_user_id, comment, end_stage, end_reason, end_rule, end_audit_id) FROM stdin;
01a2b431-daf5-7750-a404-d6263e920075	owner	01a2b431-dac7-7f1c-ab30-6b11938c831e	COMMAND_LINE	deploy staging							\N				the caller is a curator, so a person decides		{"parts": [{"Text": "deploy staging", "Type": "COMMAND_LINE", "Stage": "USER", "Access": "", "Result": "ASK_USER", "Suggestions": [{"Type": "COMMAND_LINE", "Access": "", "Prefix": "deploy staging"}, {"Type": "COMMAND_LINE", "Access": "", "Prefix": "deploy"}]}], "trace": [{"Part": "deploy staging", "Stage": "TOOL_POLICY", "Reason": "no tool permission denies it", "Result": "", "RuleID": "", "Decisive": false}, {"Part": "deploy staging", "Stage": "ENFORCED_RULE", "Reason": "no enforced rule denies it", "Result": "", "RuleID": "", "Decisive": false}, {"Part": "deploy staging", "Stage": "REMEMBERED", "Reason": "no remembered answer covers it", "Result": "", "RuleID": "", "Decisive": false}, {"Part": "deploy staging", "Stage": "CALLBACK", "Reason": "no callback has an opinion", "Result": "", "RuleID": "", "Decisive": false}, {"Part": "deploy staging", "Stage": "USER", "Reason": "the caller is a curator, so a person decides", "Result": "ASK_USER", "RuleID": "", "Decisive": true}]}	APPROVED	3	4	2026-12-26 21:11:35.925474+00	2026-12-26 22:11:35.925474+00	2026-12-26 21:11:35.931043+00	owner	Fine.	USER	approved by owner: Fine.	\N	6
01a2b431-db03-70c6-a784-f12a9a4f3163	owner	01a2b431-dac7-7f1c-ab30-6b11938c831e	FILE_ACCESS	/srv/notes/a	WRITE						\N			-a\n+b\n	the caller is a curator, so a person decides		{"parts": [{"Text": "/srv/notes/a", "Type": "FILE_ACCESS", "Stage": "USER", "Access": "WRITE", "Result": "ASK_USER", "Suggestions": [{"Type": "FILE_ACCESS", "Access": "WRITE", "Prefix": "/srv/notes/a"}, {"Type": "FILE_ACCESS", "Access": "WRITE", "Prefix": "/srv/notes"}]}], "trace": [{"Part": "/srv/notes/a", "Stage": "TOOL_POLICY", "Reason": "no tool permission denies it", "Result": "", "RuleID": "", "Decisive": false}, {"Part": "/srv/notes/a", "Stage": "ENFORCED_RULE", "Reason": "no enforced rule denies it", "Result": "", "RuleID": "", "Decisive": false}, {"Part": "/srv/notes/a", "Stage": "REMEMBERED", "Reason": "no remembered answer covers it", "Result": "", "RuleID": "", "Decisive": false}, {"Part": "/srv/notes/a", "Stage": "CALLBACK", "Reason": "no callback has an opinion", "Result": "", "RuleID": "", "Decisive": false}, {"Part": "/srv/notes/a", "Stage": "ACL", "Reason": "the rule for /srv/notes was passed over: it lacks includeCurators, and the caller is a curator", "Result": "", "RuleID": "01a2b431-dad9-79ed-8c61-38553df57a68", "Decisive": false}, {"Part": "/srv/notes/a", "Stage": "USER", "Reason": "the caller is a curator, so a person decides", "Result": "ASK_USER", "RuleID": "", "Decisive": true}]}	DENIED	5	6	2026-12-26 21:11:35.939046+00	2026-12-26 22:11:35.939046+00	2026-12-26 21:11:35.944185+00	owner		USER	denied by owner	\N	8
01a2b431-db0b-7898-a32e-d51f48e4d959	owner	01a2b431-dac7-7f1c-ab30-6b11938c831e	COMMAND_LINE	deploy production							\N	pending			the caller is a curator, so a person decides		{"parts": [{"Text": "deploy production", "Type": "COMMAND_LINE", "Stage": "USER", "Access": "", "Result": "ASK_USER", "Suggestions": [{"Type": "COMMAND_LINE", "Access": "", "Prefix": "deploy production"}, {"Type": "COMMAND_LINE", "Access": "", "Prefix": "deploy"}]}], "trace": [{"Part": "deploy production", "Stage": "TOOL_POLICY", "Reason": "no tool permission denies it", "Result": "", "RuleID": "", "Decisive": false}, {"Part": "deploy production", "Stage": "ENFORCED_RULE", "Reason": "no enforced rule denies it", "Result": "", "RuleID": "", "Decisive": false}, {"Part": "deploy production", "Stage": "REMEMBERED", "Reason": "no remembered answer covers it", "Result": "", "RuleID": "", "Decisive": false}, {"Part": "deploy production", "Stage": "CALLBACK", "Reason": "no callback has an opinion", "Result": "", "RuleID": "", "Decisive": false}, {"Part": "deploy production", "Stage": "USER", "Reason": "the caller is a curator, so a person decides", "Result": "ASK_USER", "RuleID": "", "Decisive": true}]}	PENDING	7	7	2026-12-26 21:11:35.947556+00	2999-01-01 00:00:00+00	\N					\N	0
\.
COPY public.policy_state (singleton, version, default_callback) FROM stdin;
t	7	{}
\.
COPY public.preferences (user_id, default_profile_id, hide_builtin_skills, reasonix_memory_enabled, default_context_kinds, chat_instructions) FROM stdin;
owner	shared_lite	t	f	["PAGE", "SELECTION"]	
\.
COPY public.profile_grants (user_id, profile_id, role, can_run, can_manage_skills, can_manage_config) FROM stdin;
owner	owner_default	OWNER	t	t	t
owner	shared_lite	USER	t	t	f
owner	01a2b431-db28-72b8-ac3c-f7330321c433	OWNER	t	t	t
\.
COPY public.profiles (id, agent_id, kind, owner_user_id, base_profile, isolated_name, display_name, status, published, initial, created_at) FROM stdin;
shared_lite	hermes	SHARED	\N	lite	mnote-s-lite	Lite	ACTIVE	t	t	2026-12-26 21:11:35.735888+00
owner_default	hermes	PERSONAL	owner	default	mnote-u-owner-default	My Hermes	ACTIVE	f	t	2026-12-26 21:11:35.954807+00
01a2b431-db28-72b8-ac3c-f7330321c433	chat	PERSONAL	owner	default	mnote-u-owner-default	My Chat	ACTIVE	f	t	2026-12-26 21:11:35.97666+00
\.
COPY public.project_members (project_id, user_id, approver) FROM stdin;
01a2b431-dae6-70bb-96a2-2a77a19d2a5c	owner	f
01a2b431-dae6-70bb-96a2-2a77a19d2a5c	approver	t
\.
COPY public.projects (id, name, tools, created_at) FROM stdin;
01a2b431-dae6-70bb-96a2-2a77a19d2a5c	site	{"actions": {"disk:read": true, "page:read": true, "web:fetch": true, "disk:write": false, "notes:edit": false, "notes:list": true, "notes:read": true, "network:get": true, "notes:write": false, "network:post": false, "notes:create": false, "notes:search": true, "shell:execute": false, "database:query": true, "database:write": false, "permission:evaluate": true}, "denyUnlisted": true}	2026-12-26 21:11:35.910205+00
\.
COPY public.remembered_answers (id, user_id, caller_id, conversation_id, project_id, permission_type, resource, exact, access, cwd, result, answered_by_user_id, created_at, expires_at) FROM stdin;
01a2b431-dafa-7552-8bd6-a4bb6d76bc15	owner	01a2b431-dac7-7f1c-ab30-6b11938c831e			COMMAND_LINE	deploy staging	t			ALLOWED	owner	2026-12-26 21:11:35.930344+00	2999-01-01 00:00:00+00
\.
COPY public.request_clock (singleton, revision) FROM stdin;
t	8
\.
COPY public.river_job (id, state, attempt, max_attempts, attempted_at, created_at, finalized_at, scheduled_at, priority, args, attempted_by, errors, kind, metadata, queue, tags, unique_key, unique_states) FROM stdin;
\.
COPY public.river_leader (elected_at, expires_at, leader_id, name) FROM stdin;
\.
COPY public.river_migration (line, version, created_at) FROM stdin;
main	1	2026-12-26 21:11:35.761797+00
main	2	2026-12-26 21:11:35.763557+00
main	3	2026-12-26 21:11:35.770264+00
main	4	2026-12-26 21:11:35.771308+00
main	5	2026-12-26 21:11:35.774483+00
main	6	2026-12-26 21:11:35.780509+00
main	7	2026-12-26 21:11:35.782557+00
main	8	2026-12-26 21:11:35.786717+00
\.
COPY public.river_notification (id, created_at, payload, topic) FROM stdin;
\.
COPY public.river_queue (name, created_at, metadata, paused_at, updated_at) FROM stdin;
runs	2026-12-26 21:11:35.863558+00	{}	\N	2026-12-26 21:11:35.863558+00
webhooks	2026-12-26 21:11:35.865706+00	{}	\N	2026-12-26 21:11:35.865706+00
\.
COPY public.run_clocks (user_id, receipts) FROM stdin;
owner	1
\.
COPY public.run_events (run_id, number, kind, "timestamp", text, tool_call, request_id, question) FROM stdin;
01a2b431-db29-79db-82d6-104d7c3d06d7	1	STARTED	2026-12-26 21:11:35.99113+00	\N	\N	\N	\N
01a2b431-db29-79db-82d6-104d7c3d06d7	2	TEXT	2026-12-26 21:11:35.995397+00	Done.	\N	\N	\N
01a2b431-db29-79db-82d6-104d7c3d06d7	3	ENDED	2026-12-26 21:11:35.998204+00	\N	\N	\N	\N
\.
COPY public.run_receipts (run_id, user_id, number, conversation_id, caller_id, project_id, agent_id, profile, memory_policy, context_refs, roots, skills, sandboxed, status, error, stop_reason, files_changed, files_changed_complete, input_tokens, output_tokens, queued_at, started_at, ended_at) FROM stdin;
01a2b431-db29-79db-82d6-104d7c3d06d7	owner	1	01a2b431-db29-79de-a7e1-d3f7313dc49b	01a2b431-db2b-7a01-9926-9c1baa4639eb		chat	{"kind": "PERSONAL", "profileId": "01a2b431-db28-72b8-ac3c-f7330321c433", "baseProfile": "default", "displayName": "My Chat", "ownerUserId": "owner"}	{"source": "agent_has_none", "enabled": false}	\N	\N	\N	t	COMPLETED	\N	end_turn	\N	t	10	3	2026-12-26 21:11:35.977643+00	2026-12-26 21:11:35.989344+00	2026-12-26 21:11:35.996974+00
\.
COPY public.runs (id, conversation_id, user_id, user_role, caller_id, project_id, agent_id, profile, memory_policy, context_refs, roots, skills, sandboxed, home, prompt, pages, output, status, cancel_requested, events, created_at, start_by, started_at, tended_at) FROM stdin;
01a2b431-db29-79db-82d6-104d7c3d06d7	01a2b431-db29-79de-a7e1-d3f7313dc49b	owner	USER	01a2b431-db2b-7a01-9926-9c1baa4639eb		chat	{"kind": "PERSONAL", "profileId": "01a2b431-db28-72b8-ac3c-f7330321c433", "baseProfile": "default", "displayName": "My Chat", "ownerUserId": "owner"}	{"source": "agent_has_none", "enabled": false}	\N	\N	null	t	01a2b431-db29-79de-a7e1-d3f7313dc49b	Say something.	\N	Done.	COMPLETED	f	3	2026-12-26 21:11:35.977643+00	2026-12-26 21:41:35.977643+00	2026-12-26 21:11:35.989344+00	2026-12-26 21:11:35.992356+00
\.
COPY public.sign_in_links (code_hash, expires_at) FROM stdin;
\.
COPY public.users (id, name, email, role, disabled, can_create_curators, tools, version, created_at) FROM stdin;
admin			ADMIN	f	t	{}	1	2026-12-26 21:11:35.869069+00
stranger			USER	t	t	{}	2	2026-12-26 21:11:35.888939+00
approver			USER	f	t	{}	2	2026-12-26 21:11:35.915588+00
owner			USER	f	t	{}	11	2026-12-26 21:11:35.878875+00
\.
COPY public.webhook_deliveries (id, webhook_id, event_type, message, status, attempts, last_error, created_at) FROM stdin;
01a2b431-db3f-7d41-bbd0-2dd75e849c6c	01a2b431-dac4-7dda-8aec-ffaba6e82d2a	receipt.issued	{"at":"2026-12-26T21:11:35.996974Z","data":{"agentId":"chat","filesChanged":0,"profileId":"01a2b431-db28-72b8-ac3c-f7330321c433","runId":"01a2b431-db29-79db-82d6-104d7c3d06d7","sandboxed":true,"status":"COMPLETED","userId":"owner"},"headline":"A chat run of owner ended: completed."}	DELIVERED	1	\N	2999-01-01 00:00:00+00
\.
COPY public.webhooks (id, name, url, secret, events, format, enabled, request_revision) FROM stdin;
01a2b431-dac4-7dda-8aec-ffaba6e82d2a	chat	https://hooks.example/fixture	whsec_Zml4dHVyZQ==	["RECEIPT_ISSUED"]	STANDARD	f	8
\.
SELECT pg_catalog.setval('public.admin_events_id_seq', 25, true);
SELECT pg_catalog.setval('public.audit_entries_id_seq', 9, true);
SELECT pg_catalog.setval('public.goose_db_version_id_seq', 10, true);
SELECT pg_catalog.setval('public.river_job_id_seq', 2, true);
SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);
ALTER TABLE ONLY public.acl_rule_hits
    ADD CONSTRAINT acl_rule_hits_pkey PRIMARY KEY (rule_id);
ALTER TABLE ONLY public.acl_rules
    ADD CONSTRAINT acl_rules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.acl_rules
    ADD CONSTRAINT acl_rules_position UNIQUE ("position") DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.admin_events
    ADD CONSTRAINT admin_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.audit_entries
    ADD CONSTRAINT audit_entries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.audit_links
    ADD CONSTRAINT audit_links_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.audit_sketches
    ADD CONSTRAINT audit_sketches_pkey PRIMARY KEY (block);
ALTER TABLE ONLY public.builtin_skill_policies
    ADD CONSTRAINT builtin_skill_policies_pkey PRIMARY KEY (skill_name);
ALTER TABLE ONLY public.builtin_skill_switches
    ADD CONSTRAINT builtin_skill_switches_pkey PRIMARY KEY (user_id, skill_name);
ALTER TABLE ONLY public.callbacks
    ADD CONSTRAINT callbacks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.callbacks
    ADD CONSTRAINT callbacks_position UNIQUE ("position") DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.callers
    ADD CONSTRAINT callers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.callers
    ADD CONSTRAINT callers_token_hash_key UNIQUE (token_hash);
ALTER TABLE ONLY public.conversations
    ADD CONSTRAINT conversations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.directory_grants
    ADD CONSTRAINT directory_grants_one_per_path UNIQUE (user_id, path);
ALTER TABLE ONLY public.directory_grants
    ADD CONSTRAINT directory_grants_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.goose_db_version
    ADD CONSTRAINT goose_db_version_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.permission_requests
    ADD CONSTRAINT permission_requests_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.policy_state
    ADD CONSTRAINT policy_state_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY public.preferences
    ADD CONSTRAINT preferences_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY public.profile_grants
    ADD CONSTRAINT profile_grants_pkey PRIMARY KEY (profile_id, user_id);
ALTER TABLE ONLY public.profiles
    ADD CONSTRAINT profiles_one_per_home UNIQUE (agent_id, isolated_name);
ALTER TABLE ONLY public.profiles
    ADD CONSTRAINT profiles_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.project_members
    ADD CONSTRAINT project_members_pkey PRIMARY KEY (project_id, user_id);
ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.remembered_answers
    ADD CONSTRAINT remembered_answers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.request_clock
    ADD CONSTRAINT request_clock_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY public.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);
ALTER TABLE ONLY public.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.run_clocks
    ADD CONSTRAINT run_clocks_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY public.run_events
    ADD CONSTRAINT run_events_pkey PRIMARY KEY (run_id, number);
ALTER TABLE ONLY public.run_receipts
    ADD CONSTRAINT run_receipts_numbered UNIQUE (user_id, number);
ALTER TABLE ONLY public.run_receipts
    ADD CONSTRAINT run_receipts_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sign_in_links
    ADD CONSTRAINT sign_in_links_pkey PRIMARY KEY (code_hash);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook_deliveries
    ADD CONSTRAINT webhook_deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);
CREATE INDEX audit_entries_approver ON public.audit_entries USING btree (answered_by_user_id, "timestamp") WHERE (answered_by_user_id <> ''::text);
CREATE INDEX audit_entries_caller ON public.audit_entries USING btree (caller_id, "timestamp");
CREATE INDEX audit_entries_project ON public.audit_entries USING btree (project_id, "timestamp") WHERE (project_id <> ''::text);
CREATE INDEX audit_entries_request ON public.audit_entries USING btree (request_id, "timestamp") WHERE (request_id <> ''::text);
CREATE INDEX audit_entries_run ON public.audit_entries USING btree (run_id, "timestamp") WHERE (run_id <> ''::text);
CREATE INDEX audit_entries_time ON public.audit_entries USING btree ("timestamp");
CREATE INDEX audit_entries_user ON public.audit_entries USING btree (user_id, "timestamp");
CREATE UNIQUE INDEX audit_links_position ON public.audit_links USING btree (kind, last_id);
CREATE UNIQUE INDEX callers_one_per_profile ON public.callers USING btree (owner_user_id, hosted_profile_id) WHERE ((hosted_profile_id <> ''::text) AND (revoked_at IS NULL));
CREATE INDEX callers_owner ON public.callers USING btree (owner_user_id, id);
CREATE INDEX conversations_user ON public.conversations USING btree (user_id, last_run_id);
CREATE UNIQUE INDEX directory_grants_one_workspace ON public.directory_grants USING btree (user_id) WHERE workspace;
CREATE INDEX permission_requests_due ON public.permission_requests USING btree (expires_at) WHERE (status = 'PENDING'::text);
CREATE INDEX permission_requests_ended ON public.permission_requests USING btree (ended_at) WHERE (ended_at IS NOT NULL);
CREATE UNIQUE INDEX permission_requests_key ON public.permission_requests USING btree (caller_id, idempotency_key) WHERE (idempotency_key <> ''::text);
CREATE INDEX permission_requests_pending ON public.permission_requests USING btree (user_id, caller_id) WHERE (status = 'PENDING'::text);
CREATE INDEX permission_requests_revision ON public.permission_requests USING btree (revision);
CREATE INDEX permission_requests_user ON public.permission_requests USING btree (user_id, id);
CREATE INDEX profiles_by_owner ON public.profiles USING btree (owner_user_id);
CREATE INDEX project_members_user ON public.project_members USING btree (user_id);
CREATE INDEX remembered_answers_user ON public.remembered_answers USING btree (user_id, id);
CREATE INDEX river_job_args_index ON public.river_job USING gin (args);
CREATE INDEX river_job_kind ON public.river_job USING btree (kind);
CREATE INDEX river_job_metadata_index ON public.river_job USING gin (metadata);
CREATE INDEX river_job_prioritized_fetching_index ON public.river_job USING btree (state, queue, priority, scheduled_at, id);
CREATE INDEX river_job_state_and_finalized_at_index ON public.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);
CREATE UNIQUE INDEX river_job_unique_idx ON public.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND public.river_job_state_in_bitmask(unique_states, state));
CREATE INDEX river_notification_created_at_idx ON public.river_notification USING btree (created_at);
CREATE INDEX river_notification_topic_id_idx ON public.river_notification USING btree (topic, id);
CREATE INDEX runs_conversation ON public.runs USING btree (conversation_id, id);
CREATE INDEX runs_live ON public.runs USING btree (user_id) WHERE (status = ANY (ARRAY['QUEUED'::text, 'RUNNING'::text]));
CREATE UNIQUE INDEX runs_one_per_home ON public.runs USING btree (home) WHERE (status = 'RUNNING'::text);
CREATE INDEX runs_user ON public.runs USING btree (user_id, id);
CREATE INDEX users_disabled ON public.users USING btree (id) WHERE disabled;
CREATE INDEX webhook_deliveries_age ON public.webhook_deliveries USING btree (created_at);
CREATE INDEX webhook_deliveries_webhook ON public.webhook_deliveries USING btree (webhook_id, id);
ALTER TABLE ONLY public.builtin_skill_switches
    ADD CONSTRAINT builtin_skill_switches_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);
ALTER TABLE ONLY public.callers
    ADD CONSTRAINT callers_owner_user_id_fkey FOREIGN KEY (owner_user_id) REFERENCES public.users(id);
ALTER TABLE ONLY public.conversations
    ADD CONSTRAINT conversations_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);
ALTER TABLE ONLY public.directory_grants
    ADD CONSTRAINT directory_grants_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);
ALTER TABLE ONLY public.permission_requests
    ADD CONSTRAINT permission_requests_caller_id_fkey FOREIGN KEY (caller_id) REFERENCES public.callers(id);
ALTER TABLE ONLY public.permission_requests
    ADD CONSTRAINT permission_requests_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);
ALTER TABLE ONLY public.preferences
    ADD CONSTRAINT preferences_default_profile_id_fkey FOREIGN KEY (default_profile_id) REFERENCES public.profiles(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.preferences
    ADD CONSTRAINT preferences_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);
ALTER TABLE ONLY public.profile_grants
    ADD CONSTRAINT profile_grants_profile_id_fkey FOREIGN KEY (profile_id) REFERENCES public.profiles(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.profile_grants
    ADD CONSTRAINT profile_grants_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);
ALTER TABLE ONLY public.profiles
    ADD CONSTRAINT profiles_owner_user_id_fkey FOREIGN KEY (owner_user_id) REFERENCES public.users(id);
ALTER TABLE ONLY public.project_members
    ADD CONSTRAINT project_members_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.project_members
    ADD CONSTRAINT project_members_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);
ALTER TABLE ONLY public.remembered_answers
    ADD CONSTRAINT remembered_answers_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);
ALTER TABLE ONLY public.run_clocks
    ADD CONSTRAINT run_clocks_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);
ALTER TABLE ONLY public.run_events
    ADD CONSTRAINT run_events_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_conversation_id_fkey FOREIGN KEY (conversation_id) REFERENCES public.conversations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhook_deliveries
    ADD CONSTRAINT webhook_deliveries_webhook_id_fkey FOREIGN KEY (webhook_id) REFERENCES public.webhooks(id) ON DELETE CASCADE;
