// Package bridge serves a run's built-in tools over stdio, to an agent that takes no MCP server over HTTP.
// It runs in the sandbox, as the agent's child, and decides nothing: the server checks each call.
package bridge

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

// Serve offers the tools of the MCP server at url to the agent, until the agent hangs up or ctx ends.
func Serve(ctx context.Context, url, token string, toAgent mcp.Transport) error {
	// The client has no time limit, since a call may wait for a person.
	client := &http.Client{Transport: agent.Bearer{Token: token, Next: &http.Transport{}}} // A zero Transport uses no proxy.
	transport := &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: client, DisableStandaloneSSE: true}
	self := &mcp.Implementation{Name: "gatehouse", Version: "1"}
	var waiting progress
	upstream, err := mcp.NewClient(self, &mcp.ClientOptions{ProgressNotificationHandler: waiting.passOn}).Connect(ctx, transport, nil)
	if err != nil {
		return fmt.Errorf("reach the run's tools: %w", err)
	}
	defer func() { _ = upstream.Close() }()

	server := mcp.NewServer(self, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	})
	for tool, err := range upstream.Tools(ctx, nil) { // The server refuses a tool that is withheld later.
		if err != nil {
			return fmt.Errorf("list the run's tools: %w", err)
		}
		server.AddTool(tool, func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			params := &mcp.CallToolParams{Name: tool.Name}
			if len(call.Params.Arguments) > 0 {
				params.Arguments = call.Params.Arguments
			}
			if call.Params.GetProgressToken() != nil {
				defer waiting.follow(call, params)()
			}
			result, err := upstream.CallTool(ctx, params)
			if err != nil {
				return nil, err
			}
			// The rest belongs to a version of the protocol that the agent may not speak.
			return &mcp.CallToolResult{Content: result.Content, StructuredContent: result.StructuredContent, IsError: result.IsError}, nil
		})
	}
	return server.Run(ctx, toAgent)
}

// progress holds the agent's calls that want to hear of theirs, by the token that the server was given.
type progress struct{ calls sync.Map }

func (p *progress) follow(call *mcp.CallToolRequest, sent *mcp.CallToolParams) (stop func()) {
	token := rand.Text()
	sent.SetProgressToken(token)
	p.calls.Store(token, call)
	return func() { p.calls.Delete(token) }
}

func (p *progress) passOn(ctx context.Context, news *mcp.ProgressNotificationClientRequest) {
	token, _ := news.Params.ProgressToken.(string)
	if found, ok := p.calls.Load(token); ok {
		call := found.(*mcp.CallToolRequest)
		news.Params.ProgressToken = call.Params.GetProgressToken()
		_ = call.Session.NotifyProgress(ctx, news.Params) // An agent that is gone ends the bridge.
	}
}
