package hermes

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

func TestChecks(t *testing.T) {
	for _, test := range []struct{ tool, input, want string }{
		{"terminal", `{"command":"rm x","Command":"ls"}`, "COMMAND_LINE shell:execute rm x /w"},
		{"terminal", `{"command":"ls","workdir":"/etc"}`, "COMMAND_LINE shell:execute ls /etc"},
		{"terminal", `{"command":"ls","workdir":"../x"}`, "COMMAND_LINE shell:execute ls /w/../x"},
		{"terminal", `{"command":"ls","workdir":"~/x"}`, "COMMAND_LINE shell:execute ls ~/x"},
		{"terminal", `{"command":"ls","workdir":"~other"}`, "error"},
		{"terminal", `{"command":["ls"]}`, "error"},
		{"terminal", `null`, "error"},
		{"read_file", `{"path":"a.md"}`, "FILE_ACCESS READ disk:read a.md /w"},
		{"read_file", `{"path":7}`, "error"},
		{"read_file", `{}`, "error"},
		{"read_file", `[]`, "error"},
		{"search_files", `{"pattern":"x"}`, "FILE_ACCESS READ disk:read /w /w"},
		{"search_files", `{"path":"/a,/b"}`, "FILE_ACCESS READ disk:read /a /w; FILE_ACCESS READ disk:read /a,/b /w; FILE_ACCESS READ disk:read /b /w"},
		{"search_files", `{"path":"/a /b"}`, "FILE_ACCESS READ disk:read /a /w; FILE_ACCESS READ disk:read /a /b /w; FILE_ACCESS READ disk:read /b /w"},
		{"search_files", `{"path":{}}`, "error"},
		{"write_file", `{"path":"/a"}`, "FILE_ACCESS WRITE disk:write /a /w"},
		{"patch", `{"path":"/a","patch":"*** Begin Patch\r\n***Update File: /b\r\n+*** Add File: /no\n*** Move File: /b -> /c\n"}`,
			"FILE_ACCESS WRITE disk:write /a /w; FILE_ACCESS WRITE disk:write /b /w; FILE_ACCESS WRITE disk:write /c /w"},
		{"patch", `{"mode":"patch","patch":"no header"}`, "error"},
		{"web_extract", `{"urls":["https://a.test/","b.test"]}`, "NETWORK_ACCESS READ network:get b.test; NETWORK_ACCESS READ network:get https://a.test/"},
		{"browser_navigate", `{"url":"FILE:///etc/passwd"}`, "FILE_ACCESS READ disk:read /etc/passwd /w"},
		{"browser_navigate", `{"url":"file://localhost/etc/passwd"}`, "FILE_ACCESS READ disk:read /etc/passwd /w"},
		{"browser_navigate", `{"url":" file:/w/%2eenv?a#b"}`, "FILE_ACCESS READ disk:read /w/.env /w"},
		{"browser_navigate", `{"url":"file:///w/..\\x"}`, "FILE_ACCESS READ disk:read /w/../x /w"},
		{"browser_navigate", `{"url":"file://other/x"}`, "NETWORK_ACCESS READ network:get file://other/x"},
		{"vision_analyze", `{"image_url":"file:///a%41"}`, "FILE_ACCESS READ disk:read /a%41 /w; FILE_ACCESS READ disk:read /aA /w"},
		{"vision_analyze", `{"image_url":"a.png"}`, "FILE_ACCESS READ disk:read a.png /w"},
		{"browser_click", `{}`, "FUNCTION network:post hermes.browser_click"},
		{"execute_code", `{"code":"1"}`, "FUNCTION shell:execute hermes.execute_code"},
		{"new_tool", ``, "FUNCTION hermes.new_tool"},
		{"todo_list", `{}`, ""},
		{"", `{}`, "error"},
	} {
		assert.Equal(t, test.want, show(Checks(test.tool, []byte(test.input), "/w")), "%s %s", test.tool, test.input)
	}
}
