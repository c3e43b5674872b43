package run

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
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

func (t *turn) check(ctx context.Context, in gate.Input) (*models.Decision, error) {
	decisions, err := t.checkAll(ctx, []gate.Input{in})
	if err != nil {
		return nil, err
	}
	return decisions[0], nil
}

// checkAll decides the parts of one action, and waits for a person until all are allowed or one is not.
func (t *turn) checkAll(ctx context.Context, inputs []gate.Input) ([]*models.Decision, error) {
	for i := range inputs {
		inputs[i] = t.bind(inputs[i])
	}
	decisions, err := t.needs.Gate.CheckBatch(ctx, t.run.Caller(), inputs)
	if err != nil {
		return nil, err
	}
	var asks []int
	for i, decision := range decisions {
		if decision.Result == policy.AskUser {
			asks = append(asks, i)
			t.events.add(&models.RunEvent{Kind: models.EventAsk, RequestID: &decision.Request.ID})
		}
	}
	for _, i := range asks {
		id := decisions[i].Request.ID
		if err == nil && denial(decisions) == nil {
			var request *models.PermissionRequest
			if request, err = t.needs.Gate.Approvals.Request(ctx, t.run.Caller(), id, int(approval.MaxTimeout.Seconds())); err == nil {
				decisions[i] = request.Standing()
			}
		}
		if decisions[i].Result == policy.AskUser {
			t.withdraw(ctx, id)
		}
		t.events.add(&models.RunEvent{Kind: models.EventAsk, RequestID: &id})
	}
	return decisions, cmp.Or(err, ctx.Err())
}

// withdraw cancels a request that nothing waits for any more. If it cannot, the end of the run does.
func (t *turn) withdraw(ctx context.Context, requestID string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	_, _ = t.needs.Gate.Approvals.Cancel(ctx, t.run.Caller(), requestID)
}

func denial(decisions []*models.Decision) *models.Decision {
	if i := slices.IndexFunc(decisions, func(d *models.Decision) bool { return d.Result == policy.Denied }); i >= 0 {
		return decisions[i]
	}
	return nil
}

// permit answers the agent's own permission request.
func (t *turn) permit(ctx context.Context, request agent.Request) (agent.Verdict, error) {
	inputs := make([]gate.Input, len(request.Checks))
	for i, c := range request.Checks {
		inputs[i] = gate.Input{
			PermissionType: c.Type, Resource: c.Resource, Access: c.Access, Tool: c.Tool, Cwd: c.Cwd,
			Description: request.Title, Diff: request.Diff,
		}
	}
	decisions, err := t.checkAll(ctx, inputs)
	if err != nil {
		return agent.Verdict{Reason: public.Error(ctx, err).Message}, nil
	}
	if denied := denial(decisions); denied != nil {
		return agent.Verdict{Reason: denied.Reason}, nil
	}
	if len(decisions) == 0 || slices.ContainsFunc(decisions, func(d *models.Decision) bool { return d.Result != policy.Allowed }) {
		return agent.Verdict{Reason: "nobody answered"}, nil
	}
	for i, decision := range decisions {
		if inputs[i].PermissionType == policy.NetworkAccess && (decision.DecidedBy == policy.StageUser || decision.DecidedBy == policy.StageRemembered) {
			t.passes.grant(inputs[i].Resource)
		}
	}
	return agent.Verdict{Allowed: true}, nil
}

func (t *turn) permitConnection(ctx context.Context, c egress.Connection) error {
	in := gate.Input{
		PermissionType: policy.NetworkAccess, Resource: c.Resource, Tool: c.Tool,
		Confinement: &models.Confinement{PathUnseen: c.PathUnseen, Resolved: c.Resolved, Private: c.Private},
	}
	if c.DenialOnly {
		if decision, err := t.evaluate(ctx, in); err != nil || decision.Result != policy.Denied {
			return err
		}
	} else if !c.Private && t.passes.spend(c.HostPort) {
		in.Confinement.Settled, in.Confinement.Answered = "a person approved the fetch that this connection is for", true
	}
	return tools.Refusal(t.check(ctx, in))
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
}

func (p *passes) grant(address string) {
	if parsed, err := url.Parse(address); err == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.held = append(p.held, pass{egress.HostPort(parsed), time.Now().Add(time.Minute)})
	}
}

func (p *passes) spend(hostPort string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.held = slices.DeleteFunc(p.held, func(held pass) bool { return time.Now().After(held.until) })
	i := slices.IndexFunc(p.held, func(held pass) bool { return strings.EqualFold(held.hostPort, hostPort) })
	if i >= 0 {
		p.held = slices.Delete(p.held, i, i+1)
	}
	return i >= 0
}
