package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Patience is how long the hook may take and still answer in time, since giving up takes some too.
func Patience(h agent.Hook) time.Duration { return h.Terms().Timeout - 10*time.Second }

// Run decides the tool call on in, and writes the agent's reply to out. A denial is a reply, not an error.
func Run(ctx context.Context, h agent.Hook, server *client.Client, in io.Reader, out io.Writer) (err error) {
	defer recoverInto(&err)
	text, err := readInput(ctx, in)
	if err != nil {
		return err
	}
	c, err := h.Parse(text)
	if err != nil {
		return err
	}
	checks, err := within(ctx, func() ([]toolcall.Check, error) { return h.Actions(c) })
	if err != nil {
		return err
	}
	if len(checks) == 0 {
		return json.NewEncoder(out).Encode(h.Reply(c, nil))
	}
	v, err := call{c.Tool, c.Session, c.Input}.decide(ctx, server, checks, maxRounds)
	if told := h.Terms().Allowed; err == nil && v.allowed && told != nil {
		err = told(c)
	}
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(h.Reply(c, &agent.Verdict{Allowed: v.allowed, Reason: v.reason}))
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
	decision, err := server.Decide(ctx, c.explain(c.check(p.actions()...), asked.links), false)
	if err != nil {
		return verdict{}, err
	}
	defer server.Withdraw(ctx, decision)
	if err := server.Await(ctx, decision, false); err != nil {
		return verdict{}, err
	}
	if decision.Result != policy.Allowed {
		return verdictOf(decision, asked.links), nil
	}
	// After a denial the rest of the call was never checked, and an answer that was remembered on another request says nothing about it.
	stale := p.denied || p.covers && decision.DecidedBy != policy.StageUser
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
	return verdictOf(decision, nil), nil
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
func (c call) explain(check client.Check, links []string) client.Check {
	var args map[string]any
	_ = json.Unmarshal(c.input, &args) // It has been read once already.
	detail, _ := args["description"].(string)
	for _, action := range check.Actions() {
		if action.Type == policy.Function || args["command"] != nil && action.Type != policy.CommandLine { // The resource does not tell all.
			detail = string(c.input)
		}
		if action.Access == policy.Write && check.Diff == "" { // Even escaped as JSON, the diff must fit in the request.
			check.Diff = cut(toolcall.Diff(c.input), gate.MaxDiff/2)
		}
	}
	lines := append(slices.Clip(links), strings.TrimSuffix(c.tool+": "+detail, ": "))
	check.Description = cut(strings.Join(lines, "\n"), input.MaxNote)
	return check
}

// cut makes text that is only shown fit the server's limits, and says so if some is left out.
func cut(text string, limit int) string {
	const mark = "\n[cut short]"
	if text = strings.ReplaceAll(text, "\x00", `\0`); len(text) > limit {
		text = text[:max(0, limit-len(mark))] + mark
	}
	return strings.ToValidUTF8(text, "")
}
