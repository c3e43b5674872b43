package hook

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/cli/hook/notice"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// hidePatience is the longest that a notice can hold up a verdict.
const hidePatience = 200 * time.Millisecond

// await waits out a pending decision, while the person at the agent is told so.
// If a group can still answer afterwards, advice tells the model what to do.
func await(ctx context.Context, server *client.Client, decision *client.Decision, notices io.Writer) (advice string, err error) {
	if !decision.Pending() {
		return "", nil
	}
	id := decision.Request.ID
	hide := announce(ctx, server, id, notices)
	err = server.Await(ctx, decision, false)
	server.Withdraw(ctx, decision)
	hide()
	if decision.Result == policy.Allowed {
		return "", err
	}
	if standing, _ := server.StandingOf(context.WithoutCancel(ctx), id); standing.Open && standing.AnswerableUntil != nil {
		advice = fmt.Sprintf(" Once it is approved, exactly the same call will go through. Do not work around it; give the user this link: %s", standing.URL)
	}
	return advice, err
}

// announce works beside the wait, so that nothing in it can change the verdict.
func announce(ctx context.Context, server *client.Client, id string, notices io.Writer) (hide func()) {
	ctx, cancel := context.WithCancel(ctx)
	hidden := make(chan struct{})
	go func() {
		defer close(hidden)
		defer recoverInto(new(error))
		standing, err := server.StandingOf(ctx, id)
		if isOver := ctx.Err() != nil || err == nil && !standing.Open; isOver {
			return
		}
		defer notice.Show(ctx, notices, fmt.Sprintf("Gatehouse is waiting for %s: %s", cmp.Or(standing.WaitingFor, "an answer"), standing.URL))()
		<-ctx.Done()
	}()
	return func() {
		cancel()
		select {
		case <-hidden:
		case <-time.After(hidePatience):
		}
	}
}
