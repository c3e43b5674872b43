package gemini

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInspectNamesWhatStopsOrWeakensTheHook(t *testing.T) {
	const (
		user, project = ".gemini/settings.json", "p/.gemini/settings.json"
		trust         = ".gemini/trustedFolders.json"
		enablement    = ".gemini/extensions/extension-enablement.json"
		off           = `{"hooksConfig": {"enabled": false}} // for now`
		disabled      = `{"gatehouse": {"overrides": ["!HOME/*"]}}`
		untrusted     = `{"HOME": "TRUST_FOLDER", "HOME/p": "DO_NOT_TRUST"}`
		other         = `{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "lint"}]}]}}`
	)
	type files = map[string]string
	for name, c := range map[string]struct {
		files          files
		variable, want string
		managed        bool
	}{
		"nothing":               {files: files{user: `{"hooks": {"BeforeTool": [` + groupOf(command) + `]}}`}},
		"off for the user":      {files: files{user: off}, want: "off: hooksConfig.enabled"},
		"off in the project":    {files: files{project: off}, want: "off: hooksConfig.enabled"},
		"on again there":        {files: files{user: off, project: `{"hooksConfig": {"enabled": true}}`}},
		"untrusted settings":    {files: files{project: off, trust: untrusted}},
		"trusted by a variable": {files: files{project: off, trust: untrusted}, variable: "GEMINI_CLI_TRUST_WORKSPACE=true", want: "off: hooksConfig.enabled"},
		"disabled by name":      {files: files{project: `{"hooksConfig": {"disabled": ["${NO_SUCH_NAME:-gatehouse}"]}}`}, want: "off: hooksConfig.disabled"},
		"a hasty copy":          {files: files{project: `{"hooks": {"BeforeTool": [` + strings.Replace(groupOf(command), fmt.Sprint(longestWait), "1", 1) + `]}}`}, want: "off: .* timeout"},
		"broken settings":       {files: files{project: "{"}, want: "off: Settings cannot be read"},
		"no extension":          {files: files{enablement: disabled}, want: "warning: .* disables"},
		"enabled again":         {files: files{enablement: `{"gatehouse": {"overrides": ["!HOME/*", "HOME/p/*"]}}`}},
		"neither copy":          {files: files{enablement: disabled, trust: untrusted}, want: "off: .* not trusted"},
		"hooks discarded":       {files: files{enablement: disabled, project: `{"hooks": null}`}, want: "off: .* discards"},
		"extensions limited":    {files: files{user: `{"security": {"allowedExtensions": ["a"]}}`}, variable: "GEMINI_RESTRICTED_MODE=true", want: "off: security.allowedExtensions"},
		"container":             {files: files{user: `{"tools": {"sandbox": {"enabled": true, "command": "podman"}}}`}, want: "off: tools.sandbox"},
		"container overruled":   {files: files{user: `{"tools": {"sandbox": "docker"}}`}, variable: "GEMINI_SANDBOX=0"},
		"container in .env":     {files: files{".env": "A=1\r\nexport GEMINI_SANDBOX='docker'\r\n"}, want: "off: GEMINI_SANDBOX in"},
		"no bash":               {variable: "PATH=/nowhere", want: "off: There is no bash"},
		"plans outside":         {files: files{project: `{"general": {"plan": {"enabled": false, "directory": ".."}}}`}, want: "off: general.plan.directory"},
		"plans inside":          {files: files{project: `{"general": {"plan": {"directory": "plans"}}}`}, want: "warning: If general.plan.directory"},
		"another hook":          {files: files{project: other}, want: "warning: Another"},
		"an extension's hook":   {files: files{".gemini/extensions/a/hooks/hooks.json": other}, want: "warning: Another"},
		"other machine file":    {managed: true, want: "off: " + systemVariable},
	} {
		t.Run(name, func(t *testing.T) {
			site := newSite(t, c.files)
			if site.Managed = c.managed; c.variable != "" {
				name, value, _ := strings.Cut(c.variable, "=")
				t.Setenv(name, value)
			}
			problems := Agent{}.Inspect(site)
			if c.want == "" {
				assert.Empty(t, problems)
				return
			}
			require.Len(t, problems, 1)
			assert.Regexp(t, "^"+c.want, map[bool]string{false: "off: ", true: "warning: "}[problems[0].Warning]+problems[0].Text)
			assert.NotEmpty(t, problems[0].Remedy)
		})
	}
}

func TestMachineSettingsThatOthersCanChangeDoNotCount(t *testing.T) {
	site := newSite(t, map[string]string{"system/settings.json": `{"hooksConfig": {"enabled": true}}`, ".gemini/settings.json": `{"hooksConfig": {"enabled": false}}`})
	require.NoError(t, os.Chmod(os.Getenv(systemVariable), 0o666))
	assert.Len(t, Agent{}.Inspect(site), 1)
}
