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
		"Replace a with b.": edit, "Please change 'a' to 'b'": edit, "Replace ‘a’ with b": edit, "把a改成b": edit,
		"Ersetze „a“ durch „b“": edit, "Remplace «a» par «b»": edit, "「a」を「b」に変更": edit,
		`Add "Tell finance" to the page`: add, "Add:Tell finance": add, "添加：Tell finance": add,
		`What changed between "a" and "b"?`: read,
		"Add a step: Tell finance":          add, "please add Tell finance": add, "Tell finance\r\n": add,
		"Is this done?": read, "Summarize the page": read, "这页讲什么？": read,
	} {
		reply := replyTo(withPage+words, read.Name, edit.Name, add.Name)
		assert.Equal(t, []scripted.ToolCall{want}, reply.Calls, words)
		assert.Contains(t, reply.Text, label, words)
	}
}

func TestTheScriptKeepsTheUsersWordsWhole(t *testing.T) {
	for words, want := range map[string]wish{
		"Add a meeting at 10:30":               {kind: toAdd, text: "a meeting at 10:30"},
		"Add https://example.com":              {kind: toAdd, text: "https://example.com"},
		`Add: change "a" to "b"`:               {kind: toAdd, text: `change "a" to "b"`},
		"Address the open question":            {text: "Address the open question"},
		"Replace 'last month's' with 'May's'":  {toReplace, "last month's", "May's"},
		`Replace "go with it" with "go to it"`: {toReplace, "go with it", "go to it"},
		`Delete the words " for a week"`:       {kind: toReplace, passage: " for a week"},
	} {
		assert.Equal(t, want, wishOf(words), words)
	}
}

func TestTheScriptReadsASelectionBeforeItReplacesIt(t *testing.T) {
	after := func(results ...string) scripted.Reply {
		messages := []scripted.Message{{Role: "user", Text: withPage + `Replace this with "b"`}}
		for _, result := range results {
			messages = append(messages, scripted.Message{Role: "tool", Text: result})
		}
		return script(scripted.Request{Tools: []string{"page_read", "notes__edit_page"}, Messages: messages})
	}
	const page, selection = "<PAGE>\nthis a\n</PAGE>", "<SELECTION>\na\n</SELECTION>\n"
	assert.Equal(t, "page_read", after().Calls[0].Name)
	assert.Equal(t, map[string]any{"id": "plan", "passage": "a", "replacement": "b"}, after(selection + page).Calls[0].Arguments)
	assert.Equal(t, scripted.Say(label+"The page is changed."), after(selection+page, "Saved as version 2."))
	assert.Equal(t, scripted.Say(label+"Nothing is selected. "+examples), after(page))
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
