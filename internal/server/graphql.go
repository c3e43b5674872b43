// Package server is Gatehouse's HTTP transport: GraphQL over POST, GET, SSE and WebSocket,
// the routes around it, and a server that drains. It knows no service.
package server

import (
	"context"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
)

// GraphQLOptions configure GraphQL. Each may be left out.
type GraphQLOptions struct {
	// Operations wraps each valid operation; auth.TokenFrom gives its token. It refuses one with a response that has no data.
	// If it passes on a context that ends with a fault as its cause, a subscription ends with that error.
	Operations graphql.OperationMiddleware
	// Connect authenticates a WebSocket or an SSE subscription, which closes when the returned context ends.
	// The context that it is given ends when the connection does.
	Connect func(ctx context.Context) (context.Context, error)
	// AllowedOrigins may open a WebSocket from a browser, besides the server's own.
	AllowedOrigins []string
	Limits         Limits
}

// The transports are our own because gqlgen's have no write timeout and no cap on operations,
// echo malformed bodies, tell clients not to reconnect at shutdown, and fail the GraphQL-over-HTTP audit.
type graphQL struct {
	executor *executor.Executor
	queries  *queryGuard
	connect  func(context.Context) (context.Context, error)
	origins  origins
	limits   Limits
	// large has a place for each large response that is being built or sent.
	large chan struct{}
}

// GraphQL serves schema over POST, GET, SSE and graphql-transport-ws.
func GraphQL(schema graphql.ExecutableSchema, o GraphQLOptions) http.Handler {
	g := &graphQL{executor: executor.New(schema), connect: o.Connect, origins: o.AllowedOrigins, limits: o.Limits.orDefaults()}
	if g.connect == nil {
		g.connect = func(ctx context.Context) (context.Context, error) { return ctx, nil }
	}
	g.queries = newQueryGuard(schema.Schema(), g.limits)
	g.large = make(chan struct{}, largeAtOnce)
	g.executor.SetErrorPresenter(presentMetered)
	g.executor.SetRecoverFunc(recovered)
	if o.Operations != nil {
		g.executor.AroundOperations(o.Operations)
	}
	return g
}

func (g *graphQL) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx := auth.WithToken(r.Context(), auth.BearerToken(r.Header.Get("Authorization")))
	if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		g.serveSocket(ctx, w, r)
		return
	}

	format := negotiate(r.Header.Get("Accept"))
	request, refusal := g.readRequest(w, r)
	if refusal != nil {
		g.respond(w, format, refusal.status, failure(present(ctx, refusal.err)))
		return
	}
	operation, errs := g.prepare(ctx, request)
	switch {
	case errs == nil && r.Method == http.MethodGet && operation.Operation.Operation == ast.Mutation:
		w.Header().Set("Allow", http.MethodPost)
		g.respond(w, format, http.StatusMethodNotAllowed, failure(clientError(fault.InvalidInput, "send a mutation with POST")))
	case format == eventStream:
		g.serveEvents(ctx, w, operation, errs)
	case errs != nil:
		g.answer(w, format, failure(errs...))
	case operation.Operation.Operation == ast.Subscription:
		g.answer(w, format, failure(clientError(fault.InvalidInput,
			"a subscription needs a WebSocket (graphql-transport-ws) or the header Accept: text/event-stream")))
	default:
		g.answerOnce(ctx, w, format, operation)
	}
}

// prepare parses and validates an operation and its variables.
func (g *graphQL) prepare(ctx context.Context, request *operationRequest) (operation *graphql.OperationContext, errs gqlerror.List) {
	defer func() {
		if value := recover(); value != nil {
			errs = gqlerror.List{present(ctx, recovered(ctx, value))}
		}
	}()
	if request.hashOnly() { // These exact words make Apollo's and urql's clients send whole queries from now on.
		return nil, gqlerror.List{clientError("PERSISTED_QUERY_NOT_SUPPORTED", "PersistedQueryNotSupported")}
	}
	document, errs := g.queries.parse(ctx, request.Query)
	if len(errs) > 0 {
		return nil, requestErrors(errs...)
	}
	chosen := document.Operations.ForName(request.OperationName)
	if chosen == nil {
		return nil, requestErrors(gqlerror.Errorf("operationName must name one of the query's operations"))
	}
	values, err := variables(g.queries.schema, chosen, request.Variables)
	if err != nil {
		return nil, requestErrors(gqlerror.WrapIfUnwrapped(err))
	}
	return &graphql.OperationContext{
		Doc: document, Operation: chosen, OperationName: request.OperationName, Variables: values, RecoverFunc: recovered,
	}, nil
}

func (g *graphQL) answerOnce(ctx context.Context, w http.ResponseWriter, format responseFormat, operation *graphql.OperationContext) {
	var answered bool
	g.execute(ctx, operation, func(response *graphql.Response) bool {
		// A wait that was cut short at shutdown is worth a retry, whatever the resolver made of it.
		if answered = len(response.Errors) == 0 || context.Cause(ctx) != errShuttingDown; answered { //nolint:errorlint // It is never wrapped.
			g.answer(w, format, response)
		}
		return false
	})
	if !answered {
		g.answer(w, format, failure(present(ctx, public.EndOf(ctx))))
	}
}

// execute yields each response until yield refuses one. A response without data is the last.
func (g *graphQL) execute(ctx context.Context, operation *graphql.OperationContext, yield func(*graphql.Response) bool) {
	defer func() {
		if value := recover(); value != nil {
			yield(failure(present(ctx, recovered(ctx, value))))
		}
	}()
	ctx, meter := g.metered(ctx, operation)
	defer meter.release()
	next, inner := g.executor.DispatchOperation(ctx, operation)
	for {
		response := next(inner)
		if response == nil {
			if cause := context.Cause(inner); ctx.Err() == nil && fault.Is(cause) {
				yield(failure(present(ctx, cause)))
			}
			return
		}
		if err := meter.refusal(response); err != nil {
			response = failure(present(ctx, err))
		}
		if !yield(response) || len(response.Data) == 0 {
			return
		}
		meter.sent()
	}
}

func recovered(ctx context.Context, value any) error {
	slog.ErrorContext(ctx, "panic in a GraphQL operation", "panic", value, "stack", string(debug.Stack()))
	return fault.Internal.New(public.InternalMessage)
}
