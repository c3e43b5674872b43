// Package simulate decides the tool calls in a person's own transcripts as the hook and a
// server would, to show what a policy would cost them. It opens no connection.
package simulate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/cli/hook"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Options say what is simulated.
type Options struct {
	Agent agent.Historian
	// Transcripts is a folder, or one file.
	Transcripts string
	Since       time.Time
	Policy      policyfile.Policy
	// Owner gives the user's id and groups.
	Owner policy.Caller
	// Project is the one that the caller is bound to, or the zero value.
	Project policyfile.Project
	// Trust holds real paths. With none, the repositories where sessions began are trusted.
	Trust    []string
	Progress func(step string, done, total int)
}

// Report is what the policy would have done.
type Report struct {
	Calls    int `json:"calls"`
	Sessions int `json:"sessions"`
	Allowed  int `json:"allowed"`
	Asked    int `json:"asked"`
	Denied   int `json:"denied"`
	// AskedOfGroup is the part of Asked that needs a group's approval.
	AskedOfGroup int `json:"askedOfGroup"`
	// AskedRemembering is Asked for a person who approves each ask, and remembers its narrowest suggestions.
	AskedRemembering int      `json:"askedRemembering"`
	SkippedLines     int      `json:"skippedLines"`
	Trusted          []string `json:"trusted"`
	AskCauses        []Cause  `json:"askCauses"`
	DenialCauses     []Cause  `json:"denialCauses"`
	Rules            []Remedy `json:"rules"`
}

// ask is a call that would have gone to a person.
type ask struct {
	request  policy.Request
	decision policy.Decision
}

// Run reads the transcripts, and decides their calls against the files as they are now.
func Run(ctx context.Context, o Options) (*Report, error) {
	chain, err := o.Policy.Chain(func(string) string { return o.Project.Name })
	if err != nil {
		return nil, fmt.Errorf("load the policy: %w", err)
	}
	chain.Tools = o.Project.Limits()
	h, err := readHistory(ctx, o)
	if err != nil {
		return nil, err
	}
	r := &Report{Calls: len(h.calls), Sessions: len(h.sessions), SkippedLines: h.skipped, Trusted: o.Trust}
	if len(r.Trusted) == 0 {
		r.Trusted = repositories(h.sessions)
	}
	var trust []policy.Answer
	for _, folder := range r.Trusted {
		trust = append(trust, policy.Answer{Type: policy.FileAccess, Resource: folder, Result: policy.Allowed})
	}
	if chain.Memory, err = policy.NewMemory(trust); err != nil {
		return nil, fmt.Errorf("trust the folders: %w", err)
	}
	var asks []ask
	askCauses, denialCauses := causes{}, causes{}
	for i, c := range h.calls {
		if o.Progress("Deciding calls", i, len(h.calls)); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		switch request, d := o.decide(chain, c); d.Result {
		case policy.Allowed:
			r.Allowed++
		case policy.AskUser:
			asks = append(asks, ask{request, d})
			askCauses.add(d)
			if len(d.Required) > 0 {
				r.AskedOfGroup++
			}
		default:
			r.Denied++
			denialCauses.add(d)
		}
	}
	r.Asked, r.AskCauses, r.DenialCauses = len(asks), askCauses.top(), denialCauses.top()
	if r.AskedRemembering, err = remembering(ctx, o, chain, trust, asks); err != nil {
		return nil, err
	}
	r.Rules, err = remedies(ctx, o, chain, asks)
	return r, err
}

// repositories leaves out a folder that is in none, such as a home. One that is gone is taken for a repository.
func repositories(sessions map[string]string) []string {
	found := map[string]bool{}
	for _, cwd := range sessions {
		top, isRepository := machine.RepositoryOf(cwd)
		_, missing := os.Stat(cwd)
		real, err := machine.RealPath(top)
		if isProject := isRepository || missing != nil; isProject && err == nil && !machine.CoversAHome(real) {
			found[real] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// decide explains all but an allow. What the hook could not ask about, it blocks.
func (o Options) decide(chain policy.Chain, c call) (r policy.Request, d policy.Decision) {
	if c.unreadable == nil && len(c.actions) == 0 {
		return r, policy.Decision{Result: policy.Allowed}
	}
	seen, err := (*machine.Seen)(nil), c.unreadable
	if err == nil {
		seen, err = hook.PlaceOf(o.Agent, c.Call, nil).Look(c.actions)
	}
	if err != nil {
		return r, policy.Decision{Result: policy.Denied, Reason: err.Error(), Part: c.Tool}
	}
	check := models.Check{Action: seen.Actions[0], Also: seen.Actions[1:], ConversationID: c.Session, ProjectID: cmp.Or(o.Project.ID, o.Project.Name)}
	r = check.Policy(models.Surroundings{Machine: &seen.Machine})
	r.Now, r.Caller = time.Now(), policy.Caller{Name: o.Agent.Name(), UserID: o.Owner.UserID, Groups: o.Owner.Groups, Curator: true, UseDefaultCallback: true}
	if d, _ = chain.Decide(r); d.Result != policy.Allowed { // Bad input denies, with its reason.
		d, _ = chain.Explain(r)
		d.Trace = nil
	}
	return r, d
}

// remembering counts the asks that are left when each is approved and remembered: by
// its narrowest suggestions or, if it has none, exactly.
func remembering(ctx context.Context, o Options, chain policy.Chain, answers []policy.Answer, asks []ask) (left int, err error) {
	for i, a := range asks {
		if o.Progress("Remembering answers", i, len(asks)); ctx.Err() != nil {
			return 0, ctx.Err()
		}
		d, _ := chain.Explain(a.request)
		if d.Result != policy.AskUser {
			continue
		}
		left++
		askedBy, canRemember := rememberedAs(d)
		if !canRemember {
			continue
		}
		var kept []policy.Answer
		for _, part := range d.Parts {
			if len(part.Suggestions) > 0 {
				more, _ := chain.Remember(a.request, part.Suggestions[0], policy.Allowed) // A suggestion covers its part.
				kept = append(kept, more...)
			}
		}
		if kept == nil {
			kept = a.request.Exactly(d.Asking, policy.Allowed)
		}
		for _, answer := range kept {
			answer.AskedBy = askedBy
			answers = append(answers, answer)
		}
		if chain.Memory, err = policy.NewMemory(answers); err != nil {
			return 0, fmt.Errorf("remember an answer: %w", err)
		}
	}
	return left, nil
}

// rememberedAs returns the askers that a remembered answer would stand for. A group's answer is kept only where every rule says so.
func rememberedAs(d policy.Decision) (askedBy []string, ok bool) {
	askedBy = slices.Concat(d.AskedBy, d.Approved)
	for _, required := range d.Required {
		if !required.Remember {
			return nil, false
		}
		askedBy = append(askedBy, required.Key)
	}
	return askedBy, true
}
