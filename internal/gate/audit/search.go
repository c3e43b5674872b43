package audit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

// maxSearch bounds one search of the log. No index serves a text, a result or a stage, since every
// check would pay for it. It ends before postgres.Timeout, which would report an outage.
const maxSearch = postgres.Timeout - 5*time.Second

// search returns all that read finds within the limit, or an error. It never returns a part.
func search[T any](ctx context.Context, limit time.Duration, read func(context.Context) (T, error)) (T, error) {
	tooSlow := fault.LimitExceeded.New("the search did not finish in %s; narrow it with since and until, or to one user", limit)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, tooSlow)
	defer cancel()
	found, err := read(ctx)
	switch {
	case err == nil:
		return found, nil
	case errors.Is(context.Cause(ctx), tooSlow):
		return found, tooSlow
	}
	return found, fmt.Errorf("search the audit log: %w", err)
}
