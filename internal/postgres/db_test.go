package postgres_test

import (
	"context"
	"fmt"
	"net/url"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
)

func migrations(versions ...int) fstest.MapFS {
	files := fstest.MapFS{}
	for _, version := range versions {
		files[fmt.Sprintf("%05d_table.sql", version)] = &fstest.MapFile{Data: fmt.Appendf(nil, "-- +goose Up\nCREATE TABLE t%d ();\n", version)}
	}
	return files
}

func TestMigrationsRunOnceInAnyOrderAndNeverBackwards(t *testing.T) {
	address := pgtest.EmptyURL(t) + "&pool_max_conns=1"
	migrate := func(versions ...int) error {
		db, err := postgres.Connect(t.Context(), address)
		if err != nil {
			return err
		}
		defer db.Close()
		return postgres.Migrate(db, t.Context(), migrations(versions...))
	}
	var replicas sync.WaitGroup
	for range 6 {
		replicas.Go(func() { assert.NoError(t, migrate(1, 3)) })
	}
	replicas.Wait()

	require.NoError(t, migrate(1, 2, 3))
	require.ErrorContains(t, migrate(1, 3), "newer than this gatehouse (it has migration 2)")
}

func TestSessionsAreDurableAndInUTC(t *testing.T) {
	for configured, want := range map[string]string{"off": "on", "remote_apply": "remote_apply"} {
		db, err := postgres.Connect(t.Context(), pgtest.URL(t)+"&synchronous_commit="+configured)
		require.NoError(t, err)
		t.Cleanup(db.Close)
		var got string
		var now time.Time
		require.NoError(t, db.Raw(`SELECT current_setting('synchronous_commit'), now()`).Row().Scan(&got, &now))
		require.Equal(t, want, got)
		require.Same(t, time.UTC, now.Location())
		require.NoError(t, db.Raw(`SHOW idle_in_transaction_session_timeout`).Row().Scan(&got))
		require.Equal(t, "2min", got)
	}
}

func TestErrorsNeverHoldThePassword(t *testing.T) {
	nowhere := t.TempDir()
	for _, address := range []string{
		"postgres://user:hunter2@/db?host=" + url.QueryEscape(nowhere),
		"postgres://user:hunter2%zz@/db?host=" + url.QueryEscape(nowhere),
		"postgres://user:12/hunter2@/db?host=" + url.QueryEscape(nowhere),
		"host=" + nowhere + " password='hunter2",
		"host=" + nowhere + " password = hunter2 port=none",
	} {
		_, err := postgres.Connect(t.Context(), address)
		require.Error(t, err, address)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestErrorsAreClassified(t *testing.T) {
	db := pgtest.Open(t)
	_, unreachable := postgres.Connect(t.Context(), "host="+t.TempDir())
	closed := pgtest.Open(t)
	closed.Pool.Close()
	for name, test := range map[string]struct {
		err                  error
		unavailable, badText bool
	}{
		"nil":           {},
		"deadline":      {err: context.DeadlineExceeded},
		"syntax":        {err: db.Exec(`SELEC`).Error},
		"NUL":           {err: db.Exec(`SELECT ?::text`, "a\x00").Error, badText: true},
		"NUL in JSON":   {err: db.Exec(`SELECT ?::jsonb`, `"\u0000"`).Error, badText: true},
		"invalid UTF-8": {err: db.Exec(`SELECT ?::text`, "\xff").Error, badText: true},
		"terminated":    {err: db.Exec(`SELECT pg_terminate_backend(pg_backend_pid())`).Error, unavailable: true},
		"unreachable":   {err: unreachable, unavailable: true},
		"closed pool":   {err: closed.Exec(`SELECT 1`).Error, unavailable: true},
	} {
		assert.Equal(t, test.unavailable, postgres.IsUnavailable(test.err), "%s: %v", name, test.err)
		assert.Equal(t, test.badText, postgres.IsBadText(test.err), "%s: %v", name, test.err)
	}
}
