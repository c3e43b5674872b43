package harness

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// Get returns the status and the body of a route, or 0 if the server cannot be reached.
func (c *Client) Get(path string, header ...string) (int, string) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.URL+path, nil)
	require.NoError(c.T, err)
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // A body that was cut short fails its comparison.
	return response.StatusCode, string(body)
}

// AwaitReady waits until /readyz says so, or says otherwise.
func (s *Server) AwaitReady(ready bool) {
	s.t.Helper()
	want := map[bool]int{true: http.StatusOK, false: http.StatusServiceUnavailable}[ready]
	require.Eventually(s.t, func() bool { status, _ := s.Bearer("").Get("/readyz"); return status == want }, Patience, Tick)
}

// Load makes checks, each of a resource of its own, and keeps every answer.
type Load struct {
	t        testing.TB
	answered map[*Client]*atomic.Int64
	stop     context.CancelFunc
	workers  sync.WaitGroup

	mu      sync.Mutex
	answers map[string]string // resource -> "auditId result"
	codes   map[string]bool
}

// StartLoad checks FUNCTION resources below "load" as each caller, until Stop or the test's end.
func StartLoad(t testing.TB, callers ...*Client) *Load {
	const connections = 3
	ctx, stop := context.WithCancel(t.Context())
	l := &Load{t: t, stop: stop, answered: map[*Client]*atomic.Int64{}, answers: map[string]string{}, codes: map[string]bool{}}
	var made atomic.Int64
	for _, caller := range callers {
		count := new(atomic.Int64)
		l.answered[caller] = count
		for range connections {
			l.workers.Go(func() {
				for ctx.Err() == nil {
					if l.check(caller, fmt.Sprint("load.", made.Add(1))) {
						count.Add(1)
					} else {
						time.Sleep(Tick) // As a client would, rather than spin.
					}
				}
			})
		}
	}
	return l
}

func (l *Load) check(caller *Client, resource string) bool {
	response, err := caller.Send(`mutation($r: String!) {permissionCheck(input: {permissionType: FUNCTION, resource: $r}) {auditId result}}`, Vars{"r": resource})
	if err != nil {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if code := response.Code(); code != "" {
		l.codes[code] = true
		return false
	}
	l.answers[resource] = response.Field().Get("auditId").String() + " " + response.Field().Get("result").Str
	return true
}

// AwaitAnswers waits until each of these callers has had some more answers.
func (l *Load) AwaitAnswers(callers ...*Client) {
	l.t.Helper()
	for _, caller := range callers {
		count := l.answered[caller]
		enough := count.Load() + 30
		require.Eventually(l.t, func() bool { return count.Load() >= enough }, Patience, Tick, "the checks are not being answered")
	}
}

// RequireAudited stops the load. Every answer must have its row, and every failure must have been `unavailable`.
func (l *Load) RequireAudited(database *pgx.Conn) {
	l.t.Helper()
	l.stop()
	l.workers.Wait()
	rows, _ := database.Query(context.Background(), "SELECT resource, id || ' ' || result FROM audit_entries") // ForEachRow reports the error.
	var resource, answer string
	_, err := pgx.ForEachRow(rows, []any{&resource, &answer}, func() error {
		if l.answers[resource] == answer {
			delete(l.answers, resource)
		}
		return nil
	})
	require.NoError(l.t, err)
	require.Empty(l.t, l.answers, "these answers have no audit row")
	delete(l.codes, "unavailable")
	require.Empty(l.t, l.codes)
}
