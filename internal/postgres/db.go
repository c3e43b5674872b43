// Package postgres opens and migrates Gatehouse's database, relays its notifications,
// and runs a private instance for installations that bring none.
package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	gormpostgres "gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// Options.PoolSize and the URL's pool_max_conns and connect_timeout override these.
const (
	defaultPoolSize       = 20
	defaultConnectTimeout = 5 * time.Second
)

// errBadURL never quotes the URL, which may hold a password.
var errBadURL = errors.New("the database URL is not valid: write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
	"percent-encode special characters in the password, and check that any certificate files it names can be read")

// DB is one connection pool, seen through gorm and through pgx.
type DB struct {
	*gorm.DB
	Pool *pgxpool.Pool

	sql *sql.DB
}

// Close waits for connections in use and closes the pool.
func (db *DB) Close() {
	_ = db.sql.Close() // It only borrows the pool's connections.
	db.Pool.Close()
}

// Connect opens a pool on the database at url, and migrates nothing.
func Connect(ctx context.Context, url string) (*DB, error) { return ConnectWith(ctx, url, Options{}) }

// Options shape the pool.
type Options struct {
	// PoolSize is 0 for the default.
	PoolSize int32
	// Reserve keeps the whole pool open behind a pooler, and makes it no larger than the pooler can serve.
	Reserve bool
}

// ConnectWith is Connect with options.
func ConnectWith(ctx context.Context, url string, options Options) (*DB, error) {
	config, err := poolConfig(url)
	if err != nil {
		return nil, err
	}
	config.MaxConns = cmp.Or(options.PoolSize, config.MaxConns)
	pool, err := openPool(ctx, config, options.Reserve)
	if err != nil {
		return nil, err
	}
	db := &DB{Pool: pool, sql: stdlib.OpenDBFromPool(pool)}
	if err := pool.Ping(ctx); err != nil {
		db.Close()
		return nil, fmt.Errorf("connect to Postgres: %w", err)
	}
	db.DB, err = gorm.Open(gormpostgres.New(gormpostgres.Config{Conn: db.sql}), &gorm.Config{
		SkipDefaultTransaction: true,
		TranslateError:         true,
		DisableAutomaticPing:   true,
		Logger:                 logger.Discard,
		// Postgres keeps microseconds, so a row equals itself after a round trip.
		NowFunc: func() time.Time { return time.Now().UTC().Truncate(time.Microsecond) },
	})
	if err != nil {
		db.Close()
		return nil, fmt.Errorf("connect to Postgres: %w", err)
	}
	return db, nil
}

func poolConfig(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, errBadURL
	}
	conn := config.ConnConfig
	// An unescaped @ or / in a password spills the rest of it into names that connection errors quote.
	if inHost := strings.Contains(conn.Host, "@") && !strings.HasPrefix(conn.Host, "/"); inHost || strings.Contains(conn.Database, "@") {
		return nil, errBadURL
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = defaultConnectTimeout
	}
	if conn.RuntimeParams["application_name"] == "" {
		conn.RuntimeParams["application_name"] = "gatehouse"
	}
	conn.RuntimeParams["timezone"] = "UTC"
	conn.Tracer = timeouts{}
	config.AfterConnect = prepareSession
	return config, nil
}

func prepareSession(ctx context.Context, conn *pgx.Conn) error {
	conn.TypeMap().RegisterType(&pgtype.Type{
		Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC},
	})
	// An acknowledged audit row must survive a crash. Stronger settings, such as remote_apply, stay.
	// And a replica that freezes in a transaction must not keep its locks from the others for ever.
	_, err := conn.Exec(ctx, `
		SELECT set_config(name, wanted, false)
		FROM (VALUES ('synchronous_commit', 'off', 'on'), ('idle_in_transaction_session_timeout', '0', '2min')) AS s(name, unsafe, wanted)
		WHERE current_setting(name) = unsafe`)
	return err
}
