package tools

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver/broker"
)

// anyAppTool is the one tool, never listed, through which the SDK reaches those of tool servers.
const anyAppTool = "any_app_tool"

// protocol serves every session, since it finds the one of a request in its context. It keeps no state, so any replica can answer.
var protocol = sync.OnceValue(func() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "gatehouse", Version: "1"}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	})
	for _, t := range catalog {
		t.add(server)
	}
	server.AddTool(&mcp.Tool{Name: anyAppTool, InputSchema: map[string]any{"type": "object"}}, callApp)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if call, ok := request.(*mcp.CallToolRequest); ok {
				return exchangeOf(ctx).call(ctx, next, call)
			}
			result, err := next(ctx, method, request)
			if listed, ok := result.(*mcp.ListToolsResult); ok && err == nil {
				err = exchangeOf(ctx).list(listed)
			}
			return result, err
		}
	})
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxRequest,
		// Every request has shown a bearer token, and may have come through a reverse proxy.
		DisableLocalhostProtection: true,
	})
})

// exchange is one message of a client, and the reply to it.
type exchange struct {
	*reply
	session *Session
	// ctx ends when the client hangs up or cancels, and when the run or the server stops.
	ctx    context.Context
	callID string
	tool   string
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

func (s *Session) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if m, ok := readMessage(w, r, ""); ok {
		s.running.cancel(m.cancels)
		s.serve(w, r, m, &s.running)
	}
}

func (s *Session) serve(w http.ResponseWriter, r *http.Request, m message, calls *running) {
	ctx, cancel := context.WithCancelCause(r.Context())
	defer cancel(nil)
	x := &exchange{reply: &reply{ResponseWriter: w, token: m.progressToken}, session: s, ctx: ctx, callID: m.callID}
	if m.callID != "" {
		defer calls.add(m.callID, func() { x.drop(); cancel(context.Canceled) })()
	}
	if m.method == methodCall { // The SDK would leave with the context, and not tell the client why the call ended.
		ctx = context.WithoutCancel(ctx)
	}
	protocol().ServeHTTP(x.reply, r.WithContext(context.WithValue(ctx, exchangeKey{}, x)))
}

func (x *exchange) list(listed *mcp.ListToolsResult) error {
	apps, err := x.session.appTools(x.ctx, broker.Fresh)
	if err != nil {
		return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: public.Error(x.ctx, err).Message}
	}
	listed.Tools = append(slices.DeleteFunc(listed.Tools, func(t *mcp.Tool) bool { return !x.session.has(t.Name) }), apps...)
	return nil
}

func (x *exchange) call(ctx context.Context, next mcp.MethodHandler, call *mcp.CallToolRequest) (mcp.Result, error) {
	if x.tool = call.Params.Name; !x.session.has(x.tool) {
		call.Params.Name = anyAppTool
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(x.ctx, func() { cancel(context.Cause(x.ctx)) })()
	defer x.keepAlive()()
	return next(ctx, methodCall, call)
}

func callApp(ctx context.Context, call *mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
	x, err := exchangeOf(ctx), broker.ErrNotOffered
	if s := x.session; s.Apps != nil {
		result, err = s.Apps.Call(ctx, x.tool, call.Params.Arguments, s.require)
	}
	switch {
	case errors.Is(err, broker.ErrNotOffered):
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %.130q: %v", x.tool, err)}
	case err != nil:
		return failure(ctx, err), nil
	}
	return result, nil
}

// failure is a result, and no error of the protocol, so that the model reads it.
func failure(ctx context.Context, err error) *mcp.CallToolResult {
	shown := public.Error(ctx, err)
	if shown.Code == fault.Unauthenticated {
		exchangeOf(ctx).refuse(shown)
	}
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: shown.Message}}}
}
