package jobs_test

import (
	"context"
	"errors"
	"testing"

	"github.com/riverqueue/river"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/postgres/jobs"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type note struct{ Text string }

func (note) Kind() string { return "note" }

func TestAJobIsWorkedOnlyIfItsTransactionCommits(t *testing.T) {
	db := pgtest.Open(t)
	client, err := jobs.New(db)
	require.NoError(t, err)
	worked := make(chan string, 2)
	jobs.Register(client, "notes", 1, river.WorkFunc(func(_ context.Context, job *river.Job[note]) error {
		worked <- job.Args.Text
		return nil
	}))
	insert := func(text string, outcome error) error {
		return db.WithContext(t.Context()).Transaction(func(tx *gorm.DB) error {
			_, err := client.Insert(tx, note{text}, &river.InsertOpts{Queue: "notes"})
			return errors.Join(err, outcome)
		})
	}
	require.Error(t, insert("rolled back", errors.New("no")))
	require.NoError(t, insert("committed", nil))
	_, err = client.Insert(db.DB, note{"no transaction"}, nil)
	require.ErrorContains(t, err, "inside a transaction")

	stop, err := client.Start(t.Context())
	require.NoError(t, err)
	require.Equal(t, "committed", <-worked)
	stop()
	require.Empty(t, worked)
}
