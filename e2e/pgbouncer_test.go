package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
)

// behindPgBouncer returns a server whose empty database is reached through a real PgBouncer.
func behindPgBouncer(t *testing.T, mode string, size int) *Server {
	database, err := pgconn.ParseConfig(pgtest.EmptyURL(t))
	require.NoError(t, err)
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program = "/usr/sbin/pgbouncer"
	}
	dir, err := os.MkdirTemp("", "pgbouncer")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	settings := filepath.Join(dir, "pgbouncer.ini")
	pooler, host := exec.Command(program, settings), database.Host
	if os.Geteuid() == 0 { // PgBouncer refuses root. Postgres's own account gets to its socket by a descriptor.
		folder, err := os.Open(host)
		require.NoError(t, err)
		defer folder.Close()
		var owner syscall.Stat_t
		require.NoError(t, syscall.Stat(host, &owner))
		require.NoError(t, os.Chown(dir, int(owner.Uid), int(owner.Gid)))
		pooler.ExtraFiles, host = []*os.File{folder}, "/proc/self/fd/3"
		pooler.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
	}
	require.NoError(t, os.WriteFile(settings, fmt.Appendf(nil, `[databases]
gatehouse = host=%s port=%d dbname=%s user=%s
[pgbouncer]
unix_socket_dir = %s
auth_type = any
pool_mode = %s
default_pool_size = %d
log_connections = 0
log_disconnections = 0
`, host, database.Port, database.Database, database.User, dir, mode, size), 0o644))
	pooler.Stderr = t.Output()
	require.NoError(t, pooler.Start(), "install it with scripts/need pgbouncer")
	t.Cleanup(func() {
		_ = pooler.Process.Kill()
		_ = pooler.Wait() // It reports the kill.
	})
	require.EventuallyWithT(t, func(t *assert.CollectT) { assert.FileExists(t, dir+"/.s.PGSQL.6432") }, Patience, Tick)
	server := New(t)
	server.DatabaseURL = "postgres://gatehouse@/gatehouse?port=6432&host=" + dir
	return server
}

func TestReplicasWorkBehindPgBouncersDefaultPool(t *testing.T) {
	t.Parallel()
	one := behindPgBouncer(t, "session", 20).Start()
	other := one.Replica().Start()
	assert.Contains(t, one.Log(), "uses a smaller pool")

	var users sync.WaitGroup
	for i := range 60 {
		users.Go(func() {
			name, server := fmt.Sprint("user-", i), []*Server{one, other}[i%2]
			request := server.User(name).Curator().Ask(Shell("deploy"))
			assert.Equal(t, "APPROVED", one.User(name).Approve(request).Get("status").Str)
		})
	}
	users.Wait()
	applied := Finish(t, one.Command("policy", "apply", examplePolicy))
	assert.Zero(t, applied.Status, applied.Stderr)
	requireIntact(t, one)
	assert.NotContains(t, one.Log()+other.Log(), "lost the connection")
}

func TestAPoolerThatCannotServeIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	assert.Contains(t, refusal(t, behindPgBouncer(t, "session", 4), serveOnAnyPort...), "only 4 sessions free")
	assert.Contains(t, refusal(t, behindPgBouncer(t, "transaction", 20), serveOnAnyPort...), "pool_mode to session")
}

func TestThePoolsSizeIsASetting(t *testing.T) {
	t.Parallel()
	server := New(t, "--database-pool-size", "7")
	server.DatabaseURL += "&pool_max_conns=5"
	_, metrics := server.Start().Admin().Get("/metrics")
	assert.Contains(t, metrics, "gatehouse_database_connections_max 7\n")
}
