package e2e

import (
	"encoding/csv"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestCheckCommand(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	assert.Contains(t, h.Do("check", "command", "pwd"), "ALLOWED by CALLBACK: ")
	assert.Equal(t, "ALLOWED", gjson.Get(h.As(h.owner).Do("check", "NETWORK_ACCESS", "github.com", "--caller", h.caller.ID, "--json"), "result").Str)

	denied := h.Run("check", "file", ".env", "--access", "read", "--explain", "--dry-run")
	assert.Equal(t, 2, denied.Status)
	assert.Regexp(t, `> CALLBACK +DENIED +`+h.Path(".env"), denied.Stdout)
	assert.Len(t, h.owner.Audit(nil), 2, "a dry run is not audited")
	assert.Equal(t, 1, h.Run("check", "command", "git", "push").Status)
	assert.Equal(t, 1, h.With("GATEHOUSE_TOKEN=gatehouse_unknown").Run("check", "function", "hook").Status, "a failure is no denial")
	assert.Contains(t, h.Run("check", "socket", "x").Stderr, "command, file, network")

	pending := h.Run("check", "command", "make", "--json")
	assert.Equal(t, 3, pending.Status)
	assert.Equal(t, h.nextAsk().Get("id").Str, gjson.Get(pending.Stdout, "request.id").Str)

	waiting := h.Start("", "check", "command", "make test", "--wait")
	h.owner.Approve(h.nextAsk().Get("id").Str)
	assert.Equal(t, "ALLOWED by USER: approved by owner\n", waiting.Line())
	assert.Zero(t, waiting.Finish().Status)
}

func TestApprovalsCommand(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	person := h.As(h.owner)
	assert.Equal(t, "No request is pending.\n", person.Do("approvals"))

	const sly = "make \x1b[2K\r\u202e\u009b\nok"
	first := h.caller.Ask(Shell(sly, Vars{"description": "safe\x1b]0;\a\n  command: ls"}))
	second := h.caller.Ask(Shell("report daily sales"))
	listed := person.Do("approvals", "list")
	assert.Contains(t, listed, `  | safe\x1b]0;\a`+"\n  |   command: ls\n"+`  command: make \x1b[2K\r\u202e\u009b\nok`)
	asJSON := person.Do("approvals", "--json")
	assert.Equal(t, sly, gjson.Get(asJSON, "..0.resource").Str)
	assert.False(t, strings.ContainsAny(listed+asJSON+person.Do("audit")+person.Do("audit", "--format", "csv"), "\x1b\r\a\u202e\u009b"))
	assert.Contains(t, person.Do("__complete", "approvals", "deny", ""), first+"\n"+second)

	assert.Equal(t, 1, h.Run("approvals", "approve", first).Status, "a caller cannot answer")
	assert.Contains(t, person.Do("approvals", "deny", first, "--comment", "No."), "DENIED")
	assert.Equal(t, "No.", h.owner.Request(first).Get("comment").Str)
	assert.Contains(t, person.Run("approvals", "approve", first).Stderr, "already")

	assert.Contains(t, person.Run("approvals", "approve", second, "--remember", "31d").Stderr, "at most 30d")
	person.Do("approvals", "approve", second, "--remember", "7d", "--prefix", "report daily")
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(h.caller.Check(Shell("report daily costs"))))

	overruled := h.caller.Ask(Shell("deploy"))
	h.server.Admin().AddRules(Rule("DENIED", "COMMAND_LINE", "deploy"))
	assert.Equal(t, 2, person.Run("approvals", "approve", overruled).Status)
}

func TestApprovalsSpeakInEffects(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	person := h.As(h.owner)
	id := h.caller.Ask(Shell("seq 3 && curl -o /srv/www/a.json https://api.acme.example/v1/a", Vars{"cwd": "/srv/app"}))
	h.caller.Ask(Shell("make lint", Vars{"cwd": "/srv/app"}))
	h.caller.Ask(Shell("git push origin main"))

	listed := person.Do("approvals")
	for _, line := range []string{
		"asks: writes /srv/www/a.json", "asks: fetches https://api.acme.example/v1/a", "asks: runs the code in /srv/app", "asks: publishes: git push origin main",
		`prefixes: "curl"`, `prefixes: "make lint"`, "remembered with its command's prefix: fetches anything from api.acme.example",
	} {
		assert.Contains(t, listed, "\n  "+line+"\n")
	}
	assert.Contains(t, listed, "\n  allowed: 1 of its ")
	assert.NotContains(t, listed, "writes /srv/app")
	assert.NotContains(t, listed, "runs seq")

	push := h.caller.Ask(Shell("git push", Vars{"cwd": "/srv/app"}))
	assert.Contains(t, person.Run("approvals", "approve", push, "--remember", "1h", "--prefix", "git push").Stderr, "no prefix allows a command that publishes")

	person.Do("approvals", "approve", id, "--remember", "1h", "--prefix", "curl")
	assert.Equal(t, "ALLOWED", h.caller.Check(Shell("curl -o /srv/www/a.json https://api.acme.example/v2")).Get("result").Str)
}

func TestApprovalsWatchReconnects(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	assert.Equal(t, 1, h.Run("approvals", "watch").Status, "a caller cannot watch")
	answered, waiting := h.caller.Ask(Shell("one")), h.caller.Ask(Shell("two"))
	watch := h.As(h.owner).Start("", "approvals", "watch", "--json")
	next := func() string { return strings.Join(Strings(gjson.Get(watch.Line(), "[id,status]")), " ") }
	assert.Equal(t, answered+" PENDING", next())
	assert.Equal(t, waiting+" PENDING", next())

	replica := h.server.Replica().Start()
	h.server.Kill()
	h.owner.On(replica).Approve(answered)
	fresh := h.caller.On(replica).Ask(Shell("three"))
	h.server.Start()
	assert.Equal(t, answered+" APPROVED", next())
	assert.Equal(t, fresh+" PENDING", next())
	h.owner.Deny(waiting)
	assert.Equal(t, waiting+" DENIED", next())

	require.NoError(t, watch.Process.Signal(os.Interrupt))
	end := watch.Finish()
	assert.Zero(t, end.Status)
	assert.Contains(t, end.Stderr, "connected again")
}

func TestAuditCommand(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	caller, person := owner.Caller(Vars{"name": "=cmd()"}), NewLaptop(t).As(owner)
	var checks []Vars
	for i := range 250 {
		checks = append(checks, Shell(fmt.Sprint("echo ", i)))
	}
	caller.Do(BatchOp, Vars{"input": append(checks, Vars{"permissionType": "FUNCTION", "resource": `@SUM(1,"2")`})})
	server.User("stranger").Caller().Check(Shell("pwd"))
	resources := func(args ...string) []string {
		return Strings(gjson.Get(person.Do(append([]string{"audit", "--format", "jsonl"}, args...)...), "..#.resource"))
	}

	assert.Len(t, resources(), 251)
	assert.Len(t, resources("--limit", "251"), 251)
	assert.Len(t, resources("--limit", "120", "--since", "1h"), 120)
	assert.Equal(t, []string{"echo 248", "echo 249"}, resources("--limit", "2", "--type", "command"))
	assert.Equal(t, []string{"echo 249"}, resources("--contains", "ECHO 249", "--result", "allowed", "--stage", "callback", "--caller", caller.ID))
	assert.Empty(t, resources("--until", "2001-01-01"))
	assert.Equal(t, 50, strings.Count(person.Do("audit"), "\n"))
	assert.Contains(t, person.Run("audit", "--since", "01/02/2026").Stderr, "2026-01-31")

	rows, err := csv.NewReader(strings.NewReader(person.Do("audit", "--format", "csv", "--result", "denied"))).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 2)
	assert.Equal(t, []string{"callerName", "permissionType", "resource"}, rows[0][4:7])
	assert.Equal(t, []string{"'=cmd()", "FUNCTION", `'@SUM(1,"2")`}, rows[1][4:7])
}

func TestAuditFollowMissesNoLateCommit(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	h.caller.Check(Shell("echo before"))
	follow := h.As(h.owner).Start("", "audit", "--follow", "--format", "jsonl")
	next := func() string { return gjson.Get(follow.Line(), "resource").Str }
	assert.Equal(t, "echo before", next())

	slow, err := h.server.Postgres().Begin(t.Context())
	require.NoError(t, err)
	_, err = slow.Exec(t.Context(), `INSERT INTO audit_entries SELECT (jsonb_populate_record(e,
		jsonb_build_object('id', nextval('audit_entries_id_seq'), 'resource', 'echo slow'))).* FROM audit_entries e`)
	require.NoError(t, err)
	h.caller.Check(Shell("echo quick"))
	assert.Contains(t, follow.Notice(), "still being written")
	require.NoError(t, slow.Commit(t.Context()))
	assert.Equal(t, "echo slow", next())
	assert.Equal(t, "echo quick", next())

	h.server.Kill()
	h.server.Start()
	h.caller.Check(Shell("echo after"))
	assert.Equal(t, "echo after", next())
	require.NoError(t, follow.Process.Signal(os.Interrupt))
	assert.Zero(t, follow.Finish().Status)
}

func TestVersionAndCompletion(t *testing.T) {
	t.Parallel()
	laptop := NewLaptop(t)
	assert.Regexp(t, `^gatehouse version \S+\n$`, laptop.Do("--version"))
	assert.Zero(t, Finish(t, laptop.Program(laptop.Do("completion", "bash"), "bash", "-n")).Status)
	assert.Contains(t, laptop.Do("__complete", "connect", ""), "claude-code\ncodex\ncopilot\ngemini\nhermes\nopencode\n")
	assert.Contains(t, laptop.Do("__complete", "audit", "--format", ""), "jsonl\ncsv\n")
	assert.Contains(t, laptop.Run("approvals").Stderr, "set GATEHOUSE_URL and GATEHOUSE_TOKEN")
}

func TestCLIPageExample(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	printed := server.RunExamples("docs/cli.md", "MY_TOKEN="+owner.Token, "CALLER_TOKEN="+owner.Curator().Token)
	assert.Regexp(t, `(?s)ASK_USER by USER.*status 3.*APPROVED.*ALLOWED by REMEMBERED.*id,timestamp,`, printed)
}
