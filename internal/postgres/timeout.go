package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Timeout bounds each statement, and each wait for a connection.
const Timeout = 15 * time.Second

// timeouts is a tracer only because pgx runs each call with the context that its tracer
// returns. Postgres's own statement_timeout is no help when Postgres is what hangs.
type timeouts struct{}

type (
	patientKey struct{}
	releaseKey struct{}
)

// patient lifts Timeout, for work whose length depends on the size of the database.
func patient(ctx context.Context) context.Context { return context.WithValue(ctx, patientKey{}, true) }

func bound(ctx context.Context) context.Context {
	if ctx.Value(patientKey{}) != nil {
		return ctx
	}
	ctx, release := context.WithTimeout(ctx, Timeout)
	return context.WithValue(ctx, releaseKey{}, release)
}

func unbind(ctx context.Context) {
	if release, ok := ctx.Value(releaseKey{}).(context.CancelFunc); ok {
		release()
	}
}

func (timeouts) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	return bound(ctx)
}

func (timeouts) TraceQueryEnd(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryEndData) { unbind(ctx) }

func (timeouts) TraceAcquireStart(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireStartData) context.Context {
	return bound(ctx)
}

func (timeouts) TraceAcquireEnd(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireEndData) {
	unbind(ctx)
}
