// Package pgtest gives each test a real, migrated Postgres database of its own.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

const template = "migrated"

var (
	dataDir   string
	instance  *postgres.Private
	started   = sync.OnceValue(start)
	databases atomic.Int64
)

// Main is the body of a TestMain. It runs the tests, which share one instance started on first use, and exits.
func Main(m *testing.M) {
	os.Exit(Run(m))
}

// Run is Main for a TestMain that has cleaning up of its own to do: it returns the exit code.
func Run(m *testing.M) int {
	var err error
	if dataDir, err = os.MkdirTemp("", "pgtest"); err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		return 1
	}
	code := m.Run()
	if instance != nil {
		err = instance.Stop()
	}
	if err := errors.Join(err, os.RemoveAll(dataDir)); err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		return 1
	}
	return code
}

// URL returns the address of a fresh, migrated database, which is dropped when the test ends.
func URL(t testing.TB) string {
	t.Helper()
	return copyOf(t, template)
}

// EmptyURL is URL without the migrations.
func EmptyURL(t testing.TB) string {
	t.Helper()
	return copyOf(t, "template0")
}

// Open connects to a fresh, migrated database until the test ends.
func Open(t testing.TB) *postgres.DB {
	t.Helper()
	db, err := postgres.Connect(t.Context(), URL(t))
	require.NoError(t, err)
	t.Cleanup(db.Close)
	return db
}

func copyOf(t testing.TB, source string) string {
	t.Helper()
	require.NotEmpty(t, dataDir, "call pgtest.Main from this package's TestMain")
	require.NoError(t, started())
	name := fmt.Sprintf("test_%d", databases.Add(1))
	require.NoError(t, administer("CREATE DATABASE "+name+" TEMPLATE "+source))
	t.Cleanup(func() { require.NoError(t, administer("DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")) })
	return urlOf(name)
}

func start() (err error) {
	ctx := context.Background()
	if instance, err = postgres.StartThrowaway(ctx, dataDir); err != nil {
		return err
	}
	if err := administer("CREATE DATABASE " + template); err != nil {
		return err
	}
	db, err := postgres.Connect(ctx, urlOf(template))
	if err != nil {
		return err
	}
	defer db.Close()
	return db.Alone(ctx, func(migrate func() error) error { return migrate() })
}

func administer(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, instance.URL())
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

func urlOf(database string) string {
	return strings.Replace(instance.URL(), "/postgres?", "/"+database+"?", 1)
}
