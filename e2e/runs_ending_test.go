package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/agenttest"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// fakeAgents returns an agents file with the agent "fake", which misbehaves when its prompt says so.
func fakeAgents(t *testing.T) string {
	fake := Vars{"command": agenttest.Fake(t), "args": []string{"acp"}, "env": Vars{"GATEHOUSE_TOKEN": "{{token}}"}}
	agents, err := json.Marshal(Vars{"version": 1, "agents": Vars{"fake": fake}})
	require.NoError(t, err)
	return plant(t, t.TempDir()+"/agents.json", string(agents))
}

// hostingFake is hostingHermes with that agent too.
func hostingFake(t *testing.T, args ...string) (*Server, *scripted.Model) {
	return hostingHermes(t, append(args, "--agents-file", fakeAgents(t))...)
}

// hanging starts a run that will not end by itself.
func hanging(as *Client, more ...Vars) *Run {
	run := as.StartRun("fake", "misbehave:hang", more...)
	run.Await("TEXT")
	return run
}

// alive reports whether a process has the marker in its command line.
func alive(marker string) bool {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), marker) {
			return true
		}
	}
	return false
}

func startWorker(t *testing.T, server *Server) *exec.Cmd {
	worker := server.Command("worker", "--reasonix-command", agenttest.Reasonix(t), "--ask-timeout", "1h")
	worker.Stderr = t.Output()
	require.NoError(t, worker.Start())
	t.Cleanup(func() {
		_ = worker.Process.Kill() // The test may have ended it.
		_ = worker.Wait()
	})
	return worker
}

func TestABadAgentHarmsNoOtherRun(t *testing.T) {
	t.Parallel()
	server, model := hostingFake(t, "--max-pending", "1000") // so that no ask is refused, and a flood of them stays open
	release := make(chan struct{})
	model.Play(holding(release))
	bystander, owner := server.User("stranger").StartRun("reasonix", "wait"), server.User("owner")
	bystander.Await("STARTED")

	for how, cause := range map[string]string{"exit": "exited with status 3", "huge": "10 MiB", "refuse": "bad key", "asks": "The run was stopped"} {
		receipt := owner.StartRun("fake", "misbehave:"+how).Receipt()
		assert.Equal(t, "FAILED", receipt.Get("status").Str, how)
		assert.Contains(t, receipt.Get("error").Str, cause)
		assert.NotContains(t, receipt.Get("error").Str, "gatehouse_run_")
	}
	assert.Empty(t, owner.Do(`{permissionRequests(status: PENDING) {nodes {id}}}`, nil).Get("nodes").Array())

	garbled := owner.StartRun("fake", "misbehave:garbage")
	assert.Equal(t, "fake", garbled.Complete().Get("agentId").Str)
	assert.Contains(t, garbled.Get("output").Get("output").Str, "here")

	flood := owner.StartRun("fake", "misbehave:flood")
	flood.Complete()
	var want, got strings.Builder
	for i := range 50_000 {
		fmt.Fprint(&want, i, " ")
	}
	for _, event := range flood.Events {
		got.WriteString(event.Get("text").Str)
	}
	assert.True(t, want.String() == got.String(), "every piece arrives, in order") //nolint:testifylint // Equal would print 300 KB.
	assert.Len(t, flood.Get("output").Get("output").Str, want.Len())

	close(release)
	bystander.Complete()
}

func TestAModelErrorFailsTheRunWhateverTheAgentMakesOfIt(t *testing.T) {
	t.Parallel()
	server, model := hostingHermes(t)
	for _, agent := range []string{"hermes", "reasonix", "chat"} {
		for status, cause := range map[int]string{400: `status 400: "too long"`, 401: "GATEHOUSE_MODEL_API_KEY"} {
			if agent == "hermes" && status != 401 { // One is enough for an agent that is slow to start.
				continue
			}
			model.Play(func(scripted.Request) scripted.Reply { return scripted.Reply{Status: status, Text: "too long"} })
			receipt := server.User("owner").StartRun(agent, "Hello.").Receipt()
			assert.Equal(t, "FAILED", receipt.Get("status").Str, agent)
			assert.Contains(t, receipt.Get("error").Str, cause, agent)
		}
	}
}

func TestABrokenReasonixFailsItsRunsAndNothingElse(t *testing.T) {
	t.Parallel()
	command := t.TempDir() + "/reasonix"
	require.NoError(t, os.WriteFile(command, []byte("#!/bin/sh\nread request\nexit 7\n"), 0o700))
	server := New(t, "--reasonix-command", command)
	server.WithModel()
	owner := server.Start().User("owner")
	receipt := owner.StartRun("reasonix", "Hello.").Receipt()
	assert.Contains(t, receipt.Get("error").Str, "status 7")
	assert.Len(t, owner.Do(`query($id: ID) {skills(profileId: $id) {name}}`, Vars{"id": receipt.Get("agentProfileRef.profileId").Str}).Array(), 5)
}

func TestARunThatHangsTimesOut(t *testing.T) {
	t.Parallel()
	server, model := hosting(t, "--max-runs", "0")
	model.Play(holding(nil))
	server.Env = append(server.Env, "GATEHOUSE_RUN_TIMEOUT=1s")
	startWorker(t, server)
	receipt := server.User("owner").StartRun("reasonix", "wait").Receipt()
	assert.Equal(t, "TIMED_OUT", receipt.Get("status").Str)
	assert.Contains(t, receipt.Get("error").Str, "--run-timeout")
}

func TestCancelStopsEveryProcessAndAsk(t *testing.T) {
	t.Parallel()
	server, model := hostingFake(t)
	elsewhere := server.Replica()
	elsewhere.Args = []string{"--max-runs", "0", "--agents-file", fakeAgents(t)}
	owner, marker := server.User("owner").On(elsewhere.Start()), "marker-"+rand.Text()

	spawner := owner.StartRun("fake", "misbehave:spawn "+marker)
	spawner.Await("TEXT")
	require.True(t, alive(marker))
	assert.Equal(t, "hanging", spawner.Get("output").Get("output").Str)
	spawner.Cancel()
	assert.Equal(t, "CANCELLED", spawner.Receipt().Get("status").Str)
	assert.False(t, alive(marker))

	model.Play(scripted.Steps(writeFile(owner.Workspace()+"/note.md", "text")))
	asker := owner.StartRun("reasonix", "Write.")
	ask := asker.Await("ASK").Get("request.id").Str
	asker.Cancel()
	assert.Equal(t, "request_already_answered", owner.Try(ApproveOp, Vars{"input": Vars{"id": ask}}).Code())
	assert.Equal(t, []string{"ASK_USER USER", "DENIED UNANSWERED"}, Decisions(asker.Receipt()))
	var asks []string
	for _, event := range asker.Events {
		if event.Get("kind").Str == "ASK" {
			asks = append(asks, event.Get("request.status").Str)
		}
	}
	assert.Equal(t, []string{"PENDING", "CANCELLED"}, asks)
	asker.Cancel()
	assert.Equal(t, "CANCELLED", asker.Get("status").Get("status").Str)
	assert.Empty(t, filesIn(t, owner.Workspace()))
}

func TestAKilledWorkerLeavesNoProcessAndOneReceipt(t *testing.T) {
	t.Parallel()
	server, model := hosting(t, "--max-runs", "0")
	owner, marker := server.User("owner"), "marker-"+rand.Text()
	hook := newReceiver(server.Admin(), "STANDARD", "RECEIPT_ISSUED")
	worker, receipts := startWorker(t, server), owner.Subscribe(ReceiptsOp, Vars{"after": ""})
	model.Play(scripted.Steps(bash("sh -c 'sleep 600; :' " + marker)))
	run := owner.StartRun("reasonix", "A private prompt.")
	require.Eventually(t, func() bool { return alive(marker) }, Patience, Tick)

	require.NoError(t, worker.Process.Kill())
	require.Eventually(t, func() bool { return !alive(marker) }, Patience, Tick)
	model.Play(holding(nil))
	worker = startWorker(t, server)
	next := owner.StartRun("reasonix", "wait")
	server.SQL("UPDATE runs SET tended_at = tended_at - interval '1 minute' WHERE id = $1", run.ID)
	assert.JSONEq(t, fmt.Sprintf(`[%q, "INTERRUPTED", false]`, run.ID), receipts.Next().Get("[runId,status,filesChangedComplete]").Raw)
	posted, _ := hook.next()
	assert.JSONEq(t, fmt.Sprintf(`["receipt.issued", %q, "INTERRUPTED"]`, run.ID), posted.Get("[type,data.runId,data.status]").Raw)
	assert.NotContains(t, posted.Raw, "private prompt")

	next.Await("STARTED")
	require.NoError(t, worker.Process.Signal(syscall.SIGTERM))
	require.NoError(t, worker.Wait())
	receipt := receipts.Next()
	assert.Equal(t, next.ID, receipt.Get("runId").Str)
	assert.Contains(t, receipt.Get("error").Str, "shut down")
	assert.NotContains(t, model.Transcript(), "A private prompt.", "it is never retried")
}

func TestARunStopsWhenItLosesARight(t *testing.T) {
	t.Parallel()
	server, model := hostingFake(t)
	model.Play(holding(nil))
	admin, folder := server.Admin(), t.TempDir()
	stopped := func(run *Run, cause string) {
		receipt := run.Receipt()
		assert.Equal(t, "CANCELLED", receipt.Get("status").Str)
		assert.Contains(t, receipt.Get("error").Str, cause)
	}
	owner := server.User("owner")
	grant := grantFolder(admin, "owner", folder, "WRITE")
	using, notUsing := hanging(owner), owner.StartRun("hermes", "wait", Vars{"profileId": "shared_lite", "allowedRoots": []string{owner.Workspace()}})
	notUsing.Await("STARTED")
	admin.Do(`mutation($id: ID!) {directoryGrantRevoke(id: $id) {id}}`, Vars{"id": grant})
	stopped(using, "grant")

	admin.Do(`mutation {profileUpdate(input: {profileId: "shared_lite", status: DISABLED}) {profileId}}`, nil)
	stopped(notUsing, "is disabled")

	second := owner.Do(`mutation {profileCreate(input: {agentId: "fake", displayName: "Second"}) {profileId}}`, nil).Get("profileId").Str
	home, onSecond := profileHome(t, server, second), Vars{"profileId": second}
	running, waiting := hanging(owner, onSecond), owner.StartRun("fake", "Hello.", onSecond)
	owner.Do(`mutation($profileId: ID!) {profileDelete(profileId: $profileId) {profileId}}`, onSecond)
	stopped(running, "profile was deleted")
	stopped(waiting, "profile was deleted")
	assert.NoDirExists(t, home)

	project := addProject(admin, "owner")
	inProject := hanging(owner, Vars{"projectId": project})
	admin.Do(`mutation($id: ID!) {projectMemberRemove(projectId: $id, userId: "owner") {id}}`, Vars{"id": project})
	stopped(inProject, "not a member")

	last, hook := hanging(owner), newReceiver(admin, "STANDARD", "RECEIPT_ISSUED")
	admin.Do(`mutation {userUpdate(input: {userId: "owner", disabled: true}) {id}}`, nil)
	posted, _ := hook.next()
	assert.Equal(t, last.ID, posted.Get("data.runId").Str)
	assert.Contains(t, posted.Get("data.error").Str, "user is disabled")
}

func TestARevokedGrantFailsAnApprovalBeforeTheWorkerKnows(t *testing.T) {
	t.Parallel()
	server, model := hosting(t, "--max-runs", "0")
	worker, owner, admin, folder := startWorker(t, server), server.User("owner"), server.Admin(), t.TempDir()
	grant := grantFolder(admin, "owner", folder, "WRITE")
	model.Play(scripted.Steps(writeFile(folder+"/note.md", "text")))
	ask := owner.StartRun("reasonix", "Write.").Await("ASK").Get("request.id").Str
	require.NoError(t, worker.Process.Kill())
	admin.Do(`mutation($id: ID!) {directoryGrantRevoke(id: $id) {id}}`, Vars{"id": grant})
	assert.Equal(t, "DENIED ALLOWED_ROOTS", Verdict(owner.Approve(ask).Get("decision")))
}

func TestWithNoSandboxARunIsRefusedUnlessTheOperatorSaysSo(t *testing.T) {
	t.Parallel()
	server := New(t, "--agents-file", fakeAgents(t))
	server.WithModel()
	server.Env = append(server.Env, "PATH="+t.TempDir())
	owner := server.Start().User("owner")
	refusal := owner.Try(StartOp, Vars{"input": Vars{"agentId": "fake", "prompt": "Hello."}})
	assert.Equal(t, "unavailable", refusal.Code())
	assert.Contains(t, refusal.Message(), "bubblewrap")
	owner.StartRun("chat", "Hello.").Complete()

	server.Stop()
	server.Args = append(server.Args, "--unsandboxed")
	server.Start()
	assert.Equal(t, "false", owner.StartRun("fake", "Hello.").Complete().Get("sandboxed").Raw)
}

func TestAWorkerThatCannotRenewItsLeaseStopsItsAgent(t *testing.T) {
	t.Parallel()
	server, _ := hostingFake(t)
	marker := "marker-" + rand.Text()
	run := server.User("owner").StartRun("fake", "misbehave:spawn "+marker)
	run.Await("TEXT")
	blocker, err := server.Postgres().Begin(t.Context())
	require.NoError(t, err)
	_, err = blocker.Exec(t.Context(), "SELECT FROM runs FOR UPDATE")
	require.NoError(t, err)
	require.True(t, alive(marker))
	require.Eventually(t, func() bool { return !alive(marker) }, Patience, 10*Tick)
	require.NoError(t, blocker.Rollback(t.Context()))
	assert.Equal(t, "INTERRUPTED", run.Receipt().Get("status").Str)
}
