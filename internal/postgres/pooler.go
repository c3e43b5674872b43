package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// A pooler such as PgBouncer accepts any number of clients, and silently holds back the statements
// of those for which it has no session. So a server finds out what it can have, and keeps that.
const (
	listeners = 2
	// spareSessions are left for commands and backups.
	spareSessions = 3
	leastPool     = 2
	sessionWait   = 3 * time.Second
	// sizingLock is the advisory lock's key: "poolsize" in ASCII.
	sizingLock int64 = 0x706f6f6c73697a65
)

var errSharedSessions = errors.New("the pooler at the database URL gives several clients one session, which breaks LISTEN and locks: " +
	"set its pool_mode to session, or connect to Postgres directly")

// session is a connection that Postgres itself has answered.
type session struct {
	*pgx.Conn
	backend uint32
}

// pooled relies on a pooler's making up the process id that it tells a client.
func (s session) pooled() bool { return s.backend != s.PgConn().PID() }

func openSession(ctx context.Context, config *pgx.ConnConfig, wait time.Duration) (s session, err error) {
	if s.Conn, err = pgx.ConnectConfig(ctx, config); err != nil {
		return s, fmt.Errorf("connect to Postgres (is it running, and is the database URL right?): %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if err := s.QueryRow(ctx, "SELECT pg_backend_pid()", pgx.QueryExecModeSimpleProtocol).Scan(&s.backend); err != nil {
		hangUp(ctx, s.Conn)
		return s, fmt.Errorf("connect to Postgres: it took the connection but ran no statement (has a pooler such as PgBouncer no session free?): %w", err)
	}
	return s, nil
}

// openPool opens a pool that a pooler in between can serve.
func openPool(ctx context.Context, config *pgxpool.Config, reserve bool) (*pgxpool.Pool, error) {
	first, err := openSession(ctx, config.ConnConfig, Timeout)
	if err != nil {
		return nil, err
	}
	defer hangUp(ctx, first.Conn)
	if !first.pooled() {
		return pgxpool.NewWithConfig(ctx, config)
	}
	if !reserve {
		free, err := countSessions(ctx, first, spareSessions)
		if err != nil {
			return nil, err
		}
		config.MaxConns = max(1, free-1) // The other is for the migration's lock, and then for the listener.
		return pgxpool.NewWithConfig(ctx, config)
	}
	// Replicas that start at once count in turn. Hanging up unlocks, in any mode of the pooler.
	if _, err := first.Exec(patient(ctx), fmt.Sprintf("BEGIN; SELECT pg_advisory_xact_lock(%d)", sizingLock)); err != nil {
		return nil, fmt.Errorf("wait for another replica to count the pooler's sessions: %w", err)
	}
	if config.MaxConns, err = fittingSize(ctx, first, config.MaxConns); err != nil {
		return nil, err
	}
	config.MinConns = config.MaxConns
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := fill(ctx, pool); err != nil {
		pool.Close()
		return nil, fmt.Errorf("take %d of the pooler's sessions: %w", config.MaxConns, err)
	}
	return pool, nil
}

// fittingSize takes about half of a pooler that is too small, so that another replica or a worker can start.
func fittingSize(ctx context.Context, first session, wanted int32) (int32, error) {
	needed := wanted + listeners + spareSessions
	free, err := countSessions(ctx, first, needed)
	if err != nil || free == needed {
		return wanted, err
	}
	size := min(wanted, (free-listeners)/2)
	if size < min(wanted, leastPool) {
		return 0, fmt.Errorf("the pooler at the database URL has only %d sessions free, and this process needs at least %d and wants %d: "+
			"raise its pool size (default_pool_size in PgBouncer), or lower the other replicas' --database-pool-size", free, 2*leastPool+listeners, needed)
	}
	if size < wanted {
		slog.WarnContext(ctx, "the pooler has too few sessions free, so this process uses a smaller pool; raise the pooler's pool size, or lower --database-pool-size",
			"free", free, "wanted", needed, "pool", size)
	}
	return size, nil
}

// countSessions returns how many sessions can be open at once, up to most.
func countSessions(ctx context.Context, first session, most int32) (count int32, err error) {
	backends := map[uint32]bool{first.backend: true}
	for count = 1; count < most; count++ {
		next, err := openSession(ctx, first.Config(), sessionWait)
		if err != nil {
			break
		}
		defer hangUp(ctx, next.Conn)
		if backends[next.backend] {
			return 0, errSharedSessions
		}
		backends[next.backend] = true
	}
	return count, ctx.Err()
}

func fill(ctx context.Context, pool *pgxpool.Pool) error {
	for range pool.Config().MaxConns {
		conn, err := pool.Acquire(ctx)
		if err != nil {
			return err
		}
		defer conn.Release()
	}
	return nil
}
