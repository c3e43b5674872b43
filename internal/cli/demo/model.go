package demo

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

const label = "[Scripted demo model: it follows a script and understands nothing.] "

// ServeModel serves the demo's scripted model on loopback, and returns its URL.
func ServeModel(ctx context.Context) (url string, stop func() error, err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fmt.Errorf("serve the demo's model: %w", err)
	}
	server := &http.Server{Handler: scripted.New(script), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // It ends with stop.
	return "http://" + listener.Addr().String() + "/v1", server.Close, nil
}

// script has an agent with tools write one note, which makes it ask.
func script(request scripted.Request) scripted.Reply {
	last := request.Last()
	switch {
	case len(request.Tools) == 0:
		return scripted.Say(label + "Chat has no tools, so it never needs to ask. This run's receipt follows. " +
			"To see an agent ask, choose Reasonix, or open the inbox. For real answers, start with --model-url and --model.")
	case last.Role == "tool" && strings.Contains(last.Text, "Created /"):
		return scripted.Say(label + "The note is written. The receipt lists the file, and who approved it.")
	case last.Role == "tool":
		return scripted.Say(label + "The note was not written. The receipt's decisions say why.")
	}
	note := map[string]any{
		"path":    fmt.Sprintf("demo-%s.md", time.Now().Format("2006-01-02-150405.000")),
		"content": "# A note from the demo\n\nAn agent wrote this, once it was allowed to.\n",
	}
	reply := scripted.Call("mcp_"+agent.ToolServer+"_notes_create", note)
	if slices.Contains(request.Tools, "use_capability") {
		reply = scripted.Call("use_capability", map[string]any{
			"action": "call", "capability_id": "mcp-tool:" + agent.ToolServer + "/notes_create", "arguments": note,
		})
	}
	reply.Text = label + "Whatever you ask, I try to write a note in your workspace.\n\n"
	return reply
}
