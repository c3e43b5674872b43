// Package hook is the program that an agent runs before each tool call. Agents
// go ahead when a hook fails, so every error from here must end in exit status 2.
package hook

import (
	"context"
	"errors"
	"io"
)

const maxInput = 10 << 20

// readInput gives up when ctx ends, since the agent may never close its end.
func readInput(ctx context.Context, in io.Reader) ([]byte, error) {
	var input []byte
	done := make(chan error, 1)
	go func() {
		var err error
		input, err = io.ReadAll(io.LimitReader(in, maxInput+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case err := <-done:
		if len(input) > maxInput {
			return nil, errors.New("the tool call is larger than 10 MiB")
		}
		return input, err
	}
}
