package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// expiryMargin is for the news that a request has expired to reach the hook.
const expiryMargin = 2 * time.Second

// Patience is how long the hook may take and still answer in time, since giving up takes some too.
func Patience(h agent.Hook) time.Duration { return h.Terms().Timeout - 10*time.Second }

// Run decides the tool call on in, and writes the agent's reply to out. A denial is a reply, not an error.
// installed is as for PlaceOf, and notices as for notice.Show.
func Run(ctx context.Context, h agent.Hook, server *client.Client, installed []string, in io.Reader, out, notices io.Writer) (err error) {
	defer recoverInto(&err)
	text, err := readInput(ctx, in, maxInput)
	if err != nil {
		return err
	}
	for _, sender := range supported.All[agent.Borrower]() {
		if sent, checked := sender.Borrowed(text); sent && checked && sender.ID() != h.ID() {
			return reply(out, sender.Reply(agent.Call{}, nil)) // Or the person would be asked twice.
		} else if sent {
			h = sender
		}
	}
	c, err := h.Parse(text)
	if err != nil {
		return err
	}
	actions, err := within(ctx, func() ([]policy.Action, error) { return h.Actions(c) })
	if err != nil {
		return err
	}
	if len(actions) == 0 {
		return reply(out, h.Reply(c, nil))
	}
	noteSettings(ctx, h, c)
	v := &agent.Verdict{Allowed: true, Reason: "Gatehouse checks this at its gateway."}
	if !callsGateway(ctx, h, c, actions, mcpconfig.Gateway{Server: server.URL()}) {
		v, err = decide(ctx, server, c, notices, func() (*machine.Seen, error) { // It gives up when ctx ends, since a file system can hang.
			return within(ctx, func() (*machine.Seen, error) { return PlaceOf(h, c, installed).Look(actions) })
		})
	}
	if told := h.Terms().Allowed; err == nil && v.Allowed && told != nil {
		err = told(c)
	}
	if err != nil {
		return err
	}
	return reply(out, h.Reply(c, v))
}

func reply(out io.Writer, answer any) error {
	if refusal, ok := answer.(agent.Refusal); ok {
		return refusal
	} else if answer == nil {
		return nil
	}
	return json.NewEncoder(out).Encode(answer)
}

func decide(ctx context.Context, server *client.Client, c agent.Call, notices io.Writer, look func() (*machine.Seen, error)) (*agent.Verdict, error) {
	seen, err := look()
	if err != nil {
		return nil, err
	}
	if err := checkArguments(seen.Actions); err != nil {
		return &agent.Verdict{Reason: fmt.Sprintf("Gatehouse denied this: %v.", err)}, nil
	}
	check := checkOf(c, seen)
	if deadline, ok := ctx.Deadline(); ok { // The request must end first, so that its card shows the real time.
		check.MaxTimeoutSeconds = new(max(1, int((time.Until(deadline) - expiryMargin).Seconds())))
	}
	decision, err := server.Decide(ctx, check, false)
	if err != nil {
		return nil, err
	}
	advice, err := await(ctx, server, decision, notices)
	if err != nil && advice != "" {
		return nil, fmt.Errorf("%w. The request stays open.%s", err, advice)
	} else if err != nil {
		return nil, err
	}
	if decision.Result != policy.Allowed {
		return &agent.Verdict{Reason: verdictOf(decision, seen.Leads).Reason + advice}, nil
	}
	if decision.Request != nil {
		now, err := look()
		if err != nil {
			return nil, err
		}
		if !slices.Equal(now.Leads, seen.Leads) {
			return &agent.Verdict{Reason: "Gatehouse denied this: a symbolic link changed while it was being decided. Try again."}, nil
		}
	}
	return verdictOf(decision, nil), nil
}

func verdictOf(decision *client.Decision, links []string) *agent.Verdict {
	v, verb := &agent.Verdict{Allowed: decision.Result == policy.Allowed}, "denied"
	if v.Allowed {
		verb = "allowed"
	}
	sentences := append([]string{fmt.Sprintf("Gatehouse %s this: %s.", verb, strings.TrimSuffix(decision.Reason, "."))}, links...)
	if ask := decision.Request; ask != nil && ask.Comment != "" && !strings.Contains(decision.Reason, ask.Comment) {
		sentences = append(sentences, "The person's comment: "+ask.Comment)
	}
	v.Reason = strings.Join(sentences, " ")
	return v
}

// checkOf adds what a person needs in order to answer.
func checkOf(c agent.Call, seen *machine.Seen) client.Check {
	check := client.Check{Action: seen.Actions[0], Also: seen.Actions[1:], ConversationID: c.Session, CallID: callID(c)}
	check.Machine, check.LocalServers = &seen.Machine, slices.ContainsFunc(seen.Actions, isMCP)
	var args map[string]any
	_ = json.Unmarshal(c.Input, &args) // It has been read once already.
	detail, _ := args["description"].(string)
	for _, action := range check.Actions() {
		hidesCommand := args["command"] != nil && action.Type != policy.CommandLine
		if action.Type == policy.Function || hidesCommand { // The resource does not tell all.
			detail = string(c.Input)
		}
		if action.Access == policy.Write && check.Diff == "" { // Even escaped as JSON, the diff must fit in the request.
			check.Diff = input.Cut(cmp.Or(c.Diff, toolcall.Diff(c.Input)), input.MaxDiff/2)
		}
	}
	if slices.ContainsFunc(seen.Actions, hasArguments) { // They are masked by their keys, and a description is not.
		detail = ""
	}
	lines := append(slices.Clip(seen.Leads), strings.TrimSuffix(c.Tool+": "+detail, ": "))
	check.Description = input.Cut(strings.Join(lines, "\n"), input.MaxNote)
	return check
}
