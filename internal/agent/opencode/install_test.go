package opencode

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

func TestSettingsKeepTheirBytes(t *testing.T) {
	for _, text := range []string{
		"{}", "{ }\n", `{"$schema": "./mine.json", "model": "{env:MODEL}"}`, "\ufeff{\r\n\t\"plugin\": [\"a\", [\"b\", {}]]\r\n}\r\n",
		"// mine\n{\n  /* all */ \"permission\": \"allow\", // really\n}\n", `{"permission": null, "plugin": null}`, `{"permission": { }, "plugin": [ ]}`,
		"{\n  \"permission\": {\n    \"*\": \"ask\",\n    \"bash\": {\"git *\": \"deny\"}, // never\n  },\n}", `{"permission": {"***": "ask"}}`,
		`{"permission": {"*": "deny"}}`,
	} {
		u := settings.Undo{}
		added, err := addPlugin(text, "", u)
		require.NoError(t, err, text)
		f, err := settings.ParseJSONC(added)
		require.NoError(t, err, added)
		assert.Equal(t, `"***"`, f.Get("permission|@keys|@reverse|0").Raw, "the last rule counts")
		assert.Equal(t, "deny", f.Get("permission").Map()["***"].Str)
		assert.Equal(t, pluginEntry, f.Get("plugin|@reverse|0|@ugly").Raw)
		again, err := addPlugin(added, "", u)
		require.NoError(t, err)
		assert.Equal(t, added, again)
		removed, err := removePlugin(added, u)
		require.NoError(t, err)
		assert.Equal(t, text, removed)
	}
}

func TestSettingsFromAnotherMachineAreUnlockedToo(t *testing.T) {
	copied, err := addPlugin(`{"permission": "ask"}`, "", settings.Undo{})
	require.NoError(t, err)
	u := settings.Undo{}
	added, err := addPlugin(copied, "", u)
	require.NoError(t, err)
	removed, err := removePlugin(added, u)
	require.NoError(t, err)
	assert.JSONEq(t, `{"permission": {"*": "ask"}, "$schema": `+schema+`, "plugin": []}`, removed)
}

func TestUnfitSettingsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\" 1}": "line 2", `{"plugin": "a"}`: "must have the form []", `{"permission": []}`: "must have the form {}",
		`{"permission": {}, "permission": {}}`: "twice",
	} {
		_, err := addPlugin(text, "", settings.Undo{})
		require.ErrorContains(t, err, want, text)
	}
}

func TestThePluginWaitsAsLongAsTheTermsSay(t *testing.T) {
	assert.Contains(t, strings.ReplaceAll(plugin, "_", ""), fmt.Sprintf("const timeoutMs = %d\n", hookTimeout.Milliseconds()))
}

func TestInspect(t *testing.T) {
	for _, c := range []struct {
		file, text, variable, hookIn, want string
		managed, stops                     bool
	}{
		{},
		{file: ".config/opencode/plugins/notes.md"},
		{file: "opencode.json", text: `{"plugin": ["above-the-repository"]}`},
		{variable: managedVariable + "=/x"},
		{hookIn: "work/.opencode/opencode.json"},
		{variable: "OPENCODE_PURE=1", want: "OPENCODE_PURE", stops: true},
		{variable: managedVariable + "=/x", managed: true, want: managedVariable, stops: true},
		{hookIn: "elsewhere/opencode.json", want: "does not read", stops: true},
		{hookIn: "work/opencode.json", variable: "OPENCODE_DISABLE_PROJECT_CONFIG=True", want: "does not read", stops: true},
		{file: "work/.opencode/plugins/gatehouse.ts", text: "export {}", want: "work/.opencode/plugins/gatehouse.ts"},
		{file: ".opencode/tool/bash.js", want: "tool/bash.js"},
		{file: "work/opencode.jsonc", text: `{"plugin": [["shorten", {}],], /* ours */}`, want: ": shorten."},
		{variable: `OPENCODE_CONFIG_CONTENT={"plugin": ["https://me:secret@example.com/p.tgz?key=secret"]}`, want: ": p.tgz."},
		{file: "work/opencode.json", text: "{", want: "line 1"},
	} {
		t.Run(c.want, func(t *testing.T) {
			home := newHome(t)
			site := agent.Site{File: home + "/" + cmp.Or(c.hookIn, ".config/opencode/opencode.json"), Cwd: home + "/work/src", Managed: c.managed}
			for _, edit := range (Agent{}).Edits(site.File) {
				text, err := edit.Add("", `'/a "b"/gatehouse' hook opencode --config /c/gatehouse/hooks/opencode.json`, settings.Undo{})
				require.NoError(t, err)
				write(t, edit.Path, text)
			}
			if c.file != "" {
				write(t, home+"/"+c.file, c.text)
			}
			if name, value, ok := strings.Cut(c.variable, "="); ok {
				t.Setenv(name, value)
			}
			problems := Agent{}.Inspect(site)
			if c.want == "" {
				assert.Empty(t, problems)
				return
			}
			require.Len(t, problems, 1)
			assert.Contains(t, problems[0].Text, c.want)
			assert.Equal(t, c.stops, !problems[0].Warning)
		})
	}
}
