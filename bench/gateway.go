package main

import (
	"context"
	"net/http"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// serveTools is an app with one tool that does no work, on the official SDK.
func serveTools(address string) error {
	type page struct {
		ID string `json:"id"`
	}
	tools := mcp.NewServer(&mcp.Implementation{Name: "notes"}, nil)
	mcp.AddTool(tools, &mcp.Tool{Name: "read"}, func(_ context.Context, _ *mcp.CallToolRequest, in page) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "The text of " + in.ID}}}, nil, nil
	})
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	mux.Handle("/mcp", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}))
	return (&http.Server{Addr: address, ReadHeaderTimeout: time.Minute, Handler: mux}).ListenAndServe()
}

// throughGateway times one call at a time, as an agent makes them.
func throughGateway(l *lab) {
	g, app := l.gatehouse(1000, callersPerUser), l.start("/healthz", must(os.Executable()), "-tools", "ADDRESS")
	must(g.do(g.admin, `mutation($url: String!) {toolServerCreate(input: {name: "notes", url: $url}) {id}}`, object{"url": "http://" + app.address + "/mcp"}))
	must(g.do(g.admin, `mutation {aclRulesCreate(input: [{permissionType: FUNCTION, resourcePrefix: "mcp.notes.read", result: ALLOWED}]) {warnings}}`, nil))

	token := g.callers[0].token
	call := func(path, token string) []shot {
		message := object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": object{"name": "read", "arguments": object{"id": "page-1"}}}
		return []shot{post(path, token, message, "The text of page-1", "Accept: application/json, text/event-stream", "Mcp-Protocol-Version: 2025-11-25")}
	}
	input := object{"permissionType": "FUNCTION", "resource": "mcp.notes.read", "arguments": `{"id":"page-1"}`}
	direct := &load{address: app.address, connections: 1, shots: call("/mcp", "")}
	gated := &load{address: g.address, connections: 1, settle: g.awaitSeal, shots: call("/mcp/notes", token)}
	checks := &load{address: g.address, connections: 1, settle: g.awaitSeal, shots: []shot{
		post("/graphql", token, object{"query": checkOp, "variables": object{"input": input}}, `"result":"ALLOWED"`),
	}}
	got := compare(*roundTime, direct, gated, checks)
	if g.auditRows() != gated.sent.Load()+checks.sent.Load() {
		panic("the calls and the audit rows differ in number")
	}
	added := got[1].p50 - got[0].p50
	judge("What the gateway adds to a tool call, median", "at most one check", added <= got[2].p50,
		"%s (%s against %s direct); a check takes %s", ms(added), ms(got[1].p50), ms(got[0].p50), ms(got[2].p50))
}
