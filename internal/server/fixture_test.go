package server_test

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/server"
)

var testSchema = gqlparser.MustLoadSchema(&ast.Source{Input: `
	type Query { token: String, echo(text: String): String, wait: String, crash: String, node: Node }
	type Node { id: ID, next: Node, children: [Node] }
	type Mutation { token: String }
	type Subscription { once: String, quiet: String, flood: String, crash: String }
`})

// fixture serves testSchema. Every token is good, except "" and "bad".
type fixture struct {
	url string
	// waiting and ended each get a value when a wait or a subscription begins and ends.
	waiting, ended chan struct{}
	revoke         context.CancelFunc
	stop           func() error
}

func newFixture(t *testing.T, o server.GraphQLOptions) *fixture {
	validity, revoke := context.WithCancel(context.Background())
	f := &fixture{waiting: make(chan struct{}, 100), ended: make(chan struct{}, 100), revoke: revoke}
	o.Operations = requireToken
	o.Connect = func(ctx context.Context) (context.Context, error) {
		if !signedIn(ctx) {
			return nil, fault.Unauthenticated.New("sign in")
		}
		ctx, end := context.WithCancel(ctx)
		context.AfterFunc(validity, end)
		return ctx, nil
	}
	routes := server.Routes(server.RoutesOptions{AllowedOrigins: o.AllowedOrigins})
	routes.Handle("/graphql", server.GraphQL(fixtureSchema{fixture: f}, o))
	address, stop := serve(t, routes, server.TLS{})
	f.url, f.stop = "http://"+address+"/graphql", stop
	return f
}

func serve(t *testing.T, handler http.Handler, certificate server.TLS) (address string, stop func() error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx, listener, handler, certificate) }()
	stop = sync.OnceValue(func() error {
		cancel()
		return <-served
	})
	t.Cleanup(func() { require.NoError(t, stop()) })
	return listener.Addr().String(), stop
}

func signedIn(ctx context.Context) bool {
	return auth.TokenFrom(ctx) != "" && auth.TokenFrom(ctx) != "bad"
}

func requireToken(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	if signedIn(ctx) {
		return next(ctx)
	}
	return graphql.OneShot(&graphql.Response{Errors: gqlerror.List{{Message: "sign in", Extensions: map[string]any{"code": string(fault.Unauthenticated)}}}})
}

type fixtureSchema struct {
	graphql.ExecutableSchema
	*fixture
}

func (fixtureSchema) Schema() *ast.Schema { return testSchema }

// Exec resolves the first root field alone.
func (s fixtureSchema) Exec(ctx context.Context) graphql.ResponseHandler {
	operation := graphql.GetOperationContext(ctx)
	field := graphql.CollectFields(operation, operation.Operation.SelectionSet, nil)[0]
	result := func(value any) *graphql.Response {
		data, _ := json.MarshalIndent(map[string]any{field.Name: value}, "", " ") // gqlgen's data may span lines too.
		return &graphql.Response{Data: data}
	}
	switch field.Name {
	case "crash":
		panic("a secret")
	case "echo":
		return graphql.OneShot(result(field.ArgumentMap(operation.Variables)["text"]))
	case "wait", "quiet":
		s.waiting <- struct{}{}
		<-ctx.Done()
		s.ended <- struct{}{}
		return func(context.Context) *graphql.Response { return nil }
	case "flood":
		context.AfterFunc(ctx, func() { s.ended <- struct{}{} })
		return func(context.Context) *graphql.Response { return result(strings.Repeat("x", 256<<10)) }
	default:
		return graphql.OneShot(result(auth.TokenFrom(ctx)))
	}
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (r reply) code(t *testing.T) string {
	t.Helper()
	var parsed struct{ Errors gqlerror.List }
	require.NoError(t, json.Unmarshal([]byte(r.body), &parsed), r.body)
	require.NotEmpty(t, parsed.Errors, r.body)
	return parsed.Errors[0].Extensions["code"].(string)
}

func operation(query string) string {
	body, _ := json.Marshal(map[string]string{"query": query})
	return string(body)
}

// open sends JSON with a good token, unless the header names and values say otherwise.
func open(t *testing.T, method, url string, body io.Reader, headers ...string) *http.Response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, body)
	require.NoError(t, err)
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer good")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	return response
}

func send(t *testing.T, method, url string, body io.Reader, headers ...string) reply {
	t.Helper()
	response := open(t, method, url, body, headers...)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return reply{response.StatusCode, response.Header, string(text)}
}

func (f *fixture) post(t *testing.T, body string, headers ...string) reply {
	t.Helper()
	return send(t, http.MethodPost, f.url, strings.NewReader(body), headers...)
}
