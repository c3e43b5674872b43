package supported

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/gatehouse-agents/gatehouse/internal/agent/claudecode"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

const claudeLine = "/bin/gatehouse hook claude-code --config /c.json || exit 2"

// roundTrip adds the hook, again, and from another path, and then takes it out.
func roundTrip(t require.TestingT, c settings.Edit, text, line string) (added, removed string) {
	u := settings.Undo{}
	added, err := c.Add(text, line, u)
	require.NoError(t, err)
	require.Equal(t, 1, strings.Count(added, line), added)
	again, err := c.Add(added, line, u)
	require.NoError(t, err)
	require.Equal(t, added, again)
	moved, err := c.Add(added, "/usr"+line, u)
	require.NoError(t, err)
	require.Equal(t, 1, strings.Count(moved, line), moved)
	removed, err = c.Remove(moved, u)
	require.NoError(t, err)
	return added, removed
}

var claudeChange = claudecode.Agent{}.Edits("settings.json")[0]

func TestClaudeSettingsKeepTheirBytes(t *testing.T) {
	for _, text := range []string{
		"{}", `{"z":1.0,"a":"\u00e9"}`, "\ufeff{\r\n\t\"b\": [1,  2],\r\n\t\"a\": 1\r\n}\r\n", `  {"hooks": null}`, `{"hooks": {}}`,
		`{"hooks": {"PreToolUse": []}}`, `{"hooks": {"Stop": []}, "last": 1}`,
		"{\n    \"hooks\": {\n        \"PreToolUse\": [\n            {\"matcher\": \"Bash\", \"hooks\": [{\"command\": \"lint\"}]}\n        ]\n    }\n}\n",
	} {
		added, removed := roundTrip(t, claudeChange, text, claudeLine)
		assert.True(t, json.Valid([]byte(strings.TrimPrefix(added, "\ufeff"))), added)
		assert.Equal(t, text, removed)
		if strings.Contains(text, "\r") {
			assert.Equal(t, strings.Count(added, "\n"), strings.Count(added, "\r\n"))
		}
	}
}

func TestAnyClaudeSettingsComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		settings := map[string]any{}
		for key, value := range rapid.MapOf(rapid.String(), rapid.SliceOf(rapid.String())).Draw(t, "others") {
			settings["x"+key] = value
		}
		if rapid.Bool().Draw(t, "has hooks") {
			settings["hooks"] = rapid.MapOf(rapid.SampledFrom([]string{"Stop", "PreToolUse"}), rapid.SliceOf(rapid.MapOf(rapid.String(), rapid.String()))).Draw(t, "hooks")
		}
		text, err := json.MarshalIndent(settings, "", rapid.SampledFrom([]string{"", "  ", "\t"}).Draw(t, "indent"))
		require.NoError(t, err)
		_, removed := roundTrip(t, claudeChange, string(text), claudeLine)
		require.Equal(t, string(text), removed)
	})
}

func TestAHookWrittenByHandIsReplacedAndItsNeighbourKept(t *testing.T) {
	added, removed := roundTrip(t, claudeChange, `{"hooks":{"PreToolUse":[{"hooks":[{"command":"gatehouse hook claude-code"},{"command":"lint"}]}]}}`, claudeLine)
	assert.Equal(t, 1, strings.Count(gjson.Get(added, "hooks.PreToolUse").Raw, "hook claude-code"))
	assert.Equal(t, `[["lint"]]`, gjson.Get(removed, "hooks.PreToolUse.#.hooks.#.command").Raw)
}

func TestOtherHooksAreNotTakenForOurs(t *testing.T) {
	for _, command := range []string{"linter hook claude-code --config lint.toml", "tee -a calls.log | gatehouse hook claude-code"} {
		text := `{"hooks":{"PreToolUse":[{"hooks":[{"command":"` + command + `"}]}]}}`
		_, removed := roundTrip(t, claudeChange, text, claudeLine)
		assert.Equal(t, text, removed)
	}
	assert.True(t, settings.IsHook(`'/a & b/renamed' hook claude-code --config '/a & b/gatehouse/hooks/claude-code.json' || exit 2`))
}

func TestUnfitSettingsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1,\n}": "line 3", "[]": "JSON object", "\xff\xfe{\x00}\x00": "UTF-8", `{"hooks": []}`: "must have the form {}",
		`{"hooks": {"PreToolUse": {}}}`: "must have the form []", `{"hooks": {}, "hooks": {}}`: "twice", `{"disableAllHooks": true}`: "never run",
	} {
		_, err := claudeChange.Add(text, claudeLine, settings.Undo{})
		require.ErrorContains(t, err, want, text)
	}
}
