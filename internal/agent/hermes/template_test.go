package hermes_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

func contents(t *testing.T, dir string) files {
	found := files{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[name] = readFile(t, dir, name)
		}
		return err
	}))
	return found
}

func TestACopyTakesOnlyTheFourThings(t *testing.T) {
	source := files{
		"config.yaml":        "# mine\ncommand_allowlist:\n  - rm\nmodel: small\nplatforms:\n  telegram: {token: t}\n",
		".env":               "\ufeffTELEGRAM_BOT_TOKEN=t\nA_API_KEY=k\nexport slack_app_token = 'one\ntwo'\n",
		"SOUL.md":            "Soul.",
		"skills/a/SKILL.md":  "A.",
		"skills/.git/config": "remote",
		"memories/MEMORY.md": "private", "sessions/1.json": "private", "state.db": "private", "auth.json": "private",
	}.writeTo(t, t.TempDir())
	require.NoError(t, os.Symlink("../memories", filepath.Join(source, "skills/link")))
	require.NoError(t, syscall.Mkfifo(filepath.Join(source, "skills/pipe"), 0o600))

	home := hermes.Home{Store: t.TempDir(), Path: "user/profiles/one"}
	var group errgroup.Group
	for range 10 {
		group.Go(func() error { return home.Create(t.Context(), hermes.TemplateIn(source)) })
	}
	require.NoError(t, group.Wait())
	assert.Equal(t, files{"config.yaml": "# mine\nmodel: small\n", ".env": "A_API_KEY=k\n", "SOUL.md": "Soul.", "skills/a/SKILL.md": "A."}, contents(t, home.Dir()))

	report, err := hermes.TemplateIn(source).Inspect()
	require.NoError(t, err)
	assert.Equal(t, []string{".env", "SOUL.md", "config.yaml", "skills/a/SKILL.md"}, report.Copied)
	assert.Equal(t, []string{"A_API_KEY"}, report.EnvNames)
	var leftOut []string
	for _, omission := range report.LeftOut {
		leftOut = append(leftOut, omission.What)
	}
	assert.ElementsMatch(t, []string{
		"TELEGRAM_BOT_TOKEN in .env", "slack_app_token in .env", "command_allowlist in config.yaml", "platforms in config.yaml",
		"auth.json", "memories/", "sessions/", "state.db", "skills/.git/", "skills/link", "skills/pipe",
	}, leftOut)
}

func TestAFailedCopyLeavesNoHome(t *testing.T) {
	source := files{"SOUL.md": "x", "config.yaml": "model: [\ncommand_allowlist: [rm]\n"}.writeTo(t, t.TempDir())
	home := hermes.Home{Store: t.TempDir(), Path: "one"}
	require.ErrorContains(t, home.Create(t.Context(), hermes.TemplateIn(source)), "config.yaml, line")
	assert.False(t, home.Exists())
	assert.Empty(t, contents(t, filepath.Join(home.Store, ".staging")))
}

func TestRefreshKeepsWhatIsNotCopied(t *testing.T) {
	home := newHome(t, files{".env": "A=1", "SOUL.md": "Old.", "skills/old/SKILL.md": "x", "state.db": "kept"})
	source := files{"SOUL.md": "New.", "skills/new/SKILL.md": "x"}.writeTo(t, t.TempDir())
	require.NoError(t, home.Refresh(t.Context(), hermes.TemplateIn(source)))
	assert.Equal(t, files{"SOUL.md": "New.", "skills/new/SKILL.md": "x", "state.db": "kept"}, contents(t, home.Dir()))
}

func TestAPrivateCopyCanLeaveOutEnv(t *testing.T) {
	source := newHome(t, files{".env": "A_API_KEY=k", "SOUL.md": "Soul.", "memories/MEMORY.md": "private"})
	private := hermes.Home{Store: source.Store, Path: "copy"}
	require.NoError(t, private.CopyFrom(t.Context(), source.Dir(), true))
	assert.Contains(t, contents(t, private.Dir()), ".env")

	files{".env": "\x00 is refused, so this file must not even be read"}.writeTo(t, source.Dir())
	require.NoError(t, private.CopyFrom(t.Context(), source.Dir(), false))
	assert.Equal(t, files{"SOUL.md": "Soul."}, contents(t, private.Dir()))
}

func TestSecretsInConfigAreReported(t *testing.T) {
	source := files{"config.yaml": `
model: {api_key: k, max_tokens: 5, key_env: A_API_KEY}
auxiliary: {vision: {api_key: ""}, web: {api_key: "${A_API_KEY}"}}
security: {redact_secret: true}
custom_providers: [{apiKey: k}]
mcp_servers: {git: {env: {GITHUB_TOKEN: k}, headers: {Authorization: Bearer k}}}
platforms: {telegram: {token: k}}
`}.writeTo(t, t.TempDir())
	report, err := hermes.TemplateIn(source).Inspect()
	require.NoError(t, err)
	assert.Equal(t, []string{
		"model.api_key", "custom_providers.0.apiKey", "mcp_servers.git.env.GITHUB_TOKEN", "mcp_servers.git.headers.Authorization",
	}, report.ConfigSecrets)
}

func TestTheStarterHasSkillsThatSwitch(t *testing.T) {
	home := hermes.Home{Store: t.TempDir(), Path: "one"}
	require.NoError(t, home.Create(t.Context(), hermes.TemplateOf(seeds.StarterProfile())))
	assert.Len(t, catalog(t, home), 4)
	setEnabled(t, home, "writer", false)
}

func TestNamesAreValidAndNeverCollide(t *testing.T) {
	assert.Equal(t, "mnote-u-usr_123-default", hermes.PersonalName("usr_123", "default"))
	owners := map[string]string{}
	claim := func(t require.TestingT, id string) {
		for _, id := range []string{id, hermes.Key(id), strings.ToLower(id)} {
			name := hermes.PersonalName(id, "default")
			require.Regexp(t, `^[a-z0-9][a-z0-9_-]{0,63}$`, name)
			if owner, taken := owners[name]; taken {
				require.Equal(t, owner, id)
			}
			owners[name] = id
		}
	}
	for _, id := range []string{"auth0|Ab", "auth0-ab", "../x", "x", "张三", strings.Repeat("a", 48), strings.Repeat("a", 49)} {
		claim(t, id)
	}
	rapid.Check(t, func(t *rapid.T) { claim(t, rapid.String().Draw(t, "id")) })
}
