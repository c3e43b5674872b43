package postgres

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed migrations
var migrationFiles embed.FS

// migrationLock is the advisory lock's key: "gatehous" in ASCII.
const migrationLock int64 = 0x67617465686f7573

func embeddedMigrations() fs.FS {
	files, _ := fs.Sub(migrationFiles, "migrations") // Sub fails only on a malformed name.
	return files
}

// Alone runs work while no other process starts on the database. work decides whether to migrate.
func (db *DB) Alone(ctx context.Context, work func(migrate func() error) error) error {
	ctx = patient(ctx)
	// The lock has a connection of its own: closing it unlocks, and a pool of one cannot deadlock.
	lock, err := openSession(ctx, db.Pool.Config().ConnConfig, Timeout)
	if err != nil {
		return err
	}
	defer hangUp(ctx, lock.Conn)
	if _, err := lock.Exec(ctx, `SELECT pg_advisory_lock($1)`, migrationLock); err != nil {
		return fmt.Errorf("wait for another replica's migration: %w", err)
	}
	return work(func() error { return db.apply(ctx, embeddedMigrations()) })
}

func (db *DB) apply(ctx context.Context, files fs.FS) error {
	provider, err := goose.NewProvider(goose.DialectPostgres, db.sql, files, goose.WithAllowOutofOrder(true))
	if err != nil {
		return fmt.Errorf("read the migrations: %w", err)
	}
	if _, err := provider.GetDBVersion(ctx); err != nil { // This creates goose's table on first use.
		return fmt.Errorf("read the database's version: %w", err)
	}
	if err := db.refuseNewerSchema(ctx, provider); err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return db.migrateJobQueue(ctx)
}

// migrateJobQueue applies River's own migrations, which take no lock themselves.
func (db *DB) migrateJobQueue(ctx context.Context) error {
	migrator, err := rivermigrate.New(riverdatabasesql.New(db.sql), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return fmt.Errorf("migrate the job queue: %w", err)
	}
	return nil
}

// CheckSchema fails if a newer gatehouse has migrated the database.
func (db *DB) CheckSchema(ctx context.Context) error {
	provider, err := goose.NewProvider(goose.DialectPostgres, db.sql, embeddedMigrations())
	if err != nil {
		return fmt.Errorf("read the migrations: %w", err)
	}
	return db.refuseNewerSchema(ctx, provider)
}

// refuseNewerSchema keeps an old binary from deciding on rows whose newer restrictions it cannot see.
func (db *DB) refuseNewerSchema(ctx context.Context, provider *goose.Provider) error {
	rows, _ := db.Pool.Query(ctx, `SELECT version_id FROM goose_db_version WHERE version_id > 0 ORDER BY 1`) // CollectRows reports the error.
	applied, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil {
		return fmt.Errorf("read the database's version: %w", err)
	}
	known := provider.ListSources()
	for _, version := range applied {
		if !slices.ContainsFunc(known, func(s *goose.Source) bool { return s.Version == version }) {
			return fmt.Errorf("the database is newer than this gatehouse (it has migration %d): upgrade gatehouse, or restore a backup", version)
		}
	}
	return nil
}
