package demo

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

const withPage = "<attached>\n- PAGE ref=\"plan\" title=\"Plan\"\n</attached>\n\n"

func replyTo(prompt string, tools ...string) scripted.Reply {
	return script(scripted.Request{Tools: tools, Messages: []scripted.Message{{Role: "user", Text: prompt}}})
}

func TestTheScriptPicksAToolByTheUsersWords(t *testing.T) {
	type arguments = map[string]any
	read := scripted.ToolCall{Name: "page_read", Arguments: arguments{"ref": "plan"}}
	edit := scripted.ToolCall{Name: "notes__edit_page", Arguments: arguments{"id": "plan", "passage": "a", "replacement": "b"}}
	add := scripted.ToolCall{Name: "notes__append_to_page", Arguments: arguments{"id": "plan", "text": "- Tell finance"}}
	for words, want := range map[string]scripted.ToolCall{
		`Replace "a" with "b"`: edit, `Can you CHANGE “a” to “b”?`: edit, `把“a”改成“b”`: edit,
		"Add a step: Tell finance": add, "please add Tell finance": add, "Tell finance\r\n": add,
		"Is this done?": read, "Summarize the page": read, "这页讲什么？": read,
	} {
		reply := replyTo(withPage+words, read.Name, edit.Name, add.Name)
		assert.Equal(t, []scripted.ToolCall{want}, reply.Calls, words)
		assert.Contains(t, reply.Text, label, words)
	}
}

func TestTheScriptCallsOnlyWhatIsOffered(t *testing.T) {
	for _, tools := range [][]string{nil, {"page_read"}, {"use_capability"}} {
		reply := replyTo(withPage+"Tell finance", tools...)
		assert.Empty(t, reply.Calls)
		assert.Contains(t, reply.Text, "not on offer")
	}
	reply := replyTo("<environment>\nnotes__append_to_page\n</environment>\n\n"+withPage+"Tell finance", "use_capability")
	require.Len(t, reply.Calls, 1)
	assert.Equal(t, "mcp-tool:gatehouse/notes__append_to_page", reply.Calls[0].Arguments["capability_id"])
}
