package postgres

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"
)

const (
	pingInterval   = 5 * time.Second
	pingTimeout    = 5 * time.Second
	firstReconnect = 50 * time.Millisecond
	lastReconnect  = 2 * time.Second
)

// Notify tells every replica's Listener to look again, once tx commits. The payload must be under 8,000 bytes.
func Notify(tx *gorm.DB, channel, payload string) error {
	if err := tx.Exec(`SELECT pg_notify(?, ?)`, channel, payload).Error; err != nil {
		return fmt.Errorf("notify %s: %w", channel, err)
	}
	return nil
}

// Listener relays notifications from one dedicated connection.
type Listener struct {
	config   *pgx.ConnConfig
	handlers map[string][]func(payload string)
}

// NewListener returns a Listener on db's database. It connects in Run.
func NewListener(db *DB) *Listener {
	config := db.Pool.Config().ConnConfig
	config.RuntimeParams["application_name"] = "gatehouse-listener"
	return &Listener{config: config, handlers: map[string][]func(string){}}
}

// Handle has look called for each notification on channel, and with "" whenever some may have been missed.
// Call it before Run. All handlers share one goroutine, so look must not block.
func (l *Listener) Handle(channel string, look func(payload string)) {
	l.handlers[channel] = append(l.handlers[channel], look)
}

// Run listens until ctx ends, reconnecting as often as needed.
func (l *Listener) Run(ctx context.Context) {
	delay := firstReconnect
	for {
		began := time.Now()
		err := l.listen(ctx)
		if ctx.Err() != nil {
			return
		}
		if time.Since(began) > lastReconnect {
			delay = firstReconnect
		}
		slog.WarnContext(ctx, "lost the connection for live updates; reconnecting", "error", err)
		if pause(ctx, delay) != nil {
			return
		}
		delay = min(2*delay, lastReconnect)
	}
}

func (l *Listener) listen(ctx context.Context) error {
	conn, err := pgx.ConnectConfig(ctx, l.config)
	if err != nil {
		return err
	}
	defer hangUp(ctx, conn)

	for channel := range l.handlers {
		if err := execPromptly(ctx, conn, "LISTEN "+pgx.Identifier{channel}.Sanitize()); err != nil {
			return err
		}
	}
	for channel := range l.handlers {
		l.dispatch(channel, "")
	}
	for {
		if err := l.relayOne(ctx, conn); err != nil {
			return err
		}
	}
}

// relayOne waits for a notification. After a silence it pings, since a dead peer is silent too.
func (l *Listener) relayOne(ctx context.Context, conn *pgx.Conn) error {
	wait, cancel := context.WithTimeout(ctx, pingInterval)
	defer cancel()
	notification, err := conn.WaitForNotification(wait)
	switch {
	case err == nil:
		l.dispatch(notification.Channel, notification.Payload)
		return nil
	case wait.Err() != nil:
		return execPromptly(ctx, conn, "-- ping")
	default:
		return err
	}
}

func (l *Listener) dispatch(channel, payload string) {
	for _, look := range l.handlers[channel] {
		look(payload)
	}
}

func execPromptly(ctx context.Context, conn *pgx.Conn, statement string) error {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	_, err := conn.Exec(ctx, statement)
	return err
}

// hangUp closes conn politely, even when ctx has ended.
func hangUp(ctx context.Context, conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = conn.Close(ctx) // The socket is closed whatever the error.
}

// pause sleeps for d, or returns ctx's error.
func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
