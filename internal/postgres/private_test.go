package postgres_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
)

const holdVariable = "GATEHOUSE_TEST_HOLD"

func TestMain(m *testing.M) {
	if dataDir := os.Getenv(holdVariable); dataDir != "" {
		holdUntilKilled(dataDir)
	}
	pgtest.Main(m)
}

func holdUntilKilled(dataDir string) {
	private, err := postgres.StartPrivate(context.Background(), dataDir)
	if err != nil {
		panic(err)
	}
	fmt.Println(private.URL())
	_, _ = io.Copy(io.Discard, os.Stdin)
	panic(private.Stop())
}

func startHolder(t *testing.T, dataDir string) (url string, kill func()) {
	holder := exec.CommandContext(t.Context(), os.Args[0])
	holder.Env = append(os.Environ(), holdVariable+"="+dataDir)
	holder.Stderr = os.Stderr
	_, err := holder.StdinPipe()
	require.NoError(t, err)
	output, err := holder.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, holder.Start())
	url, err = bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(url), func() {
		require.NoError(t, holder.Process.Kill())
		require.Error(t, holder.Wait())
	}
}

func start(t *testing.T, dataDir string) *postgres.Private {
	private, err := postgres.StartThrowaway(t.Context(), dataDir)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, private.Stop()) })
	return private
}

func tryQuery(url, sql string) (string, error) {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	results, err := conn.PgConn().Exec(ctx, sql).ReadAll()
	if err != nil || len(results[0].Rows) == 0 {
		return "", err
	}
	return string(results[0].Rows[0][0]), nil
}

func query(t *testing.T, url, sql string) string {
	value, err := tryQuery(url, sql)
	require.NoError(t, err)
	return value
}

func pidFile(dataDir string) string { return filepath.Join(dataDir, "postgres", "postmaster.pid") }

func eventually(t *testing.T, condition func() bool) {
	require.Eventually(t, condition, 2*time.Minute, 20*time.Millisecond)
}

func TestPrivateKeepsDataInAnAwkwardFolder(t *testing.T) {
	parent := t.TempDir()
	require.NoError(t, os.Chmod(parent, 0o700))
	t.Chdir(parent)
	t.Setenv("PGPORT", "1")
	dataDir := filepath.Join("my data, it's 100% é", strings.Repeat("deep", 40))

	first := start(t, dataDir)
	query(t, first.URL(), `CREATE TABLE kept AS SELECT lower('É')`)
	require.Empty(t, query(t, first.URL(), `SHOW listen_addresses`))
	for _, closed := range []string{parent, dataDir, filepath.Join(dataDir, "postgres")} {
		info, err := os.Stat(closed)
		require.NoError(t, err)
		require.EqualValues(t, 0o700, info.Mode().Perm(), closed)
	}
	require.NoError(t, first.Stop())
	require.NoFileExists(t, pidFile(dataDir))

	// A restored copy has another owner and looser modes.
	require.NoError(t, os.CopyFS("copy + 1", os.DirFS(dataDir)))
	require.Equal(t, "é", query(t, start(t, "copy + 1").URL(), `TABLE kept`))
}

func TestOneProcessHoldsAFolderAndOthersAttach(t *testing.T) {
	dataDir := t.TempDir()
	holder := start(t, dataDir)
	_, err := postgres.StartPrivate(t.Context(), dataDir)
	require.ErrorContains(t, err, "another gatehouse is using this data folder")

	guest, err := postgres.Attach(t.Context(), dataDir)
	require.NoError(t, err)
	query(t, guest.URL(), `CREATE TABLE kept AS SELECT 7`)
	require.NoError(t, guest.Stop())
	require.Equal(t, "7", query(t, holder.URL(), `TABLE kept`))
	require.NoError(t, holder.Stop())

	alone, err := postgres.Attach(t.Context(), dataDir)
	require.NoError(t, err)
	require.Equal(t, "7", query(t, alone.URL(), `TABLE kept`))
	require.Equal(t, "on", query(t, alone.URL(), `SHOW fsync`))
	require.NoError(t, alone.Stop())
	require.NoFileExists(t, pidFile(dataDir))
}

func TestPrivateSurvivesKills(t *testing.T) {
	dataDir := t.TempDir()
	require.NoError(t, start(t, dataDir).Stop())
	url, kill := startHolder(t, dataDir)
	query(t, url, `CREATE TABLE kept AS SELECT 7`)

	t.Log("a killed postmaster is restarted")
	const startedAt = `SELECT pg_postmaster_start_time()`
	before := query(t, url, startedAt)
	content, err := os.ReadFile(pidFile(dataDir))
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.Fields(string(content))[0])
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
	eventually(t, func() bool {
		after, err := tryQuery(url, startedAt)
		return err == nil && after != before
	})

	t.Log("a killed holder can be replaced at once")
	kill()
	url, kill = startHolder(t, dataDir)
	require.Equal(t, "7", query(t, url, `TABLE kept`))

	t.Log("Postgres stops with a killed holder")
	kill()
	eventually(t, func() bool {
		_, err := os.Stat(pidFile(dataDir))
		return os.IsNotExist(err)
	})
}

func TestPrivateSaysWhatIsWrongAndLosesNothing(t *testing.T) {
	for name, test := range map[string]struct{ file, content, want string }{
		"another version": {"PG_VERSION", "3\n", "sudo apt-get install postgresql-3"},
		"not a cluster":   {"notes.txt", "mine", "not a Postgres data folder"},
	} {
		t.Run(name, func(t *testing.T) {
			dataDir := t.TempDir()
			file := filepath.Join(dataDir, "postgres", test.file)
			require.NoError(t, os.Mkdir(filepath.Dir(file), 0o700))
			require.NoError(t, os.WriteFile(file, []byte(test.content), 0o600))
			_, err := postgres.StartPrivate(t.Context(), dataDir)
			require.ErrorContains(t, err, test.want)
			require.FileExists(t, file)
		})
	}
	t.Run("no binaries", func(t *testing.T) {
		t.Setenv("GATEHOUSE_POSTGRES_BIN", t.TempDir())
		_, err := postgres.StartPrivate(t.Context(), t.TempDir())
		require.ErrorContains(t, err, "sudo apt-get install postgresql`")
		require.ErrorContains(t, err, "brew install postgresql@")
	})
}
