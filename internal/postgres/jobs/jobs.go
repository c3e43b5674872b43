// Package jobs is the durable queue, River on Gatehouse's own pool.
// Any process can insert a job; only one that calls Start works them.
package jobs

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

// Client inserts and works jobs.
type Client struct {
	driver   *riverdatabasesql.Driver
	inserter *river.Client[*sql.Tx]
	workers  *river.Workers
	queues   map[string]river.QueueConfig
}

// New returns a Client with no workers.
func New(db *postgres.DB) (*Client, error) {
	pool, err := db.DB.DB()
	if err != nil {
		return nil, fmt.Errorf("open the job queue: %w", err)
	}
	c := &Client{
		driver:  riverdatabasesql.NewWithPgxListener(pool, db.Pool),
		workers: river.NewWorkers(), queues: map[string]river.QueueConfig{},
	}
	if c.inserter, err = river.NewClient(c.driver, config()); err != nil {
		return nil, fmt.Errorf("open the job queue: %w", err)
	}
	return c, nil
}

func config() *river.Config {
	return &river.Config{
		// A person is waiting for a run to start.
		FetchCooldown: river.FetchCooldownMin,
		Logger:        slog.New(warningsOnly{slog.Default().Handler()}),
	}
}

// Register has this process work a queue, at most concurrency jobs at once. With 0 it leaves
// the queue to other processes. Call it before Start. Each kind of job needs a queue of its own.
func Register[T river.JobArgs](c *Client, queue string, concurrency int, worker river.Worker[T]) {
	river.AddWorker(c.workers, worker)
	if concurrency > 0 {
		c.queues[queue] = river.QueueConfig{MaxWorkers: concurrency}
	}
}

// Insert queues a job if tx, which must be a transaction, commits. It returns the job's id.
func (c *Client) Insert(tx *gorm.DB, args river.JobArgs, opts *river.InsertOpts) (int64, error) {
	sqlTx, ok := tx.Statement.ConnPool.(*sql.Tx)
	if !ok {
		return 0, errors.New("a job must be inserted inside a transaction")
	}
	inserted, err := c.inserter.InsertTx(tx.Statement.Context, sqlTx, args, opts)
	if err != nil {
		return 0, fmt.Errorf("queue a %s job: %w", args.Kind(), err)
	}
	return inserted.Job.ID, nil
}

// Start works the registered queues. The returned stop cancels the context of each job in hand, and waits for them.
func (c *Client) Start(ctx context.Context) (stop func(), err error) {
	if len(c.queues) == 0 {
		return func() {}, nil
	}
	settings := config()
	settings.Workers, settings.Queues = c.workers, c.queues
	client, err := river.NewClient(c.driver, settings)
	if err != nil {
		return nil, fmt.Errorf("start the job workers: %w", err)
	}
	ctx = context.WithoutCancel(ctx)
	if err := client.Start(ctx); err != nil {
		return nil, fmt.Errorf("start the job workers: %w", err)
	}
	return func() {
		ctx, cancel := context.WithTimeout(ctx, stopTimeout)
		defer cancel()
		if err := client.StopAndCancel(ctx); err != nil {
			slog.WarnContext(ctx, "gave up waiting for jobs to stop", "error", err)
		}
	}, nil
}

const stopTimeout = 20 * time.Second

// warningsOnly drops River's reports of routine work.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
