package policyfile_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

func read(t *testing.T, path string) string {
	raw, err := os.ReadFile(path)
	require.NoError(t, err)
	text, err := policyfile.Text(raw)
	require.NoError(t, err)
	return text
}

func TestEverySpellingGivesTheSameRules(t *testing.T) {
	paths, err := filepath.Glob("testdata/same/*")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		file, err := policyfile.Parse(read(t, path))
		require.NoError(t, err, path)
		assert.Equal(t, []models.RuleSpec{
			{PermissionType: policy.FileAccess, ResourcePrefix: `C:\Windows`, Result: policy.Denied, Enforced: true},
			{PermissionType: policy.NetworkAccess, ResourcePrefix: "example.com/a", Result: policy.AskUser, Enforced: true, IncludeCurators: true, UserID: "007", Description: "Café 🔑"},
		}, file.Rules, path)
	}
}

func TestProblemsNameTheirLine(t *testing.T) {
	const rule = "rules:\n  - permissionType: FUNCTION\n    resourcePrefix: f\n    result: DENIED\n"
	const callback = "callbacks:\n  - name: n\n    result: DENIED\n    condition: "
	for document, message := range map[string]string{
		"":                                     "empty",
		"# only\r\n# comments\r\n":             "empty",
		"---\n":                                "empty",
		"null":                                 "line 1: expected a policy",
		"{}":                                   "no rules, callbacks, programs or defaultCallback",
		"version: 1":                           "no rules, callbacks, programs or defaultCallback",
		"rules:\n# - gone":                     "line 1: rules has no value",
		`{"rules": null}`:                      "line 1: rules has no value",
		"rules: {}":                            "line 1: expected a list",
		"- rules: []":                          "line 1: expected a policy",
		"fancy: 1\nVersion: 2":                 "line 2: the file has format version 2",
		"version: one\nrules: []":              "line 1: the version must be 1",
		"\nrulez: []":                          `line 2: unknown key "rulez"`,
		rule + "Rules: []":                     "line 5: rules is already given on line 1",
		rule + "    RESULT: ALLOWED":           "line 5: result is already given on line 4",
		rule + "    enforce: false":            `line 5: unknown key "enforce"`,
		rule + "    enforced: maybe":           "line 5: \"maybe\" is not true or false",
		rule + "    userId: ''":                "line 5: the value must be one line",
		rule + "    userId:":                   "line 5: userId has no value",
		rule + "    expiresAt: 2030-01-02":     "line 5: \"2030-01-02\" is not a time with its zone",
		rule + "    access: READ":              "only a FILE_ACCESS, NETWORK_ACCESS or DATA_ACCESS rule",
		rule + "  - result: DENIED":            "line 5: a rule needs a value for permissionType",
		rule + "  -":                           "line 5: expected a rule",
		rule + "---\n" + rule:                  "line 6: a second document",
		rule + "  - resourcePrefix: *":         "line 5: put a value that starts with * in quotes",
		rule + "\tenforced: no":                "line 5: a tab indents",
		rule + "    expiresAt:":                "line 5: expiresAt has no value",
		"```yaml\n" + rule + "```":             "line 1: a Markdown code fence",
		"version:\u00a01\n" + rule:             "line 1: a no-break space",
		"{\n// a note\n\"rules\": [{]}":        "line 2: invalid character '/'",
		rule + "defaultCallback: 'denied: []'": "line 5: in the default callback's own text",
		rule + "defaultCallback: {}":           "line 5: write the lists as text",
		callback + "user.name == 'x'":          "line 4: the condition is not valid at line 1, column 1",
		callback + "! caller.curator":          "line 4: YAML drops a leading !",
		callback + "!caller.curator":           "line 4: YAML drops a leading !",

		strings.Replace(rule, "DENIED", "Denyed", 1):                             `line 4: unknown value "Denyed"`,
		strings.Replace(rule, ": f", ": ' '", 1):                                 "line 3: the prefix is empty",
		"{\r\n\t\"rules\": [],\r\n\t\"rules\": []\r\n}":                          "line 3: rules is already given on line 2",
		"{\"rules\": [\n{\"result\":\n\"Allow\"}]}":                              `line 3: unknown value "Allow"`,
		`{"rules": [{"permissionType": "Function", "resourcePrefix": "f", "resu`: "not valid YAML or JSON",
		strings.Repeat("[", 100_000):                                             "not valid YAML or JSON",
	} {
		_, err := policyfile.Parse(document)
		assert.Equal(t, fault.InvalidInput, fault.CodeOf(err), "%.80q", document)
		assert.ErrorContains(t, err, message, "%.80q", document)
	}
}

func TestLeftOutSectionsStay(t *testing.T) {
	saved := policyfile.Policy{Rules: make([]models.RuleSpec, 1), Callbacks: make([]models.CallbackSpec, 1), DefaultCallback: new("{}")}
	for document, wanted := range map[string]policyfile.Policy{
		"rules: []":                {Callbacks: saved.Callbacks, DefaultCallback: saved.DefaultCallback},
		"callbacks: []":            {Rules: saved.Rules, DefaultCallback: saved.DefaultCallback},
		"defaultCallback: Shipped": {Rules: saved.Rules, Callbacks: saved.Callbacks},
	} {
		file, err := policyfile.Parse(document)
		require.NoError(t, err)
		assert.Equal(t, wanted, file.Over(saved), document)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		pieces := strings.Split("\n|\r|\t| |  |#|: |- |!|*|&|'|\"|\\|null|~|no|007|<<|=|---|é|🔑|\u0085|\u2028|\ufeff|\x7f|\x1b|2030-01-01|x", "|")
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5).Draw(t, "pieces"), "")
	})
	require.NoError(t, errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")))
	rapid.Check(t, func(t *rapid.T) {
		written := policyfile.Policy{
			Callbacks:       []models.CallbackSpec{{Name: "no", Condition: "! caller.curator\n", Result: policy.AskUser}},
			DefaultCallback: new(seeds.DefaultCallbackDocument()),
		}
		for _, description := range rapid.SliceOfN(text, 20, 20).Draw(t, "descriptions") {
			written.Rules = append(written.Rules, models.RuleSpec{
				PermissionType: policy.FileAccess, ResourcePrefix: "*", Result: policy.Denied, Access: policy.Write, Description: description,
				UserID: "null", ExpiresAt: new(time.Date(2030, 1, 2, 3, 4, 5, 6000, time.UTC)),
			})
		}
		document, err := written.Write(rapid.SampledFrom([]policyfile.Format{policyfile.YAML, policyfile.JSON}).Draw(t, "format"))
		require.NoError(t, err)
		file, err := policyfile.Parse(document)
		require.NoError(t, err)
		require.Equal(t, written, file.Policy)
	})
}

func misses(t *testing.T, document, cases string) []string {
	file, err := policyfile.Parse(document)
	require.NoError(t, err)
	parsed, err := policyfile.ParseCases(cases, time.Now())
	require.NoError(t, err)
	missed, err := file.Test(parsed)
	require.NoError(t, err)
	return missed
}

func TestCases(t *testing.T) {
	const line = `{"permissionType": "CommandLine", "resource": "make", "expect": "Allowed"}`
	const miss = `"make": expected ALLOWED, got DENIED by DEFAULT_DENY: nothing allows it`
	assert.Equal(t, []string{"line 1: " + miss}, misses(t, "rules: []", line))
	assert.Equal(t, []string{"line 1: " + miss, "line 3: " + miss}, misses(t, "rules: []", line+"\r\n\r\n"+line+"\r\n"))
	assert.Len(t, misses(t, "rules: []", "- {permissionType: FUNCTION, resource: f, expect: DENIED, decidedBy: ACL}"), 1)
	assert.Empty(t, misses(t, `callbacks: [{name: n, result: ALLOWED, condition: 'project.name == "site"'}]`,
		"- {permissionType: FUNCTION, resource: f, expect: ALLOWED, projectName: site}\n- {permissionType: FUNCTION, resource: f, expect: DENIED}"))

	for cases, message := range map[string]string{
		"cases: []": "no cases",
		"- {permissionType: FUNCTION, resource: f}":                  "line 1: a case needs a value for expect",
		"- {permissionType: FUNCTION, resource: '', expect: DENIED}": "line 1: the resource is empty",
	} {
		_, err := policyfile.ParseCases(cases, time.Now())
		assert.ErrorContains(t, err, message)
	}
}

func TestCallbacksOfTheManual(t *testing.T) {
	examples := regexp.MustCompile("(?s)```yaml\n(callbacks:.*?)```").FindAllStringSubmatch(read(t, "../../docs/policy.md"), -1)
	require.Len(t, examples, 2)
	assert.Empty(t, misses(t, examples[0][1], read(t, "testdata/business-hours.yaml")))

	const rules = `rules:
  - {permissionType: COMMAND_LINE, resourcePrefix: view, result: ALLOWED, includeCurators: true}
  - {permissionType: FILE_ACCESS, resourcePrefix: /srv, result: ALLOWED}
`
	assert.Empty(t, misses(t, examples[1][1]+rules, read(t, "testdata/sensitive.yaml")))
}

func TestAPrefixThatOnlyLooksRightIsRefused(t *testing.T) {
	for _, prefix := range []string{`"C:\temp"`, `"C:\Program Files"`, "git\u00a0push", "git push\u200b", "“git push”"} {
		_, err := policyfile.Parse("rules:\n- permissionType: COMMAND_LINE\n  result: DENIED\n  resourcePrefix: " + prefix)
		require.ErrorContains(t, err, "line 4: the prefix", prefix)
		require.ErrorContains(t, err, "would not match", prefix)
	}
}
