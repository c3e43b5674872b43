package postgres_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
)

func TestListenerRelaysCommitsAndLooksAgainAfterReconnecting(t *testing.T) {
	db := pgtest.Open(t)
	looks := make(chan string, 10)
	listener := postgres.NewListener(db)
	listener.Handle("Asks", func(payload string) { looks <- payload })
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { listener.Run(ctx) })
	defer running.Wait()
	defer cancel()
	require.Empty(t, <-looks)

	abort := errors.New("abort")
	require.ErrorIs(t, db.Transaction(func(tx *gorm.DB) error {
		require.NoError(t, postgres.Notify(tx, "Asks", "rolled back"))
		return abort
	}), abort)
	require.NoError(t, postgres.Notify(db.DB, "other", "not ours"))
	require.NoError(t, postgres.Notify(db.DB, "Asks", "it's committed"))
	require.Equal(t, "it's committed", <-looks)

	cut := db.Exec(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE application_name = 'gatehouse-listener' AND datname = current_database()`)
	require.NoError(t, cut.Error)
	require.EqualValues(t, 1, cut.RowsAffected)
	require.Empty(t, <-looks)
	require.NoError(t, postgres.Notify(db.DB, "Asks", "again"))
	require.Equal(t, "again", <-looks)
}
