package e2e

import (
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// printed returns a NAME=value that the demo printed.
func printed(t *testing.T, server *Server, name string) string {
	found := regexp.MustCompile(`(?m)^ +` + name + `=(\S+)$`).FindStringSubmatch(server.Log())
	require.NotNil(t, found, name)
	return found[1]
}

func TestDemoKeepsToItselfAndStartsAgain(t *testing.T) {
	t.Parallel()
	installation := Start(t)
	demo := installation.Replica() // Its environment names the real installation.
	demo.Subcommand, demo.Env = "demo", []string{"XDG_DATA_HOME=" + t.TempDir()}
	pasted := func() (values []string) {
		for _, name := range []string{"ADMIN", "USER_A", "USER_B", "AGENT", "REQUEST"} {
			values = append(values, printed(t, demo, name))
		}
		return values
	}
	demo.Start().Stop()
	before := pasted()
	demo.Start()
	assert.Equal(t, before, pasted())

	owner := demo.Bearer(printed(t, demo, "USER_A"))
	pending := owner.Do(`{permissionRequests(status: PENDING) {nodes {id expiresAt}}}`, nil).Get("nodes").Array()
	require.Len(t, pending, 1)
	assert.WithinDuration(t, time.Now().Add(time.Hour), pending[0].Get("expiresAt").Time(), 5*time.Minute)
	assert.JSONEq(t, `[{"resource": "/srv/app"}]`, owner.Do(`{rememberedAnswers {nodes {resource}}}`, nil).Get("nodes").Raw)
	owner.Approve(printed(t, demo, "REQUEST"))
	assert.Equal(t, "ALLOWED USER", Verdict(demo.Bearer(printed(t, demo, "AGENT")).Request(pending[0].Get("id").Str).Get("decision")))
	assert.Len(t, demo.Bearer(printed(t, demo, "ADMIN")).Do(`{aclRules {nodes {id}}}`, nil).Get("nodes").Array(), 6)

	assert.Empty(t, installation.Admin().Do(`{aclRules {nodes {id}}}`, nil).Get("nodes").Array())
	assert.Equal(t, "unauthenticated", installation.Bearer(printed(t, demo, "ADMIN")).Try(viewerOp, nil).Code())

	// What has ended is renewed.
	demo.Bearer(printed(t, demo, "AGENT")).Do(`mutation {callerDisconnect {id}}`, nil)
	demo.Stop()
	demo.Start()
	assert.Equal(t, "PENDING", demo.Bearer(printed(t, demo, "AGENT")).Request(printed(t, demo, "REQUEST")).Get("status").Str)
}
