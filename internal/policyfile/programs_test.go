package policyfile_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
)

func TestTheManualsProgramIsJudgedByItsEffects(t *testing.T) {
	example := regexp.MustCompile("(?s)```yaml\n(programs:.*?)```").FindStringSubmatch(read(t, "../../docs/programs.md"))[1]
	const rules = "rules: [{permissionType: DATA_ACCESS, resourcePrefix: shop, access: READ, result: ALLOWED, includeCurators: true}]\n"
	const cases = `
- {permissionType: COMMAND_LINE, curator: true, resource: shopctl orders --site eu, expect: ALLOWED}
- {permissionType: COMMAND_LINE, curator: true, resource: shopctl orders -o /etc/a.csv, expect: ASK_USER}
- {permissionType: COMMAND_LINE, curator: true, resource: shopctl refund 17, expect: ASK_USER}`
	assert.Empty(t, misses(t, rules+example, cases))
	assert.Len(t, misses(t, rules, cases), 1)
}

func TestProgramsReadBackInEitherFormat(t *testing.T) {
	file, err := policyfile.Parse(`programs:
  define:
    quiet: &quiet [-q, "--quiet"] # shared
    plain: &plain {ordered: True, flags: {switch: *quiet}}
  zeta z:
    <<: *plain
    operands: text...
    steeredBy: "!ZETA_* null"
    when: [{atLeast: 2, does: loses}, {first: "null", does: secrets}, {first: 007, also: publishes}, {word: " a\nb", does: unknown}]
    examples: {zeta -q a: nothing, z a b: loses, zeta null: secrets, zeta 007: publishes}
  alpha:
    commands:
      1:
      "no": {ordered: yes}
`)
	require.NoError(t, err)
	assert.NotContains(t, file.Programs, "*quiet")
	for _, format := range []policyfile.Format{policyfile.YAML, policyfile.JSON} {
		document, err := file.Write(format)
		require.NoError(t, err)
		again, err := policyfile.Parse(document)
		require.NoError(t, err, document)
		assert.Equal(t, file.Programs, again.Programs, format)
	}
}

func TestProgramsStayUnlessTheFileHasThem(t *testing.T) {
	saved := policyfile.Policy{Programs: "old: null\n"}
	for document, wanted := range map[string]string{"rules: []": saved.Programs, "programs: {}": "", "Programs: {new: }": "new: null\n"} {
		file, err := policyfile.Parse(document)
		require.NoError(t, err)
		assert.Equal(t, wanted, file.Over(saved).Programs, document)
	}
}

func TestProblemsInProgramsNameTheirLine(t *testing.T) {
	const start = "rules: []\nprograms:\n  # ours\n\n  shopctl shop:\n    flags: {switch: -v}\n    commands:\n      orders:\n        ordered: true\n" // 9 lines
	for document, message := range map[string]string{
		start + "        operand: text":                           `line 10: in programs: unknown key "operand"`,
		start + "        operands: txet...":                       `line 10: in programs: shopctl orders: unknown role "txet"`,
		start + "        does: burns":                             `line 10: in programs: shopctl orders: "burns" is not an effect`,
		start + "        does: {a: b}":                            "line 10: in programs: write text",
		start + "        when: [{first: '('}]":                    "line 10: in programs: error parsing regexp",
		start + "        when: [{atLeast: many}]":                 "line 10: in programs: cannot read `many` here",
		start + "        ordered: false":                          `line 10: in programs: mapping key "ordered" already defined at line 9`,
		start + "    preset: codng":                               `line 10: in programs: shopctl: unknown preset "codng"`,
		start + "    steeredBy: !SHOP":                            "line 10: YAML drops a leading !",
		start + "    examples:\n\n      shopctl orders: loses":    `line 12: in programs: shop: the example "shopctl orders" gives "nothing", not "loses"`,
		start + "  git: {}":                                       "line 10: in programs: git is already described",
		start + "  ~: {}":                                         "line 10: a key must be text",
		"{\"programs\": {\n\"a\": {\n\n\"operands\": \"txet\"}}}": `line 4: in programs: a: unknown role "txet"`,
		"programs:":     "line 1: programs has no value; write {}",
		"programs: [a]": "line 1: expected each program's name",
		"programs: &all {a: {commands: *all}, b: {commands: *all}}":     "line 1: the programs are too large",
		"programs: {a: {groups: " + strings.Repeat("x", 300_000) + "}}": "line 1: in programs: the description of programs is",
	} {
		_, err := policyfile.Parse(document)
		assert.Equal(t, fault.InvalidInput, fault.CodeOf(err), "%.200q", document)
		assert.ErrorContains(t, err, message, "%.200q", document)
	}
}
