package hermes

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

func TestSettingsKeepTheirBytes(t *testing.T) {
	for _, text := range []string{
		"", "# only a comment\n", "model: ${MODEL} # mine\r\nhooks: {}\r\n", "\ufeffa: no\n", "plugins:\n  hook_callback_timeout: \"30\"\n",
		"hooks:\n  pre_tool_call:\n    # lint\n    - command: lint\n      timeout: 5\nplugins:\n  hook_callback_timeout: 30 # short\n",
		"hooks: on\nplugins:\n  enabled: [a]\n", "plugins:\r\n  enabled:\r\n  - a # mine\r\n  - b\r\n  disabled: []\r\n", "plugins: {}\n",
		"hooks: {pre_tool_call: []}\nplugins: {hook_callback_timeout: 600, enabled: []}\n", "plugins:\n  hook_callback_timeout: 0\n",
	} {
		u := settings.Undo{}
		added, err := enablePlugin(text, "", u)
		require.NoError(t, err, text)
		var config struct {
			Plugins struct {
				Enabled []string
				Timeout int `yaml:"hook_callback_timeout"`
			}
		}
		require.NoError(t, yaml.Unmarshal([]byte(added), &config))
		assert.Contains(t, config.Plugins.Enabled, "gatehouse")
		assert.True(t, config.Plugins.Timeout > hookTimeout || strings.Contains(text, "timeout: 0"), added)
		again, err := enablePlugin(added, "", u)
		require.NoError(t, err)
		assert.Equal(t, added, again)
		removed, err := removePlugin(added, u)
		require.NoError(t, err)
		assert.Equal(t, text, removed)
	}
}

func TestAKeyWithNoValueCountsAsMissing(t *testing.T) {
	for _, text := range []string{"plugins:\n", "plugins:\n  enabled: null\n"} {
		added, err := enablePlugin(text, "", settings.Undo{})
		require.NoError(t, err)
		assert.YAMLEq(t, "plugins: {hook_callback_timeout: 310, enabled: [gatehouse]}", added)
	}
}

func TestUnfitSettingsAreRefusedWithTheirLine(t *testing.T) {
	for _, text := range []string{"plugins:\n  enabled: a\n", "plugins: [a]\n", "a: 1\na: 2\n", "a: [\n"} {
		_, err := enablePlugin(text, "", settings.Undo{})
		require.ErrorContains(t, err, "line ", text)
	}
}

func TestAShellHookGivesWayToThePlugin(t *testing.T) {
	const (
		command = `"/bin/sh -c '\"$0\" \"$@\" || exit 2' /bin/gatehouse hook hermes --config /c/gatehouse/hooks/hermes.json"`
		mine    = "# Mine\nmodel: m\n"
		hooked  = mine + "plugins:\n  hook_callback_timeout: 310\nhooks:\n  pre_tool_call:\n    - {command: " + command + ", timeout: 300, fail_closed: true}\n"
	)
	u := settings.Undo{"plugins": "", "plugins.hook_callback_timeout": "", "hooks": "", "hooks.pre_tool_call": "", "approvals": ""}
	upgraded, err := enablePlugin(hooked, "", u)
	require.NoError(t, err)
	assert.YAMLEq(t, mine+"plugins: {hook_callback_timeout: 310, enabled: [gatehouse]}", upgraded)
	for _, text := range []string{hooked, upgraded} {
		removed, err := removePlugin(text, u)
		require.NoError(t, err)
		assert.Equal(t, mine, removed)
	}

	consents, err := removeConsent(`{"approvals":[{"command":"lint"},{"event":"pre_tool_call","command":`+command+`}]}`, u)
	require.NoError(t, err)
	assert.JSONEq(t, `{"approvals":[{"command":"lint"}]}`, consents)
}
