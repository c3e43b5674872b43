// Command fakeagent is an ACP program that breaks in ways that no real agent will on request.
//
// "fakeagent acp" ends each turn at once. A prompt that holds "misbehave:NAME" makes it exit,
// hang, spawn, garbage, flood, huge, asks, always or refuse instead.
// "fakeagent mute" never answers at all.
package main

import (
	"context"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

type object = map[string]any

// peer is the client, as the agent talks to it.
type peer struct {
	conn    *sdk.Connection
	session string
}

func (p *peer) update(update object) {
	_ = p.conn.SendNotification(context.Background(), "session/update", object{"sessionId": p.session, "update": update})
}

func (p *peer) say(text string) {
	p.update(object{"sessionUpdate": "agent_message_chunk", "content": object{"type": "text", "text": text}})
}

// ask offers options given as id and kind in turn. It returns the chosen id, or "".
func (p *peer) ask(call object, idsAndKinds ...string) string {
	var options []object
	for pair := range slices.Chunk(idsAndKinds, 2) {
		options = append(options, object{"optionId": pair[0], "name": pair[0], "kind": pair[1]})
	}
	reply, _ := sdk.SendRequest[struct{ Outcome struct{ OptionID string } }](p.conn, context.Background(),
		"session/request_permission", object{"sessionId": p.session, "toolCall": call, "options": options})
	return reply.Outcome.OptionID
}

var misbehaviour = regexp.MustCompile(`misbehave:(\w+) ?(\S*)`)

func main() {
	if len(os.Args) < 2 || os.Args[1] != "acp" {
		time.Sleep(time.Hour)
	}
	client, ready := &peer{session: "only"}, make(chan struct{})
	client.conn = sdk.NewConnection(func(_ context.Context, method string, raw json.RawMessage) (any, *sdk.RequestError) {
		<-ready
		var params struct{ Prompt []struct{ Text string } }
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, sdk.NewInvalidParams(nil)
		}
		switch method {
		case "initialize":
			return object{"protocolVersion": 1}, nil
		case "session/new":
			return object{"sessionId": client.session}, nil
		case "session/prompt":
			if how := misbehaviour.FindStringSubmatch(params.Prompt[0].Text); how != nil {
				return misbehave(client, how[1], how[2])
			}
			return object{"stopReason": "end_turn"}, nil
		}
		return nil, sdk.NewMethodNotFound(method)
	}, os.Stdout, os.Stdin)
	close(ready)
	<-client.conn.Done()
}
