package e2e

import (
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/agenttest"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

func switchBuiltin(as *Client, name string, on bool) {
	as.Do(`mutation($input: BuiltinSkillSetInput!) {builtinSkillSet(input: $input) {name}}`, Vars{"input": Vars{"skillName": name, "enabled": on}})
}

// toolResults returns what the agent told the model of each call.
func toolResults(model *scripted.Model) (results []string) {
	for _, request := range model.Requests() {
		if last := request.Last(); last.Role == "tool" {
			results = append(results, last.Text)
		}
	}
	return results
}

func TestBuiltinSkillsWorkOnNotesAndAttachedPages(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	owner := server.User("owner")
	workspace := owner.Workspace()
	plant(t, workspace+"/windows.md", "one\r\ntwo\r\nthree\r\n")
	plant(t, workspace+"/hr/pay.md", "two DENIED-TEXT")
	require.NoError(t, os.Symlink("hr/pay.md", workspace+"/alias.md"))
	require.NoError(t, syscall.Mkfifo(workspace+"/pipe.md", 0o600))
	server.Admin().AddRules(Rule("DENIED", "FILE_ACCESS", workspace+"/hr"))

	steps := []struct {
		tool      string
		arguments Vars
		result    string
	}{
		{"page_read", Vars{"ref": "page-1"}, "PAGE-TEXT"},
		{"page_read", Vars{"ref": "page-2"}, "no page or selection"},
		{"notes_list", Vars{}, workspace + "/"},
		{"notes_list", Vars{"path": workspace}, workspace + "/windows.md"},
		{"notes_search", Vars{"query": "TWO"}, "windows.md:2: two"},
		{"notes_read", Vars{"path": "hr/pay.md"}, "denied"},
		{"notes_read", Vars{"path": "alias.md"}, "it is a link"},
		{"notes_read", Vars{"path": "pipe.md"}, "not a file"},
		{"notes_create", Vars{"path": "new/plan.md", "content": "A plan.\n"}, "Created"},
		{"notes_create", Vars{"path": "windows.md", "content": "Lost."}, "exists"},
		{"notes_edit", Vars{"path": "windows.md", "old": "t", "new": "x"}, "occurs 2 times"},
		{"notes_edit", Vars{"path": "windows.md", "old": "one\ntwo", "new": "1\n2"}, "Edited"},
		{"permission", Vars{"permissionType": "FILE_ACCESS", "resource": "/etc/hostname", "access": "READ"}, "ALLOWED_ROOTS"},
	}
	var replies []scripted.Reply
	for _, step := range steps {
		replies = append(replies, builtin(step.tool, step.arguments))
	}
	model.Play(scripted.Steps(replies...))
	receipt := owner.StartRun("reasonix", "Work.", Vars{"contextRefs": []Vars{
		{"kind": "PAGE", "ref": "page-1", "title": "Roadmap", "content": "PAGE-TEXT"}, {"kind": "FILE", "ref": "windows.md"},
	}}).Complete()

	results := toolResults(model)
	require.Len(t, results, len(steps), results)
	for i, step := range steps {
		assert.Contains(t, results[i], step.result, step.tool)
	}
	assert.Contains(t, model.Requests()[0].Body, "Roadmap")
	assert.NotContains(t, model.Requests()[0].Body, "PAGE-TEXT")
	assert.NotContains(t, model.Transcript(), "DENIED-TEXT")
	edited, err := os.ReadFile(workspace + "/windows.md")
	require.NoError(t, err)
	assert.Equal(t, "1\r\n2\r\nthree\r\n", string(edited))
	assert.Equal(t, []string{workspace + "/new/plan.md", workspace + "/windows.md"}, Strings(receipt.Get("filesChanged")))
	assert.Equal(t, []string{"page-1", workspace + "/windows.md"}, Strings(receipt.Get("contextRefs.#.ref")))
	assert.Equal(t, "ALLOWED CALLBACK", Verdict(receipt.Get(`decisions.nodes.#(tool=="page:read")`)))
}

func TestASwitchedOffSkillIsRefusedForThatUserAlone(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	owner, stranger := server.User("owner"), server.User("stranger")
	plant(t, owner.Workspace()+"/note.md", "NOTE-TEXT")
	plant(t, stranger.Workspace()+"/note.md", "NOTE-TEXT")
	read := builtin("notes_read", Vars{"path": "note.md"})

	model.Play(scripted.Steps(read, bash("report"), read))
	run := owner.StartRun("reasonix", "Read twice.")
	pause := run.Await("ASK").Get("request.id").Str
	switchBuiltin(owner, "notes-read", false)
	owner.Deny(pause)
	assert.Equal(t, []string{"ALLOWED CALLBACK", "ASK_USER USER", "DENIED USER", "DENIED TOOL_POLICY"}, Decisions(run.Receipt()))
	assert.NotContains(t, toolResults(model)[2], "NOTE-TEXT")

	for user, reads := range map[*Client]bool{owner: false, stranger: true} {
		model.Play(scripted.Steps(read))
		skills := user.StartRun("reasonix", "Read.").Complete().Get("skills").Raw
		assert.Equal(t, reads, strings.Contains(model.Transcript(), "NOTE-TEXT"), user.ID)
		assert.Equal(t, reads, strings.Contains(skills, "notes-read"), user.ID)
	}
}

type bearer string

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(request)
}

func TestARegisteredCallerHasThePermissionTool(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: server.URL + "/mcp", HTTPClient: &http.Client{Transport: bearer(owner.Caller().Token)}}, nil)
	require.NoError(t, err)
	defer func() { _ = session.Close() }()
	listed, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	require.Len(t, listed.Tools, 1)
	evaluate := func() string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "permission", Arguments: Shell("deploy")})
		require.NoError(t, err)
		return result.Content[0].(*mcp.TextContent).Text
	}
	assert.JSONEq(t, `{"result": "DENIED", "decidedBy": "DEFAULT_DENY", "reason": "nothing allows it"}`, evaluate())
	switchBuiltin(owner, "permission", false)
	assert.Contains(t, evaluate(), "switched off")
	for _, client := range []*Client{owner, server.Bearer(""), server.Bearer("gatehouse_unknown")} {
		assert.Equal(t, http.StatusUnauthorized, client.Call("POST /mcp", Vars{}).Status)
	}
}

func TestTheDemoShowsARunAnAskAndAReceiptWithNoKey(t *testing.T) {
	t.Parallel()
	demo := New(t, "--reasonix-command", agenttest.Reasonix(t))
	demo.Subcommand, demo.Env = "demo", []string{"XDG_DATA_HOME=" + t.TempDir()}
	user := demo.Start().Bearer(printed(t, demo, "USER_A"))
	assert.Contains(t, demo.Log(), "SCRIPTED")
	assert.True(t, user.Do(`{agents {scriptedModel}}`, nil).Get("0.scriptedModel").Bool())

	for _, agent := range []string{"chat", "reasonix"} {
		run := user.StartRun(agent, "Hello.")
		receipt := run.Complete()
		assert.Equal(t, []string{"ASK_USER USER", "ALLOWED USER"}, Decisions(receipt), agent)
		assert.Len(t, receipt.Get("filesChanged").Array(), 1, agent)
		assert.Regexp(t, `Scripted demo model.*The note is written\.`, run.Get("output").Raw, agent)
	}
}

func TestDoctorNamesARemedy(t *testing.T) {
	t.Parallel()
	server := New(t)
	server.WithModel()
	healthy := Finish(t, server.Command("doctor", "--reasonix-command", agenttest.Reasonix(t)))
	assert.Zero(t, healthy.Status, healthy.Stdout+healthy.Stderr)
	assert.Regexp(t, `(?mi)^ok +reasonix`, healthy.Stdout)
	assert.NotContains(t, healthy.Stdout, "FAILED")

	broken := Finish(t, server.Command("doctor", "--reasonix-command", "/nonexistent/reasonix"))
	assert.Equal(t, 1, broken.Status)
	assert.Contains(t, broken.Stdout, "npm install")
}
