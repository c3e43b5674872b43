// Package chat is the server's own agent: the model, in a loop with the built-in tools.
package chat

import (
	"context"
	"net"
	"net/http"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

// ID is the agent's id.
const ID = "chat"

// maxRounds bounds the replies of the model in one turn.
const maxRounds = 25

// Agent is an agent.Driver.
type Agent struct{}

func (Agent) ID() string   { return ID }
func (Agent) Name() string { return "Chat" }

func (Agent) Traits() agent.Traits { return agent.Traits{InProcess: true, NeedsModel: true} }

// Run goes through the socket like any agent, and so never holds the key, and has every call checked.
func (Agent) Run(ctx context.Context, s *agent.Stage) (agent.Outcome, error) {
	return converse(ctx, s, &http.Client{Transport: agent.Bearer{Token: s.Spec.Token, Next: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", s.Spec.Socket)
		},
	}}})
}

const serverURL = "http://" + agent.OwnHost

func converse(ctx context.Context, s *agent.Stage, client *http.Client) (outcome agent.Outcome, err error) {
	tools, err := openToolbox(ctx, s, client)
	if err != nil {
		return outcome, err
	}
	defer tools.close()
	talk := &transcript{spec: s.Spec, config: s.Config, tools: tools.offer()}
	model := &model{stage: s, transport: client.Transport, usage: &outcome.Usage}
	for range maxRounds {
		reply, err := model.ask(ctx, talk)
		if err != nil {
			return outcome, err
		}
		if len(talk.rounds) == 0 { // Only a reply shows that the tools were what it refused.
			tools.tellOfMissing(talk.tools)
		}
		// The calls of a reply that did not end by itself may be incomplete.
		if stop := reply.stopReason(); stop != endTurn || len(reply.calls) == 0 {
			outcome.StopReason = stop
			return outcome, nil
		}
		var results []string
		for _, call := range reply.calls { // in order, since one may build on another
			results = append(results, clip(tools.run(ctx, call.name, string(call.arguments)), talk.window()))
			if ctx.Err() != nil {
				return outcome, ctx.Err()
			}
		}
		talk.rounds = append(talk.rounds, round{reply.message(), results})
	}
	outcome.StopReason = "max_turn_requests"
	return outcome, nil
}
