package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Run decides the tool call on in, and writes the host's reply to out. A denial is a reply, not an error.
func (h *Host) Run(ctx context.Context, server *client.Client, in io.Reader, out io.Writer) (err error) {
	defer recoverInto(&err)
	text, err := readInput(ctx, in)
	if err != nil {
		return err
	}
	c, err := h.parse(text)
	if err != nil {
		return err
	}
	checks, err := within(ctx, func() ([]toolcall.Check, error) { return h.checks(c) })
	if err != nil {
		return err
	}
	if len(checks) == 0 { // No opinion, so that the host still shows its own dialogs, such as the one that ends a plan.
		return json.NewEncoder(out).Encode(struct{}{})
	}
	v, err := c.decide(ctx, server, checks, maxRounds)
	if err == nil && v.allowed && h.allowed != nil {
		err = h.allowed(c)
	}
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(h.reply(v))
}

// maxRounds bounds how often a call is decided anew because something changed meanwhile.
const maxRounds = 3

func (c call) decide(ctx context.Context, server *client.Client, checks []toolcall.Check, rounds int) (verdict, error) {
	if rounds == 0 {
		return verdict{reason: "Gatehouse denied this: the rules changed while it was being decided. Try again."}, nil
	}
	asked, err := locate(ctx, checks)
	if err != nil {
		return verdict{}, err
	}
	p, err := c.narrow(ctx, server, asked)
	if err != nil {
		return verdict{}, err
	}
	needed := slices.Concat(p.asks, p.settled)
	c.explain(needed, asked.links)
	decisions, err := server.Decide(ctx, needed, false)
	if err != nil {
		return verdict{}, err
	}
	defer server.Withdraw(ctx, decisions...)
	if i := slices.IndexFunc(decisions, func(d *client.Decision) bool { return d.Result == policy.Denied }); i >= 0 {
		return verdictOf(decisions[i], asked.links), nil
	}
	stale := p.denied // The rest of the call was never checked.
	for i, decision := range decisions {
		if err := server.Await(ctx, decision, false); err != nil {
			return verdict{}, err
		}
		if decision.Result != policy.Allowed {
			return verdictOf(decision, asked.links), nil
		}
		// An answer that was remembered on another request says nothing about the rest of this call.
		stale = stale || p.covers && i < len(p.asks) && decision.DecidedBy != policy.StageUser
	}
	now, err := locate(ctx, checks)
	if err != nil {
		return verdict{}, err
	}
	if !slices.Equal(now.links, asked.links) {
		return verdict{reason: "Gatehouse denied this: a symbolic link changed while it was being decided. Try again."}, nil
	}
	if len(p.asks) > 0 { // The server looks again only at the reading that was asked about.
		if p, err = c.narrow(ctx, server, now); err != nil {
			return verdict{}, err
		}
	}
	if stale || p.denied {
		return c.decide(ctx, server, checks, rounds-1)
	}
	return verdictOf(decisions[0], nil), nil
}

func verdictOf(decision *client.Decision, links []string) verdict {
	v, verb := verdict{allowed: decision.Result == policy.Allowed}, "denied"
	if v.allowed {
		verb = "allowed"
	}
	sentences := append([]string{fmt.Sprintf("Gatehouse %s this: %s.", verb, strings.TrimSuffix(decision.Reason, "."))}, links...)
	if ask := decision.Request; ask != nil && ask.Comment != "" && !strings.Contains(decision.Reason, ask.Comment) {
		sentences = append(sentences, "The person's comment: "+ask.Comment)
	}
	v.reason = strings.Join(sentences, " ")
	return v
}

// explain adds what a person needs in order to answer.
func (c call) explain(checks []client.Check, links []string) {
	var args map[string]any
	_ = json.Unmarshal(c.input, &args) // It has been read once already.
	said, _ := args["description"].(string)
	diff := toolcall.Diff(c.input)
	for i := range checks {
		check, detail := &checks[i], said
		if check.Type == policy.Function || args["command"] != nil && check.Type != policy.CommandLine { // The resource does not tell all.
			detail = string(c.input)
		}
		lines := append(slices.Clip(links), strings.TrimSuffix(c.tool+": "+detail, ": "))
		check.Description = cut(strings.Join(lines, "\n"), input.MaxNote)
		if check.Access == policy.Write || check.Tool == "disk:write" && check.Type == policy.CommandLine { // Even escaped as JSON, the diffs must fit in one request.
			check.Diff = cut(diff, gate.MaxDiff/2/len(checks))
		}
	}
}

// cut makes text that is only shown fit the server's limits, and says so if some is left out.
func cut(text string, limit int) string {
	const mark = "\n[cut short]"
	if text = strings.ReplaceAll(text, "\x00", `\0`); len(text) > limit {
		text = text[:max(0, limit-len(mark))] + mark
	}
	return strings.ToValidUTF8(text, "")
}
