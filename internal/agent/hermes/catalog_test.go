package hermes_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// catalog describes each skill as name|category|description.
func catalog(t *testing.T, home hermes.Home) (lines []string) {
	t.Helper()
	skills, err := home.Skills()
	require.NoError(t, err)
	for _, skill := range skills {
		lines = append(lines, skill.Name+"|"+skill.Category+"|"+skill.Description)
	}
	return lines
}

func TestCatalogFindsWhatHermesFinds(t *testing.T) {
	home := newHome(t, files{
		"config.yaml":                         "skills:\n  external_dirs: [extra]\n",
		"skills/a/deep/er/SKILL.md":           "---\nname: writer\ndescription: >\n  First of\n  its name.\n---\n",
		"skills/b/SKILL.md":                   "---\nname: writer\n---\nHidden.",
		"skills/b/references/old/SKILL.md":    "A support file.",
		"skills/scripts/plain/SKILL.md":       "# Title\n\nNo frontmatter.\n",
		"skills/windows/SKILL.md":             "\ufeff---\r\nname: crlf\r\ndescription: Saved so.\r\n---\r\n",
		"skills/loose/SKILL.md":               "---\nname: loose\ndescription: Use when: asked\n---\n",
		"skills/.git/x/SKILL.md":              "Skipped.",
		"skills/tool/node_modules/x/SKILL.md": "Skipped.",
		"extra/more/SKILL.md":                 "From another root.",
	})
	assert.Equal(t, []string{
		"crlf||Saved so.", "loose||Use when: asked", "more||From another root.", "plain|scripts|No frontmatter.", "writer|a|First of its name.",
	}, catalog(t, home))
}

func TestPlantedFilesLeadNowhere(t *testing.T) {
	outside := files{"private/SKILL.md": "secret", "config.yaml": "a: secret\n"}.writeTo(t, t.TempDir())
	home := newHome(t, files{".env": "A_API_KEY=secret\n", "skills/real/SKILL.md": "Real.", "skills/pipe/x": "", "skills/inner/x": ""})
	in := func(name string) string { return filepath.Join(home.Dir(), name) }
	relative, err := filepath.Rel(home.Dir(), outside)
	require.NoError(t, err)
	files{"config.yaml": "skills:\n  external_dirs: ['" + outside + "', '" + relative + "', linked, linked/private, fifo]\n"}.writeTo(t, home.Dir())
	for name, target := range map[string]string{"linked": outside, "skills/out": outside, "skills/loop": ".", "skills/inner/SKILL.md": "../../.env", "SOUL.md": ".env"} {
		require.NoError(t, os.Symlink(target, in(name)))
	}
	for _, name := range []string{"skills/pipe/SKILL.md", "fifo"} {
		require.NoError(t, syscall.Mkfifo(in(name), 0o600))
	}
	assert.Equal(t, []string{"real||Real."}, catalog(t, home))

	before, err := home.Config()
	require.NoError(t, err)
	assert.Empty(t, before.Soul)
	_, err = home.UpdateConfig(t.Context(), hermes.ConfigChange{Soul: new("new")}, direct)
	require.NoError(t, err)
	assert.Equal(t, "A_API_KEY=secret\n", readFile(t, in(".env")))
	err = home.SaveSkill(t.Context(), "out", "x", direct)
	assert.Equal(t, fault.Conflict, fault.CodeOf(err))

	for _, plant := range []func(string) error{
		func(name string) error { return os.Symlink(filepath.Join(outside, "config.yaml"), name) },
		func(name string) error { return syscall.Mkfifo(name, 0o600) },
		func(name string) error { return os.WriteFile(name, []byte(strings.Repeat("#", 1<<20)), 0o600) },
	} {
		require.NoError(t, os.Remove(in("config.yaml")))
		require.NoError(t, plant(in("config.yaml")))
		_, err = home.SetSkillEnabled(t.Context(), "real", false, direct)
		assert.Equal(t, fault.SkillToggleFailed, fault.CodeOf(err))
	}
	assert.Equal(t, "a: secret\n", readFile(t, outside, "config.yaml"))
}

func TestAHomeCannotBeALinkToAnother(t *testing.T) {
	other := newHome(t, files{"skills/private/SKILL.md": "secret"})
	require.NoError(t, os.Symlink("user", filepath.Join(other.Store, "stranger")))
	_, err := hermes.Home{Store: other.Store, Path: "stranger/profiles/one"}.Skills()
	require.Error(t, err)
}

func TestSaveAndRemoveASkill(t *testing.T) {
	home := newHome(t, files{"skills/team/SKILL.md": "Outer.", "skills/team/x/SKILL.md": "---\nname: inner\n---\nOld.", "skills/team/x/scripts/run": ""})
	err := home.SaveSkill(t.Context(), "fresh", "New.", direct)
	require.NoError(t, err)
	err = home.SaveSkill(t.Context(), "inner", "---\nname: inner\n---\nUpdated.", direct)
	require.NoError(t, err)
	assert.Equal(t, []string{"fresh||New.", "inner|team|Updated.", "team||Outer."}, catalog(t, home))

	for name, content := range map[string]string{"../x": "x", "a/b": "x", "venv": "x", "blank": " ", "nul": "\x00", "mine": "---\nname: team\n---\n", "inner": "No name."} {
		err := home.SaveSkill(t.Context(), name, content, direct)
		assert.Equal(t, fault.InvalidInput, fault.CodeOf(err), name)
	}

	_, err = home.RemoveSkill(t.Context(), "team", direct)
	require.NoError(t, err)
	assert.Equal(t, []string{"fresh||New.", "inner|team|Updated."}, catalog(t, home))
	_, err = home.RemoveSkill(t.Context(), "inner", direct)
	require.NoError(t, err)
	assert.NoDirExists(t, filepath.Join(home.Dir(), "skills/team/x"))
}
