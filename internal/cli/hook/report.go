package hook

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	// reportPatience is short, since the agent waits for a report and gains nothing by it.
	reportPatience = 2 * time.Second
	// maxReport has room for the call's output, which comes with it and is not sent on.
	maxReport = 64 << 20
	maxCallID = 255
)

// report tells the server how the tool call on in ended.
func report(ctx context.Context, h agent.Hook, server *client.Client, in io.Reader) (err error) {
	defer recoverInto(&err)
	text, err := readInput(ctx, in, maxReport)
	if err != nil {
		return err
	}
	for _, sender := range supported.All[agent.Borrower]() {
		if sent, checked := sender.Borrowed(text); sent && checked && sender.ID() != h.ID() {
			return nil // Its own hook reports the call, as the caller that checked it.
		} else if sent {
			h = sender
		}
	}
	reporter, ok := h.(agent.Reporter)
	if !ok {
		return errors.New(h.Name() + " runs no hook after a call")
	}
	c, err := h.Parse(withoutEvent(text))
	if err != nil {
		return err
	}
	c.Event = gjson.GetBytes(text, eventField).Str
	actions, err := within(ctx, func() ([]policy.Action, error) {
		actions, err := h.Actions(c)
		if err != nil {
			return nil, err
		}
		return machine.Here().Resolve(actions)
	})
	if err != nil || len(actions) == 0 { // What needs no check would be flagged for having had none.
		return err
	}
	// To the agent, a call that the gateway refused has run too. One that it sent on is in the audit log already.
	if callsGateway(ctx, h, c, actions, mcpconfig.Gateway{Server: server.URL(), AfterCall: true}) {
		return nil
	}
	if checkArguments(actions) != nil { // It ran although no check could take them, and must be flagged.
		for i := range actions {
			actions[i].Arguments = ""
		}
	}
	return server.Report(ctx, models.ToolCallReportInput{
		ConversationID: c.Session, CallID: callID(c), Actions: actions, Outcome: reporter.Outcome(c), LocalServers: slices.ContainsFunc(actions, isMCP),
	})
}

const eventField = "hook_event_name"

// withoutEvent lets Parse, which refuses any event but its own, read the call exactly as it did for the check.
func withoutEvent(text []byte) []byte {
	event := gjson.GetBytes(text, eventField)
	if event.Type != gjson.String {
		return text
	}
	return fmt.Appendf(nil, "%snull%s", text[:event.Index], text[event.Index+len(event.Raw):])
}

// callID fits the agent's id to the server's limits, since a check that is refused would block the call.
func callID(c agent.Call) string {
	id := gjson.GetBytes(c.Sent, "tool_use_id").Str
	if input.Cut(id, maxCallID) != id {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(id)))
	}
	return id
}
