package resolvers

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
)

type endKey struct{}

// endable lets stream end a subscription with an error, which a channel cannot carry.
func endable(ctx context.Context) context.Context {
	ctx, end := context.WithCancelCause(ctx)
	return context.WithValue(ctx, endKey{}, end)
}

// stream turns a service's subscription, which sends until it returns, into gqlgen's.
func stream[T any](ctx context.Context, subscribe func(send func(T)) error) (<-chan T, error) {
	events := make(chan T)
	go func() {
		defer close(events)
		err := subscribe(func(event T) {
			select {
			case events <- event:
			case <-ctx.Done():
			}
		})
		if err != nil {
			ctx.Value(endKey{}).(context.CancelCauseFunc)(public.Error(ctx, err))
		}
	}()
	return events, nil
}
