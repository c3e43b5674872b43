package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent/acp"
	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// exitGrace lets an agent save its session after its input closes.
const exitGrace = 2 * time.Second

// Converse starts Args, and holds the turn over ACP.
func (s *Stage) Converse(ctx context.Context, dialect Dialect) (Outcome, error) {
	r, spec, g := s.registry, s.Spec, &gate{stage: s, dialect: dialect}
	g.ctx, g.stop = context.WithCancelCause(ctx)
	defer g.close()
	if dialect.Hook != nil {
		r.gates.Store(spec.Token, g)
		defer r.gates.Delete(spec.Token)
	}
	tools, err := s.toolServer(dialect)
	if err != nil {
		return Outcome{}, err
	}
	process, err := s.Start()
	if err != nil {
		return Outcome{}, err
	}

	turn := acp.Turn{
		Cwd: s.Cwd, SessionID: spec.SessionID, StartTimeout: s.Config.StartTimeout, Options: dialect.Options, Tools: tools,
		Prompt: func(resumed bool) string {
			if !g.isReady() {
				return ""
			}
			return prompt(spec, dialect.ToolHint, resumed)
		},
	}
	var usage Usage
	client := acp.Client{Update: g.update, Ask: g.ask}
	if dialect.Usage != nil {
		client.Notify = func(method string, params json.RawMessage) {
			if counted, ok := dialect.Usage(method, params); ok {
				usage = counted
			}
		}
	}
	result, err := acp.Run(g.ctx, process, turn, client)
	if err == nil || errors.Is(err, acp.ErrDisconnected) {
		process.Stop(exitGrace)
	} else {
		process.Stop(0)
	}
	if result.InputTokens > 0 {
		usage = Usage{result.InputTokens, result.OutputTokens}
	}
	outcome := Outcome{SessionID: s.Clean(result.SessionID), StopReason: s.short(result.StopReason), Usage: usage}
	cancelledTooLate := err == nil && ctx.Err() != nil
	_, refused := errors.AsType[*acp.Refusal](err)
	if stopped := refused && !g.isReady() || g.ctx.Err() != nil; stopped && !cancelledTooLate {
		return outcome, context.Cause(g.ctx)
	}
	if refused && g.declined.Load() { // how an agent that asks questions ends such a turn
		outcome.StopReason = "cancelled"
		return outcome, nil
	}
	if err == nil && result.StopReason == "error" {
		err = &acp.Refusal{Text: g.lastText()}
	}
	return outcome, s.explain(err, process, result.SessionID != "")
}

// toolServer offers the built-in tools, if the run has any.
func (s *Stage) toolServer(dialect Dialect) (acp.ToolServer, error) {
	if len(s.Spec.Tools) == 0 {
		return acp.ToolServer{}, nil
	}
	self, err := s.Box.Self()
	return acp.ToolServer{Name: ToolServer, URL: s.URL() + "/mcp", Token: s.Spec.Token, Self: self, Unadvertised: dialect.TakesHTTPTools}, err
}

// explain turns the way in which a turn broke into a fault. The agent's standard error goes only to the log.
func (s *Stage) explain(err error, process *sandbox.Process, hadSession bool) error {
	if err == nil {
		return nil
	}
	private := fmt.Errorf("%s; its last output: %q", s.Clean(err.Error()), s.Clean(process.Stderr()))
	refusal, refused := errors.AsType[*acp.Refusal](err)
	switch {
	case refused:
		said := refusal.Text
		if s.Config.DataDir != "" {
			said = strings.ReplaceAll(said, s.Config.DataDir, "…")
		}
		return fault.Unavailable.Wrap(private, "The agent reported an error: %s", s.short(said))
	case errors.Is(err, acp.ErrDisconnected) && !hadSession && !s.Config.Unsandboxed:
		return fault.Unavailable.Wrap(private, "The agent exited with status %d as it started. The server's log has its last output. "+
			"In the sandbox it sees only its own program and the system's folders: name any others that it reads with --agent-path.", process.ExitCode())
	case errors.Is(err, acp.ErrDisconnected):
		return fault.Unavailable.Wrap(private, "The agent exited with status %d before it finished. The server's log has its last output.", process.ExitCode())
	case errors.Is(err, acp.ErrStartTimeout), errors.Is(err, acp.ErrLineTooLong), errors.Is(err, acp.ErrFlood), errors.Is(err, acp.ErrProtocol):
		return fault.Unavailable.Wrap(private, "The run was stopped: %s. Check the agent with gatehouse doctor.", err)
	default:
		return private
	}
}
