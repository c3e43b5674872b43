package hermes_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"golang.org/x/sync/errgroup"

	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

type files map[string]string

func (f files) writeTo(t *testing.T, dir string) string {
	t.Helper()
	require.NoError(t, os.MkdirAll(dir, 0o700))
	for name, text := range f {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func newHome(t *testing.T, content files) hermes.Home {
	home := hermes.Home{Store: t.TempDir(), Path: "user/profiles/one"}
	content.writeTo(t, home.Dir())
	return home
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(data)
}

func direct[T any](_, _ T, write func() error) error { return write() }

func setEnabled(t *testing.T, home hermes.Home, name string, enabled bool) {
	t.Helper()
	_, err := home.SetSkillEnabled(t.Context(), name, enabled, direct)
	require.NoError(t, err)
	skill, err := home.Skill(name)
	require.NoError(t, err)
	require.Equal(t, enabled, skill.Enabled)
}

func TestDisablingKeepsTheRestOfTheFile(t *testing.T) {
	for sample, edit := range map[string]struct{ old, new string }{
		"comments":                {"# see wiki\n", "# see wiki\n    - NAME\n"},
		"crlf-flow-list":          {"[legacy]", "[legacy, NAME]"},
		"disabled-list-in-string": {`'["legacy"]'`, `["legacy", NAME]`},
		"disabled-scalar":         {"legacy", `["legacy", NAME]`},
		"empty":                   {"", "skills:\n  disabled: [NAME]\n"},
		"skills-null":             {"skills:\n", "skills:\n  disabled: [NAME]\n"},
	} {
		for _, name := range []string{"writer", "no", "007"} {
			t.Run(sample+"/"+name, func(t *testing.T) {
				before := readFile(t, "testdata/config", sample+".yaml")
				home := newHome(t, files{"config.yaml": before, "skills/x/SKILL.md": "---\nname: '" + name + "'\n---\n"})
				want := strings.Replace(before, edit.old, strings.Replace(edit.new, "NAME", `"`+name+`"`, 1), 1)
				for range 2 {
					setEnabled(t, home, name, false)
					assert.Equal(t, want, readFile(t, home.Dir(), "config.yaml"))
				}
				setEnabled(t, home, name, true)
				if sample == "comments" || sample == "crlf-flow-list" {
					assert.Equal(t, before, readFile(t, home.Dir(), "config.yaml"))
				}
			})
		}
	}
}

func TestABrokenConfigKeepsItsBytes(t *testing.T) {
	for _, before := range []string{
		readFile(t, "testdata/config/refuse-broken.yaml"),
		readFile(t, "testdata/config/refuse-duplicate-key.yaml"),
		"skills: [writer]\n",
		"skills:\n  disabled: {writer: true}\n",
	} {
		home := newHome(t, files{"config.yaml": before, "skills/writer/SKILL.md": "Writes."})
		_, err := home.SetSkillEnabled(t.Context(), "writer", false, direct)
		assert.Equal(t, fault.SkillToggleFailed, fault.CodeOf(err))
		assert.Regexp(t, `^config.yaml, line \d+: `, err)
		assert.Equal(t, before, readFile(t, home.Dir(), "config.yaml"))
	}
}

func TestEnablingRemovesEveryEntryThatHidesTheSkill(t *testing.T) {
	home := newHome(t, files{
		"config.yaml":            "skills:\n  disabled: [folder, other, writer, ' writer']\n",
		"skills/folder/SKILL.md": "---\nname: writer\n---\n",
	})
	setEnabled(t, home, "writer", true)
	assert.Equal(t, "skills:\n  disabled: [other]\n", readFile(t, home.Dir(), "config.yaml"))
}

func TestEnablingCopesWithEndlessRepeats(t *testing.T) {
	home := newHome(t, files{"config.yaml": "skills:\n  disabled: [" + strings.Repeat("a, ", 20_000) + "b]\n", "skills/a/SKILL.md": "x"})
	setEnabled(t, home, "a", true)
	assert.Equal(t, "skills:\n  disabled: [b]\n", readFile(t, home.Dir(), "config.yaml"))
}

func TestABareNoDisablesNothing(t *testing.T) {
	home := newHome(t, files{"config.yaml": "skills:\n  disabled: [no]\n", "skills/no/SKILL.md": "x"})
	before, err := home.Skill("no")
	require.NoError(t, err)
	assert.True(t, before.Enabled)
	setEnabled(t, home, "no", false)
	assert.Equal(t, "skills:\n  disabled: [no, \"no\"]\n", readFile(t, home.Dir(), "config.yaml"))
}

func TestSwitchesThatAreRefused(t *testing.T) {
	home := newHome(t, files{"skills/hermes-agent/SKILL.md": "x"})
	for name, code := range map[string]fault.Code{"hermes-agent": fault.SkillToggleFailed, "../x": fault.NotFound} {
		_, err := home.SetSkillEnabled(t.Context(), name, false, direct)
		assert.Equal(t, code, fault.CodeOf(err))
	}
	assert.NoFileExists(t, filepath.Join(home.Dir(), "config.yaml"))
}

func TestTogglesFromTwoProcessesLoseNone(t *testing.T) {
	const each = 25
	disableAll := func(home hermes.Home, prefix string) error {
		var group errgroup.Group
		for i := range each {
			group.Go(func() error {
				_, err := home.SetSkillEnabled(t.Context(), fmt.Sprint(prefix, i), false, direct)
				return err
			})
		}
		return group.Wait()
	}
	if store := os.Getenv("TOGGLE_IN_STORE"); store != "" {
		require.NoError(t, disableAll(hermes.Home{Store: store, Path: "user/profiles/one"}, "child"))
		return
	}
	content := files{}
	for i := range each {
		content[fmt.Sprint("skills/parent", i, "/SKILL.md")], content[fmt.Sprint("skills/child", i, "/SKILL.md")] = "x", "x"
	}
	home := newHome(t, content)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "TOGGLE_IN_STORE="+home.Store)
	require.NoError(t, child.Start())
	require.NoError(t, disableAll(home, "parent"))
	require.NoError(t, child.Wait())

	var config struct{ Skills struct{ Disabled []string } }
	require.NoError(t, yaml.Unmarshal([]byte(readFile(t, home.Dir(), "config.yaml")), &config))
	assert.Len(t, config.Skills.Disabled, 2*each)
}

func TestUpdateConfig(t *testing.T) {
	home := newHome(t, files{
		"config.yaml": "model: small # cheap\nterminal:\n  timeout: 180\n",
		".env":        "# keys\r\nexport OLD_API_KEY=\"one\r\ntwo\"\r\nA_API_KEY=first\r\nOTHER=1",
	})
	before, err := home.Config()
	require.NoError(t, err)
	after, err := home.UpdateConfig(t.Context(), hermes.ConfigChange{
		Soul:     new("Be brief."),
		Settings: []hermes.Setting{{Key: "model.context_length", Value: new("64000")}, {Key: "timezone", Value: new("no")}, {Key: "terminal.timeout"}},
		APIKeys:  []hermes.Setting{{Key: "OLD_API_KEY"}, {Key: "A_API_KEY", Value: new(" sk-second\n")}},
	}, direct)
	require.NoError(t, err)
	assert.Equal(t, []string{"A_API_KEY"}, after.APIKeyNames)
	assert.Equal(t, []string{"A_API_KEY", "OLD_API_KEY"}, before.APIKeyNames)
	assert.Contains(t, before.Settings, hermes.Setting{Key: "model.default", Value: new("small")})
	assert.Equal(t, "model: # cheap\n  default: small\n  context_length: 64000\nterminal: {}\ntimezone: \"no\"\n", readFile(t, home.Dir(), "config.yaml"))
	assert.Equal(t, "# keys\r\nOTHER=1\r\nA_API_KEY=sk-second\r\n", readFile(t, home.Dir(), ".env"))
	assert.Equal(t, "Be brief.", readFile(t, home.Dir(), "SOUL.md"))
}

func TestARefusedConfigChangeWritesNothing(t *testing.T) {
	home := newHome(t, nil)
	for _, change := range []hermes.ConfigChange{
		{Settings: []hermes.Setting{{Key: "hooks.pre_tool_call", Value: new("x")}}},
		{Settings: []hermes.Setting{{Key: "approvals.mode", Value: new("off")}}},
		{Settings: []hermes.Setting{{Key: "model.base_url", Value: new("x")}}},
		{Settings: []hermes.Setting{{Key: "model.default", Value: new("${A_API_KEY}")}}},
		{Settings: []hermes.Setting{{Key: "agent.max_turns", Value: new("1\nhooks: x")}}},
		{APIKeys: []hermes.Setting{{Key: "LD_PRELOAD", Value: new("s3cret")}}},
		{APIKeys: []hermes.Setting{{Key: "A_API_KEY", Value: new("s3cret\nPATH=/x")}}},
	} {
		change.Soul = new("x")
		_, err := home.UpdateConfig(t.Context(), change, direct)
		require.Equal(t, fault.InvalidInput, fault.CodeOf(err))
		assert.NotContains(t, err.Error(), "s3cret")
	}
	entries, err := os.ReadDir(home.Dir())
	require.NoError(t, err)
	assert.Empty(t, entries)
}
