package run

import (
	"cmp"
	"context"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/internal/run/egress"
	"github.com/gatehouse-agents/gatehouse/internal/run/tools"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// bind makes an input the run's.
func (t *turn) bind(in gate.Input) gate.Input {
	confinement := *cmp.Or(in.Confinement, &models.Confinement{})
	confinement.Roots = t.run.Roots
	in.RunID, in.ConversationID, in.ProjectID, in.Confinement = t.run.ID, t.run.ConversationID, t.run.ProjectID, &confinement
	return in
}

func (t *turn) evaluate(ctx context.Context, in gate.Input) (*models.Decision, error) {
	return t.needs.Gate.Evaluate(ctx, t.run.Caller(), t.bind(in))
}

// check decides a tool call, and waits for a person if it must.
func (t *turn) check(ctx context.Context, in gate.Input) (*models.Decision, error) {
	decision, err := t.needs.Gate.Check(ctx, t.run.Caller(), t.bind(in), 0)
	if err != nil || decision.Result != policy.AskUser {
		return decision, cmp.Or(err, ctx.Err())
	}
	id := decision.Request.ID
	t.events.add(&models.RunEvent{Kind: models.EventAsk, RequestID: &id})
	defer t.events.add(&models.RunEvent{Kind: models.EventAsk, RequestID: &id})
	return tools.Await(ctx, t.needs.Gate.Approvals, t.run.Caller(), decision)
}

// sandboxMounts are what a sandbox has of its own.
var sandboxMounts = sync.OnceValue(func() []policy.Root {
	mounts := []policy.Root{{Path: "/tmp", Access: policy.Write}, {Path: sandbox.Dir + "/cwd", Access: policy.Read}}
	for _, path := range sandbox.SystemMounts() {
		mounts = append(mounts, policy.Root{Path: path, Access: policy.Read})
	}
	return mounts
})

// permit answers the agent's own permission request.
func (t *turn) permit(ctx context.Context, request agent.Request) (agent.Verdict, error) {
	actions := request.Checks
	if len(actions) == 0 {
		return agent.Verdict{Reason: "the call names nothing to check"}, nil
	}
	in := gate.Input{Action: actions[0], Also: actions[1:], Description: request.Title, Diff: request.Diff}
	in.LocalServers = true // A tool server's calls are checked as they reach it, so this one is of a server of the agent's own.
	if in.Machine = machine.InRoots(actions, t.run.Roots); !t.config.Agents.Unsandboxed {
		in.Confinement = &models.Confinement{Mounts: sandboxMounts()}
	}
	decision, err := t.checkCall(ctx, in)
	switch {
	case err != nil:
		return agent.Verdict{Reason: public.Error(ctx, err).Message}, nil
	case decision.Result == policy.Denied:
		return agent.Verdict{Reason: decision.Reason}, nil
	case decision.Result != policy.Allowed:
		return agent.Verdict{Reason: "nobody answered"}, nil
	}
	for _, action := range actions {
		if action.Type == policy.NetworkAccess && t.personAllowed(ctx, action, decision, len(actions)) {
			t.passes.grant(action.Resource, decision.Explain().Approved)
		}
	}
	return agent.Verdict{Allowed: true}, nil
}

// personAllowed reports whether a person, now or earlier, allowed one of the actions that a decision allows.
func (t *turn) personAllowed(ctx context.Context, action policy.Action, decision *models.Decision, actions int) bool {
	if actions > 1 && decision.DecidedBy != policy.StageUser { // The stage is that of the first action only.
		alone, err := t.evaluate(ctx, gate.Input{Action: action})
		return err == nil && alone.Result == policy.Allowed && alone.DecidedBy == policy.StageRemembered
	}
	return decision.DecidedBy == policy.StageUser || decision.DecidedBy == policy.StageRemembered
}

func (t *turn) permitConnection(ctx context.Context, c egress.Connection) (err error) {
	in := gate.Input{
		Action:       policy.Action{Type: policy.NetworkAccess, Resource: c.Resource, Tool: c.Tool},
		Surroundings: models.Surroundings{Confinement: &models.Confinement{PathUnseen: c.PathUnseen, Resolved: c.Resolved, Private: c.Private}},
	}
	if in.Confinement.Approved, err = t.approvedByName(ctx, c, in.Action); err != nil {
		return err
	}
	if c.DenialOnly {
		decision, err := t.evaluate(ctx, in)
		if err != nil {
			return err
		}
		if addressNeedsGroup := c.Resolved.IsValid() && len(decision.Explain().Required) > 0; decision.Result != policy.Denied && !addressNeedsGroup {
			return nil
		}
	} else if !c.Private {
		if spent, ok := t.passes.spend(c.HostPort); ok {
			known := in.Confinement
			known.Settled, known.Answered, known.Approved = "a person approved the fetch that this connection is for", true, spent.approved
		}
	}
	if c.Tool == tools.WebTool { // Any other connection is no tool call.
		return tools.Refusal(t.checkCall(ctx, in))
	}
	return tools.Refusal(t.check(ctx, in))
}

// approvedByName returns the approvals that the check of a host's name has just had, before the name was resolved.
func (t *turn) approvedByName(ctx context.Context, c egress.Connection, action policy.Action) ([]string, error) {
	if _, err := netip.ParseAddrPort(c.HostPort); err == nil || !c.Resolved.IsValid() {
		return nil, nil
	}
	decision, err := t.evaluate(ctx, gate.Input{Action: action, Surroundings: models.Surroundings{Confinement: &models.Confinement{PathUnseen: c.PathUnseen}}})
	if err != nil {
		return nil, err
	}
	return (&models.Quorum{Required: decision.Explain().Required}).Keys(), nil
}

// passes spare a person a second ask when a fetch that they approved reaches
// the proxy. Each is good for one connection to that host and port, for a minute.
type passes struct {
	mu   sync.Mutex
	held []pass
}

type pass struct {
	hostPort string
	until    time.Time
	approved []string // as in policy.Request
}

func (p *passes) grant(address string, approved []string) {
	if parsed, err := url.Parse(address); err == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.held = append(p.held, pass{egress.HostPort(parsed), time.Now().Add(time.Minute), approved})
	}
}

func (p *passes) spend(hostPort string) (spent pass, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.held = slices.DeleteFunc(p.held, func(held pass) bool { return time.Now().After(held.until) })
	i := slices.IndexFunc(p.held, func(held pass) bool { return strings.EqualFold(held.hostPort, hostPort) })
	if i >= 0 {
		spent = p.held[i]
		p.held = slices.Delete(p.held, i, i+1)
	}
	return spent, i >= 0
}
