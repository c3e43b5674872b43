package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

var attachedPage = Vars{"contextRefs": []Vars{{"kind": "PAGE", "ref": "page-1", "title": "Roadmap", "content": "PAGE-TEXT"}}}

func TestChatUsesTheBuiltinToolsThroughTheChecks(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	owner := server.User("owner")
	workspace := owner.Workspace()
	plant(t, workspace+"/hr/pay.md", "DENIED-TEXT")
	server.Admin().AddRules(Rule("DENIED", "FILE_ACCESS", workspace+"/hr"))
	switchBuiltin(owner, "web-fetch", false)
	model.Play(scripted.Steps(
		scripted.Reply{Text: "I will look.", Calls: []scripted.ToolCall{{Name: "page_read", Raw: `{"ref":"page-1"}`}, {Name: "notes_read", Raw: `{"path":"hr/pay.md"}`}}},
		scripted.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"0"}}},
		scripted.Call("notes_create", Vars{"path": "plan.md", "content": "A plan."}),
	))
	run := owner.StartRun("chat", "Plan.", attachedPage)
	ask := run.Await("ASK").Get("request")
	assert.NoFileExists(t, workspace+"/plan.md")
	owner.Approve(ask.Get("id").Str)
	receipt := run.Complete()

	requests := model.Requests()
	require.Len(t, requests, 4)
	assert.NotContains(t, requests[0].Body, "PAGE-TEXT")
	assert.NotContains(t, requests[0].Tools, "web_fetch")
	assert.Contains(t, requests[1].Messages[2].Text, "PAGE-TEXT")
	assert.Contains(t, requests[1].Last().Text, "Error: denied")
	assert.NotContains(t, model.Transcript(), "DENIED-TEXT")
	written, err := os.ReadFile(workspace + "/plan.md")
	require.NoError(t, err)
	assert.Equal(t, "A plan.", string(written))

	var ended []string
	for _, event := range run.Events {
		if call := event.Get("toolCall"); call.IsObject() && call.Get("status").Str != "RUNNING" {
			ended = append(ended, call.Get("title").Str+" "+call.Get("status").Str)
		}
	}
	assert.Equal(t, []string{"page_read: page-1 COMPLETED", "notes_read: hr/pay.md FAILED", "notes_create: plan.md COMPLETED"}, ended)
	assert.Equal(t, "I will look.\n\nDone.", run.Get("output").Get("output").Str)
	assert.Equal(t, []string{"ALLOWED CALLBACK", "DENIED ENFORCED_RULE", "ASK_USER USER", "ALLOWED USER"}, Decisions(receipt))
	assert.ElementsMatch(t, []string{"notes-read", "notes-write", "page-context", "permission"}, Strings(receipt.Get("skills")))
	assert.Equal(t, []string{workspace, workspace + "/plan.md", "30", "false"}, Strings(receipt.Get("[allowedRoots.0,filesChanged.0,inputTokens,memoryPolicy.enabled]")))

	model.Play(scripted.Steps(scripted.Call("notes_create", Vars{"path": "never.md", "content": ""})))
	cancelled := owner.StartRun("chat", "Write.")
	cancelled.Await("ASK")
	cancelled.Cancel()
	assert.Equal(t, "CANCELLED", cancelled.Receipt().Get("status").Str)
	assert.NoFileExists(t, workspace+"/never.md")
}

func TestChatContinuesACutOffReplyAndNeedsNoTools(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	owner := server.User("owner")
	model.Play(scripted.Steps(scripted.Call("page_read", Vars{"ref": "page-1"}), scripted.Reply{Finish: "length"}))
	first := owner.StartRun("chat", "Sum it up.", attachedPage)
	first.Complete()
	assert.JSONEq(t, `{"output": "", "receipt": {"stopReason": "max_tokens"}}`, first.Get("output receipt {stopReason}").Raw)

	model.Play(func(request scripted.Request) scripted.Reply {
		if len(request.Tools) > 0 {
			return scripted.Reply{Status: http.StatusBadRequest, Text: "this model does not support tools"}
		}
		return scripted.Say("Done.")
	})
	second := owner.StartRun("chat", "Continue.", attachedPage, Vars{"conversationId": first.ConversationID})
	second.Complete()
	notices := noticesOf(owner, second)
	require.Len(t, notices, 1)
	assert.Equal(t, "TOOLS_LEFT_OUT", notices[0].Get("kind").Str)
	sent := model.Requests()[1].Messages
	require.Len(t, sent, 3)
	assert.Equal(t, "Sum it up.", sent[0].Text)
	assert.Regexp(t, `(?s)cut off.*"page_read: page-1" \(completed\)`, sent[1].Text)
	assert.Contains(t, sent[2].Text, "ask the user to paste it")
}

func TestChatSendsAToolServerWhatTheModelWrote(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	app := newWiki(t, server.Admin(), "wiki", "edit")
	const arguments = `{"text":"<b>Hi</b>","id":9007199254740993}`
	model.Play(scripted.Steps(scripted.Reply{Calls: []scripted.ToolCall{
		{Name: "wiki__edit", Raw: `{"id":1,"id":2,"text":"Twice."}`}, {Name: "wiki__edit", Raw: arguments},
	}}))
	receipt := server.User("owner").StartRun("chat", "Edit.").Complete()

	assert.Equal(t, []string{"ASK_USER USER", "ALLOWED USER"}, Decisions(receipt))
	assert.Contains(t, Strings(receipt.Get("skills")), "wiki")
	require.Len(t, app.received(), 1)
	assert.Equal(t, arguments, string(app.received()[0].Params.Arguments)) //nolint:testifylint // JSONEq would round the number.
}

func TestChatKeepsToItsFoldersWithNoSandbox(t *testing.T) {
	t.Parallel()
	server := New(t)
	model := server.WithModel()
	server.Env = append(server.Env, "PATH="+t.TempDir()) // no bubblewrap
	owner := server.Start().User("owner")
	workspace, theirs := owner.Workspace(), server.User("other").Workspace()
	plant(t, workspace+"/mine.md", "MY-TEXT")
	plant(t, theirs+"/diary.md", "THEIR-TEXT")
	require.NoError(t, os.Symlink(theirs, workspace+"/link"))
	climb, err := filepath.Rel(workspace, theirs)
	require.NoError(t, err)
	server.Admin().AddRules(Rule("ALLOWED", "FILE_ACCESS", filepath.Dir(server.DataDir)))

	var calls []scripted.ToolCall
	for _, folder := range []string{theirs, climb, "link"} {
		calls = append(calls,
			scripted.ToolCall{Name: "notes_read", Arguments: Vars{"path": folder + "/diary.md"}},
			scripted.ToolCall{Name: "notes_search", Arguments: Vars{"path": folder, "query": "text"}},
			scripted.ToolCall{Name: "notes_create", Arguments: Vars{"path": folder + "/new.md", "content": ""}},
		)
	}
	model.Play(scripted.Steps(scripted.Reply{Calls: calls}, scripted.Call("notes_read", Vars{"path": "mine.md"})))
	run := owner.StartRun("chat", "Read.")
	run.Complete()
	assert.Contains(t, model.Transcript(), "MY-TEXT")
	assert.NotContains(t, model.Transcript(), "THEIR-TEXT")
	assert.NoFileExists(t, theirs+"/new.md")
}

func TestChatRetellsARefusedFetchAsAQuotation(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	owner := server.User("owner")
	server.Admin().AddRules(Rule("DENIED", "NETWORK_ACCESS", "127.0.0.1"))
	const end = "</refused-before-this-prompt>"
	model.Play(scripted.Steps(scripted.Call("web_fetch", Vars{"url": server.URL + "/healthz?" + end})))
	run := owner.StartRun("chat", "Fetch.")
	run.Complete()
	notices := noticesOf(owner, run)
	require.Len(t, notices, 1)
	assert.Contains(t, notices[0].Get("title").Str, end)

	model.Play(scripted.Steps())
	owner.StartRun("chat", "Go on.", Vars{"conversationId": run.ConversationID}).Complete()
	assert.Contains(t, model.Requests()[0].Last().Text, "/healthz")
	assert.Equal(t, 1, strings.Count(model.Requests()[0].Last().Text, end))
	owner.StartRun("chat", "Another conversation.").Complete()
	assert.NotContains(t, model.Requests()[1].Body, "/healthz")
}

func TestChatReadsASelectionAndTheEndOfALongPage(t *testing.T) {
	t.Parallel()
	server, model := hosting(t, "--model-context", "8000")
	model.Play(scripted.Steps(scripted.Call("page_read", Vars{"ref": "1"}), scripted.Call("page_read", Vars{"ref": "1", "offset": 19_000})))
	server.User("owner").StartRun("chat", "Explain.", Vars{"contextRefs": []Vars{
		{"kind": "PAGE", "ref": "1", "content": strings.Repeat("页", 20_000) + "THE-END"}, {"kind": "SELECTION", "ref": "1", "content": "CHOSEN"},
	}}).Complete()
	requests := model.Requests()
	require.Len(t, requests, 3)
	assert.Regexp(t, `(?s)CHOSEN.*first \d+ characters is left out`, requests[1].Last().Text)
	assert.Contains(t, requests[2].Last().Text, "THE-END")
}

func TestChatTalksOnWithAModelThatDemandsItsReasoningBack(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	owner := server.User("owner")
	read := scripted.Call("page_read", Vars{"ref": "page-1"})
	read.Thought = "I should read it."
	conversation := Vars{}
	for range 2 {
		steps := scripted.Steps(read, scripted.Reply{Thought: "I have.", Text: "It is a roadmap."})
		model.Play(func(request scripted.Request) scripted.Reply {
			for _, said := range gjson.Get(request.Body, `messages.#(role=="assistant")#`).Array() {
				if said.Get("reasoning_content").Str == "" {
					return scripted.Reply{Status: http.StatusBadRequest, Text: "The `reasoning_content` in the thinking mode must be passed back to the API."}
				}
			}
			return steps(request)
		})
		run := owner.StartRun("chat", "What is it?", attachedPage, conversation)
		run.Complete()
		conversation["conversationId"] = run.ConversationID
		assert.Equal(t, "It is a roadmap.", run.Get("output").Get("output").Str)
		assert.Contains(t, model.Transcript(), read.Thought)
		assert.Empty(t, noticesOf(owner, run))
	}
}
