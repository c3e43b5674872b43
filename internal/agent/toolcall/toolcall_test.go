package toolcall

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/policy"
)

func show(checks []policy.Action, err error) string {
	if err != nil {
		return "error"
	}
	var lines []string
	for _, c := range checks {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(c.Type, " ", c.Access, " ", c.Tool, " ", c.Resource, " ", c.Cwd)), " "))
	}
	return strings.Join(lines, "; ")
}

func TestACP(t *testing.T) {
	for _, test := range []struct{ kind, title, input, path, want string }{
		{"execute", "ls", `{"command":"rm x"}`, "", "COMMAND_LINE shell:execute rm x"},
		{"execute", "ls", `{"command":["rm","a b"]}`, "", "COMMAND_LINE shell:execute rm 'a b'"},
		{"execute", "rm x", `{}`, "", "COMMAND_LINE shell:execute echo command not shown | sh rm x"},
		{"", "run", `{"command":"rm x"}`, "", "COMMAND_LINE shell:execute rm x; FUNCTION own.run"},
		{"edit", "", `{"path":"/a"}`, "/a", "FILE_ACCESS WRITE disk:write /a"},
		{"edit", "", `{"filePath":"/a"}`, "/b", "FILE_ACCESS WRITE disk:write /a; FILE_ACCESS WRITE disk:write /b"},
		{"edit", "", `{"path":"/a/./b"}`, "/a/b", "FILE_ACCESS WRITE disk:write /a/./b"},
		{"read", "read", `{}`, "", "FUNCTION disk:read own.read"},
		{"search", "glob", `{"pattern":"/a/b*/c"}`, "", "FILE_ACCESS READ disk:read /a"},
		{"search", "glob", `{"pattern":"/a/*/../../c"}`, "", "FUNCTION disk:read own.glob"},
		{"search", "grep", `{"pattern":"/a/b*"}`, "", "FUNCTION disk:read own.grep"},
		{"fetch", "", `{"url":"https://a.test"}`, "", "NETWORK_ACCESS READ network:get https://a.test"},
		{"other", "upload it", `{"path":"/a"}`, "", "FILE_ACCESS /a; FUNCTION own.upload"},
		{"", "", ``, "", "FUNCTION own.tool"},
		{"edit", "", `"text"`, "/a", "error"},
	} {
		call := ACPCall{Agent: "own", Kind: test.kind, Title: test.title, Input: []byte(test.input), Paths: strings.Fields(test.path)}
		assert.Equal(t, test.want, show(ACP(call)), "%+v", test)
	}
	assert.Equal(t, "FUNCTION shell:execute own.job_kill", show(ACP(ACPCall{Agent: "own", Kind: "execute", Title: "job_kill 1", InputIsWhole: true})))
}

func TestAPatchHeaderIsFoundAfterAnySpace(t *testing.T) {
	for _, space := range []string{"", " \t", "\v", "\x1c", "\u0085", "\u00a0", "\u2028"} {
		assert.Equal(t, []string{"a.txt"}, PatchPaths("*** Begin Patch\n"+space+"*** Add File: a.txt\n+a\n"), "%q", space)
	}
}
