// Package hook is the program that an agent runs before each tool call. Agents
// go ahead when a hook fails, so every error from here must end in exit status 2.
package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const maxInput = 10 << 20

// readInput gives up when ctx ends, since the agent may never close its end.
func readInput(ctx context.Context, in io.Reader) ([]byte, error) {
	input, err := within(ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(in, maxInput+1)) })
	if len(input) > maxInput {
		return nil, errors.New("the tool call is larger than 10 MiB")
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

// call is a tool call, as both hosts describe it.
type call struct {
	tool, session, cwd string
	input              json.RawMessage
}

func (h *Host) parse(input []byte) (call, error) {
	// A struct would match keys in any letter case.
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(bytes.TrimPrefix(input, []byte("\ufeff")), &fields); err != nil {
		return call{}, errors.New("the input is not one JSON object in UTF-8")
	}
	c, event := call{input: fields["tool_input"]}, h.Event
	for key, text := range map[string]*string{"hook_event_name": &event, "tool_name": &c.tool, "session_id": &c.session, "cwd": &c.cwd} {
		if value, ok := fields[key]; ok && json.Unmarshal(value, text) != nil {
			return call{}, fmt.Errorf("the input's %s is not text", key)
		}
	}
	if event != h.Event {
		return call{}, fmt.Errorf("the input is a %q event, and this hook is for %s's %s", event, h.Title, h.Event)
	}
	return c, nil
}
