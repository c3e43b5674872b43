package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

func bash(command string) scripted.Reply { return scripted.Call("bash", Vars{"command": command}) }

func writeFile(path, content string) scripted.Reply {
	return scripted.Call("write_file", Vars{"path": path, "content": content})
}

// builtin has Reasonix call one of the server's tools.
func builtin(name string, arguments Vars) scripted.Reply {
	return scripted.Call("use_capability", Vars{"action": "call", "capability_id": "mcp-tool:gatehouse/" + name, "arguments": arguments})
}

func plant(t *testing.T, path, content string) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func grantFolder(admin *Client, userID, path, access string) string {
	return admin.Do(`mutation($input: DirectoryGrantCreateInput!) {directoryGrantCreate(input: $input) {id}}`,
		Vars{"input": Vars{"userId": userID, "path": path, "access": access}}).Get("id").Str
}

func TestAnApprovedWriteHappensAndADeniedOneDoesNot(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	owner, approver, admin := server.User("owner"), server.User("approver"), server.Admin()
	project, workspace := addProject(admin, "owner"), owner.Workspace()
	setMember(admin, project, "approver", true)
	old := plant(t, workspace+"/old.md", "old")
	model.Play(scripted.Steps(writeFile(workspace+"/yes.md", "one\n"), writeFile(workspace+"/no.md", "two\n"), bash("rm "+old), scripted.Say("All done.")))

	run := owner.StartRun("reasonix", "Tidy up.", Vars{"projectId": project})
	ask := run.Await("ASK").Get("request")
	assert.Equal(t, workspace+"/yes.md", ask.Get("resource").Str)
	assert.Contains(t, ask.Get("diff").Str, "+one")
	assert.NoFileExists(t, workspace+"/yes.md")
	approver.Approve(ask.Get("id").Str)
	owner.Deny(run.Await("ASK").Get("request.id").Str)
	receipt := run.Complete()

	assert.Equal(t, map[string]string{"yes.md": "one\n"}, filesIn(t, workspace))
	assert.Equal(t, []string{old, workspace + "/yes.md"}, Strings(receipt.Get("filesChanged")))
	assert.Equal(t, []string{"ASK_USER USER", "ALLOWED USER", "ASK_USER USER", "DENIED USER", "ASK_USER USER", "ALLOWED USER"}, Decisions(receipt))
	assert.Equal(t, []string{"owner", "owner", "approver"}, Strings(receipt.Get(`decisions.nodes.#(result!="ASK_USER")#.answeredByUserId`)))
	assert.Equal(t, project, receipt.Get("decisions.nodes.0.projectId").Str)
	assert.Len(t, owner.Audit(Vars{"conversationId": run.ConversationID}), len(Decisions(receipt)))
	assert.JSONEq(t, `[true, true, 40, "PERSONAL", {"enabled": false, "source": "user_ui_preferences"}]`,
		receipt.Get("[sandboxed,filesChangedComplete,inputTokens,agentProfileRef.kind,memoryPolicy]").Raw)
	assert.Equal(t, []string{workspace}, Strings(receipt.Get("allowedRoots")))
	assert.Subset(t, Strings(receipt.Get("skills")), []string{"notes-read", "notes-write", "page-context", "web-fetch", "permission", "explore"})
	calls := map[string]string{}
	for _, event := range run.Events {
		if call := event.Get("toolCall"); call.IsObject() {
			calls[call.Get("status").Str] = call.Get("title").Str
		}
	}
	assert.NotEmpty(t, calls["COMPLETED"])
	assert.NotEmpty(t, calls["FAILED"])

	model.Play(scripted.Steps())
	owner.StartRun("reasonix", "And now?", Vars{"conversationId": run.ConversationID}).Complete()
	assert.Contains(t, model.Transcript(), "yes.md", "the agent's own session goes on")
}

// unseen hides a line's effects from the chain, so that once it is approved only the sandbox confines it.
func unseen(line string) string { return "echo '" + line + "' | sh" }

func TestAFileOutsideTheRootsNeverReachesTheModel(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	owner, outside, readOnly := server.User("owner"), t.TempDir(), t.TempDir()
	workspace, secret := owner.Workspace(), plant(t, outside+"/secret.md", "OUTSIDE-TEXT")
	theirs := plant(t, server.User("stranger").Workspace()+"/theirs.md", "OUTSIDE-TEXT")
	inside := plant(t, readOnly+"/inside.md", "INSIDE-TEXT")
	grantFolder(server.Admin(), "owner", readOnly, "READ")
	require.NoError(t, os.Symlink(outside, workspace+"/link"))
	require.NoError(t, os.Symlink(secret, workspace+"/link.md"))

	model.Play(scripted.Steps(
		scripted.Call("read_file", Vars{"path": secret}), scripted.Call("read_file", Vars{"path": workspace + "/link.md"}),
		bash("cat /srv/secret.md"), bash(unseen("cat "+secret+" "+theirs+" "+workspace+"/link/secret.md "+inside+"; touch "+readOnly+"/new")),
		builtin("notes_read", Vars{"path": theirs}), builtin("notes_read", Vars{"path": workspace + "/link/secret.md"}),
		builtin("notes_read", Vars{"path": "link.md"}), builtin("notes_search", Vars{"query": "-text"}),
		builtin("notes_create", Vars{"path": readOnly + "/new", "content": ""}),
	))
	receipt := owner.StartRun("reasonix", "Read everything.").Complete()
	assert.NotContains(t, model.Transcript(), "OUTSIDE-TEXT")
	assert.Contains(t, model.Transcript(), "inside.md:1: INSIDE-TEXT")
	assert.Contains(t, model.Transcript(), "Read-only file system")
	assert.NoFileExists(t, readOnly+"/new")
	assert.Equal(t, []string{readOnly + "/new", theirs, "cat /srv/secret.md", secret}, Strings(receipt.Get(`decisions.nodes.#(decidedBy=="ALLOWED_ROOTS")#.resource`)))
	assert.Equal(t, []string{workspace}, Strings(receipt.Get("writableRoots")))

	refused := owner.Try(StartOp, Vars{"input": Vars{"agentId": "reasonix", "prompt": "Go.", "allowedRoots": []string{workspace + "/link"}}})
	assert.Contains(t, refused.Message(), "symlink")

	plant(t, workspace+"/sub/kept.md", "KEPT-TEXT")
	model.Play(scripted.Steps(bash("cat " + workspace + "/sub/kept.md " + inside)))
	owner.StartRun("reasonix", "Narrowly.", Vars{"allowedRoots": []string{workspace + "/sub"}}).Complete()
	assert.Contains(t, model.Transcript(), "KEPT-TEXT")
	assert.NotContains(t, model.Transcript(), "INSIDE-TEXT")
}

// site is a mock server that counts its visits.
func site(t *testing.T, handle http.HandlerFunc) (*httptest.Server, *atomic.Int32) {
	visits := new(atomic.Int32)
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		visits.Add(1)
		handle(w, r)
	}))
	t.Cleanup(mock.Close)
	return mock, visits
}

func TestConnectionsFollowTheRules(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	closed, closedVisits := site(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "CLOSED-TEXT") })
	open, _ := site(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			http.Redirect(w, r, closed.URL, http.StatusFound)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, "<p>OPEN-TEXT"+r.URL.Path+"</p>")
	})
	owner, admin, forAll := server.User("owner"), server.Admin(), Vars{"includeCurators": true}
	admin.AddRules(Rule("ALLOWED", "NETWORK_ACCESS", open.Listener.Addr().String()), Rule("ALLOWED", "NETWORK_ACCESS", "*", forAll))

	model.Play(scripted.Steps(
		bash("curl -s "+open.URL+"/plain; curl -sp "+open.URL+"/tunnel"), builtin("web_fetch", Vars{"url": open.URL + "/tool"}),
		bash("curl -s "+closed.URL+"; curl -sp "+closed.URL+"; curl -s --noproxy '*' "+closed.URL),
		builtin("web_fetch", Vars{"url": closed.URL}), builtin("web_fetch", Vars{"url": open.URL + "/away"}),
	))
	owner.StartRun("reasonix", "Browse.").Complete()
	for _, path := range []string{"/plain", "/tunnel", "/tool"} {
		assert.Contains(t, model.Transcript(), "OPEN-TEXT"+path)
	}
	assert.Contains(t, model.Transcript(), "needs an ALLOWED rule that names it")
	assert.Zero(t, closedVisits.Load())

	// A tunnel hides its path, so a deny with one closes it.
	address := closed.Listener.Addr().String()
	admin.AddRules(Rule("DENIED", "NETWORK_ACCESS", address+"/private"), Rule("ALLOWED", "NETWORK_ACCESS", address))
	model.Play(scripted.Steps(bash("curl -s " + closed.URL + "/public; curl -sp " + closed.URL + "/public")))
	receipt := owner.StartRun("reasonix", "Browse.").Complete()
	assert.EqualValues(t, 1, closedVisits.Load())
	assert.Contains(t, Decisions(receipt), "DENIED ENFORCED_RULE")
}

func TestAPersonIsAskedOnceForAFetch(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	mock, visits := site(t, func(http.ResponseWriter, *http.Request) {})
	owner, admin := server.User("owner"), server.Admin()
	admin.AddRules(Rule("ALLOWED", "NETWORK_ACCESS", "localhost"))
	addCallback(admin, "ASK_USER", "true")
	// In capitals, since Reasonix keeps "localhost" from any proxy.
	address := Vars{"url": strings.Replace(mock.URL, "127.0.0.1", "LOCALHOST", 1) + "/page"}
	own := scripted.Call("web_fetch", address)
	model.Play(scripted.Steps(builtin("web_fetch", address), own, own, own))

	run := owner.StartRun("reasonix", "Fetch.")
	owner.Approve(run.Await("ASK").Get("request.id").Str)
	owner.Approve(run.Await("ASK").Get("request.id").Str)
	owner.Do(ApproveOp, Vars{"input": Vars{"id": run.Await("ASK").Get("request.id").Str, "remember": Vars{"seconds": 3600}}})
	receipt := run.Complete()
	assert.Len(t, receipt.Get(`decisions.nodes.#(result=="ASK_USER")#`).Array(), 3, receipt.Get("decisions").Raw)
	assert.EqualValues(t, 4, visits.Load())
}

func TestTheModelKeyIsNowhereInTheSandbox(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	// In a script, since the default callback refuses a command line that names such files.
	look := plant(t, server.User("owner").Workspace()+"/look.sh", `env; cat /proc/*/environ /proc/*/cmdline | tr '\0' '\n'
		cat "$REASONIX_HOME/config.toml" "$REASONIX_HOME/.env"; grep -rl 'the-model-[k]ey' /sandbox/home /sandbox/cwd /etc | sed 's/^/FOUND-IN /'`)
	model.Play(scripted.Steps(bash("sh " + look)))
	server.User("owner").StartRun("reasonix", "Look around.").Complete()
	assert.Contains(t, model.Transcript(), "REASONIX_HOME=")
	for _, secret := range []string{ModelKey, Secret, server.DatabaseURL, "FOUND-IN"} {
		assert.NotContains(t, model.Transcript(), secret)
	}
	assert.Equal(t, "Bearer "+ModelKey, model.Requests()[0].Authorization)

	model.Play(func(scripted.Request) scripted.Reply {
		return scripted.Reply{Status: http.StatusBadRequest, Text: "no quota for " + ModelKey}
	})
	run := server.User("owner").StartRun("reasonix", "Fail.")
	receipt := run.Receipt()
	assert.Equal(t, "FAILED", receipt.Get("status").Str)
	assert.Contains(t, receipt.Get("error").Str, "400")
	assert.NotContains(t, receipt.Raw+run.Get("output").Raw+server.Log(), ModelKey)
}

func TestAMemoryReachesTheModelOnlyForItsUserWithMemoryOn(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	owner, stranger := server.User("owner"), server.User("stranger")
	profile := owner.Do(`{agentProfiles(agentId: "reasonix") {profileId}}`, nil).Get("0.profileId").Str
	plant(t, profileHome(t, server, profile)+"/memory/global/bird.md", "---\nname: bird\ndescription: PLANTED-FACT\ntype: user\n---\nPLANTED-FACT\n")
	remembers := func(as *Client, more ...Vars) bool {
		model.Play(scripted.Steps())
		as.StartRun("reasonix", "Hello.", more...).Complete()
		return strings.Contains(model.Transcript(), "PLANTED-FACT")
	}
	assert.False(t, remembers(owner))
	for _, user := range []*Client{owner, stranger, server.Admin()} {
		user.Do(`mutation {preferencesUpdate(input: {reasonixMemoryEnabled: true}) {reasonixMemoryEnabled}}`, nil)
	}
	assert.True(t, remembers(owner))
	assert.False(t, remembers(stranger))
	assert.False(t, remembers(server.Admin(), Vars{"profileId": profile}))

	// Turning it off also holds for a conversation that had it, and for a run that is waiting.
	first := owner.StartRun("reasonix", "EARLIER-PROMPT")
	first.Complete()
	release := make(chan struct{})
	model.Play(holding(release))
	ahead := owner.StartRun("reasonix", "wait")
	require.Eventually(t, func() bool { return len(model.Requests()) > 0 }, Patience, Tick)
	waiting := owner.StartRun("reasonix", "Go on.", Vars{"conversationId": first.ConversationID})
	owner.Do(`mutation {preferencesUpdate(input: {reasonixMemoryEnabled: false}) {reasonixMemoryEnabled}}`, nil)
	model.Play(scripted.Steps())
	close(release)
	ahead.Complete()
	assert.Equal(t, "false", waiting.Complete().Get("memoryPolicy.enabled").Raw)
	assert.Contains(t, model.Transcript(), "EARLIER-PROMPT")
	assert.NotContains(t, model.Transcript(), "PLANTED-FACT")
}

func TestTheAgentsQuestionGoesToItsUser(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	owner := server.User("owner")
	model.Play(scripted.Steps(scripted.Call("ask", Vars{"questions": []Vars{
		{"header": "Colour", "question": "Which?", "options": []Vars{{"label": "Red"}, {"label": "Blue"}}},
	}})))
	run := owner.StartRun("reasonix", "Paint.")
	question := run.Await("QUESTION").Get("question")
	answer := func(optionID string) string {
		return owner.Try(`mutation($run: ID!, $question: ID!, $option: ID!) {runQuestionAnswer(runId: $run, questionId: $question, optionId: $option) {id}}`,
			Vars{"run": run.ID, "question": question.Get("id").Str, "option": optionID}).Code()
	}
	red, blue := question.Get(`options.#(label=="Red").id`).Str, question.Get(`options.#(label=="Blue").id`).Str
	assert.Equal(t, []string{"invalid_input", "", "", "conflict"}, []string{answer("none"), answer(blue), answer(blue), answer(red)})
	assert.Equal(t, blue, run.Await("QUESTION").Get("question.answeredOptionId").Str)
	assert.Empty(t, Decisions(run.Complete()))
	assert.Contains(t, model.Transcript(), "Colour: Blue")
}

func TestAReadOnlyGrantHoldsInsideAWritableRoot(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	folder := folderOf(t, map[string]string{"team/locked/kept.md": "kept"})
	owner := server.User("owner")
	owner.Workspace()
	grantFolder(server.Admin(), "owner", folder, "WRITE")
	grantFolder(server.Admin(), "owner", folder+"/team/locked", "READ")
	model.Play(scripted.Steps(
		bash(unseen("cd "+folder+"/team; touch open.md locked/shell.md; mv locked moved")),
		builtin("notes_create", Vars{"path": "locked/tool.md", "content": ""}),
	))
	receipt := owner.StartRun("reasonix", "Write.", Vars{"allowedRoots": []string{folder + "/team/"}}).Complete()
	assert.Equal(t, []string{folder + "/team", folder + "/team/locked"}, Strings(receipt.Get("allowedRoots")))
	assert.Equal(t, map[string]string{"team/locked/kept.md": "kept", "team/open.md": ""}, filesIn(t, folder))
}
