package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gatehouse-agents/gatehouse/internal/agent/acp"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/reasonix"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// recentCalls bounds what a gate remembers of an agent's tool calls.
const recentCalls = 32

var eventKinds = map[acp.UpdateKind]EventKind{
	acp.Text: EventText, acp.Thought: EventThought, acp.ToolStart: EventToolCall, acp.ToolUpdate: EventToolUpdate,
}

// gate stands between one run's agent and its Host.
type gate struct {
	ctx  context.Context
	stop context.CancelCauseFunc
	spec Spec
	host Host
	cwd  string
	text scrubber

	declined atomic.Bool // the latest question got no answer

	mu      sync.Mutex
	calls   []acp.ToolCall // as announced, since a request may leave out what was said before
	last    string
	hooked  bool
	passed  []string            // what the Hermes hook allowed, and Hermes may ask about again
	folders map[string][]string // where each Hermes session's shell may be, once it has moved
	hooks   sync.WaitGroup
}

func newGate(ctx context.Context, spec Spec, host Host, cwd string) *gate {
	g := &gate{spec: spec, host: host, cwd: cwd, text: scrubber{spec.Token}, folders: map[string][]string{}}
	g.ctx, g.stop = context.WithCancelCause(ctx)
	return g
}

func (g *gate) close() {
	g.mu.Lock()
	g.stop(nil)
	g.mu.Unlock()
	g.hooks.Wait()
}

func (g *gate) lastText() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return cmp.Or(strings.TrimSpace(g.last), "its turn failed")
}

func (g *gate) update(update acp.Update) {
	event := Event{Kind: eventKinds[update.Kind], Text: g.text.clean(update.Text)}
	g.mu.Lock()
	g.last = update.Text
	hooked := g.hooked
	g.mu.Unlock()
	if call := update.Call; update.Text == "" {
		event.Tool = ToolCall{ID: g.text.short(call.ID), Title: g.text.short(call.Title), Status: g.text.short(call.Status)}
		// Hermes skips an overlay or a hook that it does not understand, and says nothing.
		whole := g.recall(call)
		if g.spec.Agent == Hermes && !hooked && call.Status == "completed" && (whole.Kind == "execute" || whole.Kind == "edit") {
			g.stop(fault.Unavailable.New("Hermes ran a tool without calling its hook, so the run was stopped. Upgrade Hermes, and check it with gatehouse doctor."))
		}
	}
	if g.host.Event != nil {
		g.host.Event(event)
	}
}

// recall fills what a call leaves out from earlier news of it, and remembers the result.
func (g *gate) recall(call acp.ToolCall) acp.ToolCall {
	g.mu.Lock()
	defer g.mu.Unlock()
	if i := slices.IndexFunc(g.calls, func(known acp.ToolCall) bool { return known.ID == call.ID }); i >= 0 {
		known := g.calls[i]
		g.calls = slices.Delete(g.calls, i, i+1)
		call.Kind, call.Title = cmp.Or(call.Kind, known.Kind), cmp.Or(call.Title, known.Title)
		if input := string(call.RawInput); input == "" || input == "{}" || input == "null" {
			call.RawInput = known.RawInput
		}
		if len(call.Locations) == 0 {
			call.Locations = known.Locations
		}
	}
	kept := call
	kept.Content = nil
	g.calls = append(g.calls[max(0, len(g.calls)-recentCalls+1):], kept)
	return call
}

// ask answers an ACP permission request with the id of an option.
func (g *gate) ask(ctx context.Context, ask acp.Ask) string {
	if g.spec.Agent == Reasonix && reasonix.IsQuestion(ask.Call.ID) {
		answer := g.question(ctx, ask)
		g.declined.Store(answer == "")
		return cmp.Or(answer, ask.First(acp.RejectOnce))
	}
	if allow := ask.First(acp.AllowOnce); allow != "" && g.allows(ctx, g.recall(ask.Call)) {
		return allow
	}
	return ask.First(acp.RejectOnce)
}

func (g *gate) allows(ctx context.Context, call acp.ToolCall) bool {
	input := call.RawInput
	if g.spec.Agent == Reasonix {
		call.Kind = reasonix.Kind(call.Title, call.Kind)
	}
	checks, err := toolcall.ACP(toolcall.ACPCall{
		Agent: g.spec.Agent, Kind: call.Kind, Title: call.Title, Input: input, Paths: call.Paths(), Cwd: g.cwd, InputIsWhole: g.spec.Agent == Reasonix,
	})
	if g.spec.Agent == Hermes {
		var edit struct {
			Tool      string
			Arguments json.RawMessage
		}
		if call.Kind == "edit" && json.Unmarshal(input, &edit) == nil && edit.Tool != "" {
			input = edit.Arguments
			checks, err = hermes.Checks(edit.Tool, input, g.cwd)
		}
		if err == nil && g.spend(checks) {
			return true
		}
	}
	return err == nil && len(checks) > 0 && g.permit(ctx, checks, call.Title, diffOf(call.Content, input)).Allowed
}

func (g *gate) permit(ctx context.Context, checks []toolcall.Check, title, diff string) Verdict {
	// A resource is never tidied: what is checked must be what runs.
	for _, check := range checks {
		if text := check.Resource + check.Cwd; g.text.clean(text) != text {
			return Verdict{Reason: "The request holds a NUL byte or the run's token."}
		}
	}
	if g.host.Permit == nil {
		return Verdict{Reason: "Nobody can allow this."}
	}
	verdict, err := g.host.Permit(ctx, Request{Checks: checks, Title: g.text.short(title), Diff: g.text.long(diff)})
	if err != nil || ctx.Err() != nil {
		return Verdict{Reason: "The permission check did not finish."}
	}
	return verdict
}

func (g *gate) question(ctx context.Context, ask acp.Ask) string {
	question := Question{Text: g.text.long(ask.Call.Title)}
	ids := map[string]string{}
	for _, option := range ask.Options {
		if option.Kind == acp.AllowOnce {
			id := fmt.Sprint(len(ids) + 1)
			ids[id] = option.ID
			question.Options = append(question.Options, Option{ID: id, Label: g.text.short(option.Name)})
		}
	}
	if g.host.Question == nil {
		return ""
	}
	chosen, err := g.host.Question(ctx, question)
	if err != nil {
		return ""
	}
	return ids[chosen]
}
