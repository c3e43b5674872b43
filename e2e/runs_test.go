package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/agenttest"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// hosting starts a server with the real Reasonix and a scripted model.
func hosting(t testing.TB, args ...string) (*Server, *scripted.Model) {
	server := New(t, append(args, "--reasonix-command", agenttest.Reasonix(t), "--ask-timeout", "1h")...)
	model := server.WithModel()
	return server.Start(), model
}

// holding returns a script that answers a prompt with "wait" in it only once release is closed.
func holding(release <-chan struct{}) scripted.Script {
	return func(request scripted.Request) scripted.Reply {
		if strings.Contains(request.Last().Text, "wait") {
			select {
			case <-release:
			case <-request.Done:
			}
		}
		return scripted.Say("Done.")
	}
}

func TestChatStreamsAndContinues(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	owner := server.User("owner")
	owner.Do(`mutation {preferencesUpdate(input: {chatInstructions: "Be brief."}) {chatInstructions}}`, nil)
	model.Play(scripted.Steps(scripted.Reply{Thought: "Hmm.", Text: "The word is heron."}))
	first := owner.StartRun("chat", "Pick\n a word.")
	receipt := first.Complete()

	said := map[string]string{}
	for _, event := range first.Events {
		said[event.Get("kind").Str] += event.Get("text").Str
	}
	assert.Equal(t, map[string]string{"STARTED": "", "THOUGHT": "Hmm.", "TEXT": "The word is heron.", "ENDED": ""}, said)
	assert.JSONEq(t, `{"status": "COMPLETED", "output": "The word is heron.", "receipt": {"stopReason": "end_turn"}}`, first.Get("status output receipt {stopReason}").Raw)
	assert.JSONEq(t, `[10, 3, 1, 5, null]`, receipt.Get(`[inputTokens,outputTokens,allowedRoots.#,skills.#,error]`).Raw)
	assert.False(t, receipt.Get("startedAt").Time().Before(receipt.Get("queuedAt").Time()))
	assert.Equal(t, "Bearer "+ModelKey, model.Requests()[0].Authorization)

	other := owner.StartRun("chat", "Something else.")
	other.Complete()
	model.Play(scripted.Steps())
	second := owner.StartRun("chat", "Again.", Vars{"conversationId": first.ConversationID})
	second.Complete()
	assert.Equal(t, []scripted.Message{
		{Role: "system", Text: "Be brief."}, {Role: "user", Text: "Pick\n a word."}, {Role: "assistant", Text: "The word is heron."}, {Role: "user", Text: "Again."},
	}, model.Requests()[0].Messages)

	assert.Equal(t, []string{"Pick a word.", "Something else."}, Strings(owner.Do(`{conversations {nodes {title}}}`, nil).Get("nodes.#.title")))
	listed := `query($id: ID) {runs(conversationId: $id) {nodes {id}}}`
	assert.Equal(t, []string{second.ID, first.ID}, Strings(owner.Do(listed, Vars{"id": first.ConversationID}).Get("nodes.#.id")))
	assert.Empty(t, server.Admin().Do(listed, Vars{"id": first.ConversationID}).Get("nodes").Array())

	owner.Do(`mutation($id: ID!) {conversationDelete(id: $id) {id}}`, Vars{"id": first.ConversationID})
	assert.Equal(t, []string{other.ID}, Strings(owner.Do(listed, nil).Get("nodes.#.id")))
	assert.Equal(t, first.ID, owner.Subscribe(ReceiptsOp, Vars{"after": ""}).Next().Get("runId").Str)
}

func TestEventsAndReceiptsResumeOnAnotherReplica(t *testing.T) {
	t.Parallel()
	server, _ := hosting(t)
	owner := server.User("owner")
	first, elsewhere := owner.StartRun("chat", "One."), owner.On(server.Replica().Start())
	seen := first.Complete().Get("cursor").Str

	resumed := elsewhere.Subscribe(EventsOp, Vars{"id": first.ID, "after": first.Events[0].Get("cursor").Str})
	for _, want := range first.Events[1:] {
		assert.Equal(t, want.Raw, resumed.Next().Raw)
	}
	assert.Equal(t, "complete", resumed.End())
	end := first.Events[len(first.Events)-1].Get("cursor").Str
	for after, want := range map[string]string{end: "complete", "999": "invalid_input", "x": "invalid_input"} {
		assert.Equal(t, want, elsewhere.Subscribe(EventsOp, Vars{"id": first.ID, "after": after}).End(), after)
	}

	missed := owner.StartRun("chat", "Two.")
	missed.Complete()
	receipts := elsewhere.Subscribe(ReceiptsOp, Vars{"after": seen})
	assert.Equal(t, missed.ID, receipts.Next().Get("runId").Str)
	server.User("stranger").StartRun("chat", "Not the owner's.").Complete()
	// With no listener, only the poll can tell of the next one.
	server.SQL("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'gatehouse-listener' AND datname = current_database()")
	assert.Equal(t, owner.StartRun("chat", "Three.").ID, receipts.Next().Get("runId").Str)
}

func TestRunsWaitForTheirHomeAndTheirUsersLimit(t *testing.T) {
	t.Parallel()
	server, model := hosting(t, "--max-runs-per-user", "2")
	owner, release := server.User("owner"), make(chan struct{})
	model.Play(holding(release))
	first := owner.StartRun("reasonix", "wait")
	first.Await("STARTED")
	sameHome, beside := owner.StartRun("reasonix", "Next."), owner.StartRun("chat", "wait")
	beside.Await("STARTED")
	overLimit, dropped := owner.StartRun("chat", "Later."), owner.StartRun("chat", "Never.")
	server.User("stranger").StartRun("chat", "Not held up.").Complete()
	assert.Len(t, owner.Do(`{runs(status: QUEUED) {nodes {id}}}`, nil).Get("nodes").Array(), 3)
	assert.Equal(t, "conflict", owner.Try(`mutation($id: ID!) {conversationDelete(id: $id) {id}}`, Vars{"id": first.ConversationID}).Code())

	dropped.Cancel()
	assert.JSONEq(t, `["CANCELLED", null]`, dropped.Receipt().Get("[status,startedAt]").Raw)
	close(release)
	ended := first.Complete().Get("endedAt").Time()
	assert.False(t, sameHome.Complete().Get("startedAt").Time().Before(ended))
	overLimit.Complete()
	assert.NotContains(t, model.Transcript(), "Never.")
}

func TestAWorkerHoldsNoMoreRunsThanItsLimit(t *testing.T) {
	t.Parallel()
	server, model := hosting(t, "--max-runs", "1")
	release := make(chan struct{})
	model.Play(holding(release))
	first := server.User("owner").StartRun("chat", "wait")
	first.Await("STARTED")
	second := server.User("stranger").StartRun("chat", "Next.")
	assert.Equal(t, "QUEUED", second.Get("status").Get("status").Str)
	close(release)
	assert.False(t, second.Complete().Get("startedAt").Time().Before(first.Complete().Get("endedAt").Time()))
}

func TestRunStartRefusesBadInput(t *testing.T) {
	t.Parallel()
	server, _ := hosting(t, "--max-runs", "0")
	owner := server.User("owner")
	chat := owner.StartRun("chat", "Hello.")
	ref := func(kind, ref string, more ...Vars) Vars {
		return Vars{"contextRefs": []Vars{With(Vars{"kind": kind, "ref": ref}, more...)}}
	}
	for i, c := range []struct {
		input Vars
		code  string
	}{
		{Vars{"prompt": " \n"}, "invalid_input"},
		{Vars{"prompt": "a\x00b"}, "invalid_input"},
		{Vars{"prompt": strings.Repeat("x", 256<<10+1)}, "limit_exceeded"},
		{Vars{"agentId": "nobody"}, "not_found"},
		{Vars{"profileId": "shared_lite"}, "invalid_input"},
		{Vars{"conversationId": "none"}, "not_found"},
		{Vars{"conversationId": chat.ConversationID}, "invalid_input"},
		{Vars{"projectId": addProject(server.Admin(), "stranger")}, "forbidden"},
		{Vars{"allowedRoots": []string{t.TempDir()}}, "forbidden"},
		{Vars{"allowedRoots": []string{owner.Workspace() + "/.."}}, "forbidden"},
		{Vars{"allowedRoots": []string{owner.Workspace() + "/missing"}}, "invalid_input"},
		{ref("FILE", "../other/note.md"), "forbidden"},
		{ref("FILE", "note.md", Vars{"content": "text"}), "invalid_input"},
		{ref("PAGE", ""), "invalid_input"},
	} {
		assert.Equal(t, c.code, owner.Try(StartOp, Vars{"input": With(Vars{"agentId": "reasonix", "prompt": "Go."}, c.input)}).Code(), "case %d", i)
	}
	require.Len(t, owner.Do(`{runs {nodes {id}}}`, nil).Get("nodes").Array(), 1)

	start := Vars{"input": Vars{"agentId": "chat", "prompt": "Queue."}}
	for range 19 {
		owner.Do(StartOp, start)
	}
	assert.Equal(t, "limit_exceeded", owner.Try(StartOp, start).Code())
	server.SQL("UPDATE runs SET start_by = now() WHERE id = $1", chat.ID)
	assert.Equal(t, "TIMED_OUT", chat.Receipt().Get("status").Str)
}

func TestAgentsSayWhyTheyCannotRun(t *testing.T) {
	t.Parallel()
	server, _ := hosting(t, "--hermes-command", "/nonexistent/hermes")
	owner := server.User("owner")
	agents := owner.Do(`{agents {id available unavailableReason scriptedModel}}`, nil)
	assert.Equal(t, []string{"reasonix", "chat"}, Strings(agents.Get("#(available==true)#.id")))
	assert.Contains(t, agents.Get(`#(id=="hermes").unavailableReason`).Str, "--hermes-command")

	receipt := owner.StartRun("hermes", "Hello.").Receipt()
	assert.Equal(t, "FAILED", receipt.Get("status").Str)
	assert.Contains(t, receipt.Get("error").Str, "not installed")
	assert.NotContains(t, receipt.Get("error").Str, "/nonexistent")

	profile := owner.Do(`{agentProfiles(agentId: "reasonix") {profileId}}`, nil).Get("0.profileId").Str
	skills := owner.Do(fmt.Sprintf(`{skills(profileId: %q) {name kind configurable}}`, profile), nil)
	assert.Contains(t, Strings(skills.Get(`#(kind=="REASONIX")#.name`)), "explore")
	assert.NotContains(t, Strings(skills.Get(`#(kind=="REASONIX")#.configurable`)), "true")
}

func TestRunsPageExample(t *testing.T) {
	t.Parallel()
	server, _ := hosting(t)
	assert.Regexp(t, `(?s)"text":"Done.".*"status":"COMPLETED".*event: complete`, server.RunExamples("docs/runs.md"))
}
