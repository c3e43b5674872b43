package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gatehouse-agents/gatehouse/internal/agent/acp"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// RecentCalls bounds what a run remembers of an agent's tool calls.
const RecentCalls = 32

var eventKinds = map[acp.UpdateKind]EventKind{
	acp.Text: EventText, acp.Thought: EventThought, acp.ToolStart: EventToolCall, acp.ToolUpdate: EventToolCall,
}

// gate stands between one run's agent and its Host.
type gate struct {
	ctx     context.Context
	stop    context.CancelCauseFunc
	stage   *Stage
	dialect Dialect

	declined atomic.Bool // the latest question got no answer

	mu    sync.Mutex
	calls []acp.ToolCall // as announced, since a request may leave out what was said before
	last  string
	hooks sync.WaitGroup
}

func (g *gate) close() {
	g.mu.Lock()
	g.stop(nil)
	g.mu.Unlock()
	g.hooks.Wait()
}

// isReady stops the run if the dialect finds that the agent is not.
func (g *gate) isReady() bool {
	if g.dialect.Ready != nil {
		if err := g.dialect.Ready(); err != nil {
			g.stop(err)
		}
	}
	return g.ctx.Err() == nil
}

func (g *gate) lastText() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return cmp.Or(strings.TrimSpace(g.last), "its turn failed")
}

func (g *gate) update(update acp.Update) {
	event := Event{Kind: eventKinds[update.Kind], Text: g.stage.Clean(update.Text)}
	g.mu.Lock()
	g.last = update.Text
	g.mu.Unlock()
	if call := update.Call; update.Text == "" {
		event.Tool = ToolCall{ID: g.stage.short(call.ID), Title: g.stage.short(call.Title), Status: g.stage.short(call.Status)}
		if whole := g.recall(call); g.dialect.Watch != nil {
			if err := g.dialect.Watch(whole); err != nil {
				g.stop(err)
			}
		}
	}
	g.stage.Emit(event)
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
	g.calls = append(g.calls[max(0, len(g.calls)-RecentCalls+1):], kept)
	return call
}

// ask answers an ACP permission request with the id of an option.
func (g *gate) ask(ctx context.Context, ask acp.Ask) string {
	if g.dialect.IsQuestion != nil && g.dialect.IsQuestion(ask.Call.ID) {
		answer := g.question(ctx, ask)
		g.declined.Store(answer == "")
		return cmp.Or(answer, ask.First(acp.RejectOnce))
	}
	call, allow := g.recall(ask.Call), ask.First(acp.AllowOnce)
	verdict, checked := Verdict{Reason: "The agent offered no way to allow it just once."}, false
	if allow != "" {
		verdict, checked = g.decide(ctx, call)
	}
	if verdict.Allowed {
		return allow
	}
	if refused := g.stage.Host.Refused; refused != nil && ctx.Err() == nil {
		refused(RefusedCall{CallID: call.ID, Title: g.stage.short(cmp.Or(call.Title, call.Kind)), Reason: verdict.Reason, Checked: checked})
	}
	return ask.First(acp.RejectOnce)
}

// decide also reports whether the Host was asked.
func (g *gate) decide(ctx context.Context, call acp.ToolCall) (verdict Verdict, checked bool) {
	asked := toolcall.ACPCall{Agent: g.stage.Spec.Agent, Kind: call.Kind, Title: call.Title, Input: call.RawInput, Paths: call.Paths(), Cwd: g.stage.Cwd}
	actions := g.dialect.Actions
	if actions == nil {
		actions = PlainActions
	}
	checks, passed, err := actions(&asked)
	switch {
	case err != nil:
		return Verdict{Reason: g.stage.short(fmt.Sprintf("The tool call cannot be checked: %v.", err))}, false
	case len(checks) == 0:
		return Verdict{Reason: "The tool call names nothing to check."}, false
	case passed:
		return Verdict{Allowed: true}, false
	}
	detail := diffOf(call.Content, asked.Input)
	if slices.ContainsFunc(checks, func(check policy.Action) bool { return check.Type == policy.Function && check.Arguments == "" }) {
		detail += string(asked.Input) // Its name alone tells neither what it does, nor one call from another.
	}
	return g.stage.Permit(ctx, checks, call.Title, detail), g.stage.areClean(checks)
}

// PlainActions is the Dialect.Actions of plain ACP.
func PlainActions(call *toolcall.ACPCall) (checks []policy.Action, passed bool, err error) {
	checks, err = toolcall.ACP(*call)
	return checks, false, err
}

// Emit tells the Host of an event.
func (s *Stage) Emit(event Event) {
	if s.Host.Event != nil {
		s.Host.Event(event)
	}
}

// Permit puts checks to the Host.
func (s *Stage) Permit(ctx context.Context, checks []policy.Action, title, diff string) Verdict {
	if !s.areClean(checks) { // They are never tidied: what is checked must be what runs.
		return Verdict{Reason: "The request holds a NUL byte or the run's token."}
	}
	if s.Host.Permit == nil {
		return Verdict{Reason: "Nobody can allow this."}
	}
	verdict, err := s.Host.Permit(ctx, Request{Checks: checks, Title: s.short(title), Diff: input.Cut(s.Clean(diff), longText)})
	if err != nil || ctx.Err() != nil {
		return Verdict{Reason: "The permission check did not finish."}
	}
	return verdict
}

func (s *Stage) areClean(checks []policy.Action) bool {
	return !slices.ContainsFunc(checks, func(check policy.Action) bool {
		text := check.Resource + check.Cwd + check.Arguments
		return s.Clean(text) != text
	})
}

func (g *gate) question(ctx context.Context, ask acp.Ask) string {
	question := Question{Text: g.stage.long(ask.Call.Title)}
	ids := map[string]string{}
	for _, option := range ask.Options {
		if option.Kind == acp.AllowOnce {
			id := fmt.Sprint(len(ids) + 1)
			ids[id] = option.ID
			question.Options = append(question.Options, Option{ID: id, Label: g.stage.short(option.Name)})
		}
	}
	if g.stage.Host.Question == nil {
		return ""
	}
	chosen, err := g.stage.Host.Question(ctx, question)
	if err != nil {
		return ""
	}
	return ids[chosen]
}
