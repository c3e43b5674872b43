package hermes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
		{"tool_search", `{"query":"x"}`, ""},
		{"tool_describe", `{"name":"x"}`, ""},
		{"delegate_task", `{"goal":"x"}`, ""},
		{"tool_call", `{"name":"not_unwrapped"}`, "FUNCTION hermes.tool_call"},
		{"mcp__docs__find__all", `{}`, "FUNCTION mcp.docs.find__all"},
		{"process", `{"action":"log","session_id":"p"}`, ""},
		{"process", `{"action":"submit","data":"rm x\n"}`, "FUNCTION shell:execute hermes.process; COMMAND_LINE shell:execute rm x /w"},
		{"process", `{"action":"write","data":"\u0003"}`, "FUNCTION shell:execute hermes.process"},
		{"process", `{"action":"write","data":["rm x"]}`, "error"},
		{"process_manage", `{"action":"new"}`, "FUNCTION shell:execute hermes.process_manage"},
		{"search_files", `{"pattern":"--pre=sh"}`, "error"},
		{"search_files", `{"pattern":"-old.*","target":"files"}`, "FILE_ACCESS READ disk:read /w /w"},
		{"search_files", `{"pattern":"x","path":"-f/a"}`, "error"},
		{"read_file", `{"path":"-f/a"}`, "error"},
		{"patch", `{"patch":"*** Update File: a\n***\u001cUpdate File: /b"}`, "error"},
		{"patch", `{"patch":"*** Add File: a\r/b"}`, "error"},
		{"patch", `{"patch":"*** Move File: a->b -> /c"}`, "error"},
		{"patch", `{"patch":"*** Move File: a -> -t/c"}`, "error"},
		{"web_extract", `{"urls":" [\"https://a.test/\"]"}`, "NETWORK_ACCESS READ network:get https://a.test/"},
		{"web_extract", `{"urls":[{"url":"a.test","href":"b.test"}]}`, "NETWORK_ACCESS READ network:get a.test; NETWORK_ACCESS READ network:get b.test"},
		{"web_extract", `{"urls":"[NaN, \"a.test\"]"}`, "error"},
		{"web_extract", `{"urls":[7]}`, "error"},
		{"web_extract", `{"urls":[" "]}`, "error"},
		{"vision_analyze", `{"image_url":" /a.png\n"}`, "FILE_ACCESS READ disk:read /a.png /w"},
		{"vision_analyze", `{"image_url":"[1].png"}`, "FILE_ACCESS READ disk:read [1].png /w"},
		{"vision_analyze", `{"image_url":"data:image/png;base64,AA"}`, "FUNCTION hermes.vision_analyze"},
		{"image_generate", `{"prompt":"x"}`, "FUNCTION hermes.image_generate"},
		{"video_generate", `{"image_url":"/a.png","reference_image_urls":["https://a.test/b"]}`,
			"FUNCTION hermes.video_generate; FILE_ACCESS READ disk:read /a.png /w; NETWORK_ACCESS READ network:get https://a.test/b"},
		{"yb_send_dm", `{"media_files":[{"path":"/a"}]}`, "FUNCTION hermes.yb_send_dm; FILE_ACCESS READ disk:read /a /w"},
		{"text_to_speech", `{"output_path":"~/a.mp3"}`, "FUNCTION hermes.text_to_speech; FILE_ACCESS WRITE disk:write ~/a.mp3 /w"},
		{"", `{}`, "error"},
	} {
		assert.Equal(t, test.want, show(Checks(test.tool, []byte(test.input), "/w")), "%s %s", test.tool, test.input)
	}
}

func TestThePluginSaysWhereACallIsMadeAndWhatItIsCalled(t *testing.T) {
	const read = `"tool_name":"read_file","tool_input":{"path":"a"},"cwd":"/w"`
	for fields, want := range map[string]string{
		read + `,"folders":["/x"],"mcp":null`: "FILE_ACCESS READ disk:read a /x",
		read + `,"folders":["/x","/y"]`:       "FILE_ACCESS READ disk:read a /x; FILE_ACCESS READ disk:read a /y",
		read + `,"folders":[]`:                "error",
		read + `,"folders":"/x"`:              "error",
		`"tool_name":"mcp__my_docs__get_page","folders":[],"mcp":{"server":"my-docs","tool":"get-page"}`: "FUNCTION mcp.my-docs.get-page",
	} {
		call, err := Agent{}.Parse([]byte("{" + fields + "}"))
		require.NoError(t, err)
		assert.Equal(t, want, show(Agent{}.Actions(call)), fields)
	}
}
