package e2e

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func patiently(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	t.Cleanup(cancel)
	return ctx
}

func stockClient(t *testing.T, script string, as *Client, args ...string) *exec.Cmd {
	require.DirExists(t, "clients/node_modules", "run `npm ci` in e2e/clients, as `make test` does")
	command := exec.CommandContext(patiently(t), "node", append([]string{"clients/" + script, as.URL + "/graphql", as.Token}, args...)...)
	command.Stderr = os.Stderr
	return command
}

func TestGraphQLOverHTTPAudit(t *testing.T) {
	t.Parallel()
	output, err := stockClient(t, "audit.mjs", Start(t).User("owner")).Output()
	require.Equal(t, "61 of 61\n", string(output))
	require.NoError(t, err)
}

func TestApolloStopsPersistingQueriesAfterOneRefusal(t *testing.T) {
	t.Parallel()
	output, err := stockClient(t, "apollo.mjs", Start(t).User("owner")).Output()
	require.NoError(t, err)
	const twoAnswers = "POST query\nQuery\nPOST query\nQuery\n"
	require.Equal(t, "POST hash\n"+twoAnswers+"GET hash\n"+twoAnswers, string(output))
}

func TestGraphQLWSClientReceivesAsks(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	client := stockClient(t, "subscribe.mjs", owner, UpdatesOp)
	output, err := client.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, client.Start())
	t.Cleanup(func() { _ = client.Wait() }) // The end of the test's context has killed it.
	requireAsksArrive(t, owner, output)
}

func TestEventStreamReceivesAsks(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	request, err := http.NewRequestWithContext(patiently(t), http.MethodGet, owner.URL+"/graphql?query="+url.QueryEscape(UpdatesOp), nil)
	require.NoError(t, err)
	request.Header.Set("Accept", "text/event-stream")
	request.Header.Set("Authorization", "Bearer "+owner.Token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	requireAsksArrive(t, owner, response.Body)
}

// requireAsksArrive reads results as lines of JSON, bare or in an event's data field.
func requireAsksArrive(t *testing.T, owner *Client, results io.Reader) {
	lines := bufio.NewScanner(results)
	next := func() string {
		for lines.Scan() {
			if result := strings.TrimPrefix(lines.Text(), "data: "); strings.HasPrefix(result, "{") {
				update := gjson.Get(result, "data.permissionRequestUpdated")
				require.True(t, update.Exists(), result)
				return update.Get("id").Str + " " + update.Get("status").Str
			}
		}
		return "the end of the stream"
	}
	curator := owner.Curator()
	// The first ask may come as part of the current state; the second can only be pushed.
	for _, command := range []string{"make deploy", "make release"} {
		id := curator.Ask(Shell(command))
		require.Equal(t, id+" PENDING", next())
		owner.Approve(id)
		require.Equal(t, id+" APPROVED", next())
	}
}
