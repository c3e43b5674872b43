package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// requireIntact runs `gatehouse audit verify`, whose Stdout is the head.
func requireIntact(t *testing.T, server *Server, args ...string) Output {
	t.Helper()
	verified := Finish(t, server.Command(append([]string{"audit", "verify"}, args...)...))
	require.Zero(t, verified.Status, verified.Stderr)
	return verified
}

func TestVerifyPrintsAHeadAndFindsTampering(t *testing.T) {
	t.Parallel()
	server := Start(t)
	caller := server.User("owner").Caller()
	caller.Do(BatchOp, Vars{"input": []Vars{Shell("pwd"), Shell("deploy"), Shell("ls")}})
	verified := requireIntact(t, server)
	assert.Regexp(t, `^\d+:[0-9a-f]{64}\n$`, verified.Stdout)
	assert.Contains(t, verified.Stderr, "Checked 3 audit entries")
	caller.Check(Shell("pwd"))
	requireIntact(t, server, "--head", strings.ToUpper(verified.Stdout)+"\r\n")

	requireIntact(t, server, "--read-only", "--database-url", server.DatabaseURL+"&default_transaction_read_only=on")

	server.SQL("UPDATE audit_entries SET result = 'ALLOWED' WHERE id = 2; DELETE FROM audit_entries WHERE id = 3")
	failed := Finish(t, server.Command("audit", "verify"))
	assert.Equal(t, 1, failed.Status)
	assert.Contains(t, failed.Stderr, "audit entry 2 was edited\n  audit entry 3 is missing")
	assert.Empty(t, failed.Stdout, "a head would vouch for the damage")

	server.SQL("TRUNCATE audit_links")
	requireIntact(t, server)
	assert.Contains(t, Finish(t, server.Command("audit", "verify", "--head", verified.Stdout)).Stderr, "kept head")
	assert.Contains(t, Finish(t, server.Command("audit", "verify", "--head", "")).Stderr, "a head is a number")
	assert.Contains(t, Finish(t, server.Command("audit", "verify", "--database-url=", "--data-dir", t.TempDir())).Stderr, "find the private database")
}

func TestRetentionIsOffUntilSetAndThenShows(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	curator := owner.Curator()
	ended, pending := curator.Ask(Shell("deploy")), curator.Ask(Shell("release"))
	owner.Deny(ended)
	server.Stop()
	server.SQL(`TRUNCATE audit_links;
		UPDATE audit_entries SET "timestamp" = "timestamp" - interval '31 days';
		UPDATE permission_requests SET created_at = created_at - interval '31 days', ended_at = ended_at - interval '31 days'`)
	head := requireIntact(t, server.Start()).Stdout
	recent := curator.Ask(Shell("publish"))
	owner.Deny(recent)
	require.Len(t, owner.Audit(nil), 5)

	server.Stop()
	server.Args = []string{"--retention-days", "30"}
	server.Start()
	require.Eventually(t, func() bool { return owner.Try(RequestOp, Vars{"id": ended}).Code() == "not_found" }, Patience, Tick)
	assert.Len(t, owner.Audit(nil), 2)
	assert.Equal(t, "PENDING", owner.Request(pending).Get("status").Str)
	assert.Equal(t, "DENIED", owner.Request(recent).Get("status").Str)
	assert.Len(t, settingEvents(server, "audit.retention").Array(), 1)
	assert.Contains(t, requireIntact(t, server, "--head", head).Stderr, "Retention has removed 3 audit entries")
}
