// Package hook is the program that an agent runs before each tool call. Agents
// go ahead when a hook fails, so every error from here must end in exit status 2.
package hook

import (
	"context"
	"fmt"
	"io"
)

const maxInput = 10 << 20

// readInput gives up when ctx ends, since the agent may never close its end.
func readInput(ctx context.Context, in io.Reader, limit int) ([]byte, error) {
	input, err := within(ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(in, int64(limit)+1)) })
	if len(input) > limit {
		return nil, fmt.Errorf("the tool call is larger than %d MiB", limit>>20)
	}
	return input, err
}

// within returns when work does or ctx ends. Work left behind ends with the process.
func within[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer recoverInto(&err)
		value, err = work()
	}()
	select {
	case <-ctx.Done():
		return none, context.Cause(ctx)
	case err := <-done:
		return value, err
	}
}

// recoverInto makes a panic an error. With GOTRACEBACK=crash it would end in a signal, which agents take for consent.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the hook crashed: %v", cause)
	}
}
