// Package public decides what a client may see of an error.
package public

import (
	"context"
	"errors"
	"log/slog"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/metrics"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/redact"
)

// InternalMessage stands for every error that a client may not see.
const InternalMessage = "the server failed; its log has the details"

// Error returns what a client of any transport may see of err, and logs the rest.
func Error(ctx context.Context, err error) *fault.Error {
	shown := visible(ctx, err)
	// A client that hangs up must not set off an alert.
	if shown.Code != fault.Unavailable || !errors.Is(context.Cause(ctx), context.Canceled) {
		metrics.Errors.WithLabelValues(string(shown.Code)).Inc()
	}
	return shown
}

func visible(ctx context.Context, err error) *fault.Error {
	known, isKnown := errors.AsType[*fault.Error](err)
	switch {
	case isKnown && known.Cause == nil:
		return &fault.Error{Code: known.Code, Message: redact.Secrets(known.Message), Passing: known.Passing}
	case postgres.IsBadText(err):
		return &fault.Error{Code: fault.InvalidInput, Message: "text must be UTF-8 with no NUL byte"}
	case isKnown:
	case ctx.Err() != nil:
		known, _ = errors.AsType[*fault.Error](EndOf(ctx))
		return known
	case postgres.IsOutage(ctx, err):
		known = &fault.Error{Code: fault.Unavailable, Message: "the database cannot be reached, or did not answer in time; try again"}
	default:
		known = &fault.Error{Code: fault.Internal, Message: InternalMessage}
	}
	slog.ErrorContext(ctx, "request failed", "code", known.Code, "error", redact.Secrets(err.Error()))
	return &fault.Error{Code: known.Code, Message: redact.Secrets(known.Message)}
}

// EndOf explains why ctx ended.
func EndOf(ctx context.Context) error {
	if cause := context.Cause(ctx); fault.Is(cause) {
		return cause
	}
	return fault.Unavailable.New("the request ended before it had an answer; try again")
}
