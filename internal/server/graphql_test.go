package server_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/server"
)

const modernJSON = "application/graphql-response+json"

func TestRequestsAsClientsSendThem(t *testing.T) {
	f := newFixture(t, server.GraphQLOptions{})
	const want = `{"data":{"token":"good"}}`
	query := operation("{ token }")
	assert.JSONEq(t, want, f.post(t, query).body)
	assert.JSONEq(t, want, f.post(t, "\uFEFF"+query+"\r\n", "Content-Type", "Application/JSON; charset=UTF-8").body)
	assert.JSONEq(t, want, f.post(t, query, "Authorization", "bearer  good").body)
	assert.JSONEq(t, want, send(t, http.MethodGet, f.url+"?query="+url.QueryEscape("{ token }"), nil).body)
	assert.JSONEq(t, `{"data":{"echo":"é"}}`, f.post(t, `{"query":"query($t: String) { echo(text: $t) }","variables":{"t":"é"}}`).body)
	assert.NotContains(t, f.post(t, operation(introspection.Query)).body, "errors")

	for accept, want := range map[string]string{
		"text/html, */*;q=0.8":                     "application/json",
		modernJSON + ", application/json":          modernJSON,
		modernJSON + ";q=0.5, application/json":    "application/json",
		"application/json, text/event-stream":      "text/event-stream",
		"application/json, text/event-stream; q=0": "application/json",
	} {
		assert.Equal(t, want+"; charset=utf-8", f.post(t, query, "Accept", accept).header.Get("Content-Type"), accept)
	}
}

func TestRefusalsHaveAStatusACodeAndNoData(t *testing.T) {
	f := newFixture(t, server.GraphQLOptions{})
	for name, test := range map[string]struct {
		body, token, code string
		plain, modern     int
	}{
		"broken JSON":   {`{"query": secret`, "good", "invalid_input", 400, 400},
		"a batch":       {`[{"query":"secret"}]`, "good", "invalid_input", 400, 400},
		"trailing text": {operation("{ token }") + "secret", "good", "invalid_input", 400, 400},
		"invalid UTF-8": {"{\"query\":\"{ echo(text: \\\"secret\xff\\\") }\"}", "good", "invalid_input", 400, 400},
		"syntax":        {operation("{"), "good", "invalid_input", 200, 400},
		"unknown field": {operation("{ " + strings.Repeat("a", 5000) + numbered(" b%d", 100) + "}"), "good", "invalid_input", 200, 400},
		"variable":      {`{"query":"query($t: String) { echo(text: $t) }","variables":{"t":["secret"]}}`, "good", "invalid_input", 200, 400},
		"cycle":         {operation("{ ...F } fragment F on Query { ...F }"), "good", "invalid_input", 200, 400},
		"subscription":  {operation("subscription { quiet }"), "good", "invalid_input", 200, 400},
		"bad token":     {operation("{ token }"), "bad", "unauthenticated", 200, 401},
		"panic":         {operation("{ crash }"), "good", "internal", 200, 500},
	} {
		t.Run(name, func(t *testing.T) {
			for accept, status := range map[string]int{"application/json": test.plain, modernJSON: test.modern} {
				got := f.post(t, test.body, "Accept", accept, "Authorization", "Bearer "+test.token)
				assert.Equal(t, status, got.status, accept)
				assert.Equal(t, test.code, got.code(t))
				assert.NotContains(t, got.body, `"data"`)
				assert.NotContains(t, got.body, "secret")
				assert.Less(t, len(got.body), 4000)
			}
		})
	}
	assert.Equal(t, 405, send(t, http.MethodGet, f.url+"?query="+url.QueryEscape("mutation { token }"), nil).status)
	assert.Equal(t, 415, f.post(t, operation("{ token }"), "Content-Type", "text/plain").status)
}

func nested(field string, depth int) string {
	return "{ node {" + strings.Repeat(field+" {", depth) + "id" + strings.Repeat("}", depth) + "} }"
}

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+" ", i)
	}
	return text.String()
}

func TestQueriesPastALimitAreRefused(t *testing.T) {
	f := newFixture(t, server.GraphQLOptions{})
	var doubling strings.Builder
	for i := range 60 {
		fmt.Fprintf(&doubling, "fragment F%d on Query { ...F%d ...F%d } ", i, i+1, i+1)
	}
	for name, test := range map[string]struct{ query, reason string }{
		"tokens":           {"{ echo(text: [" + strings.Repeat("1 ", 15_000) + "]) }", "token limit"},
		"nested values":    {"{ echo(text: " + strings.Repeat("[", 2000) + ") }", "nesting"},
		"repeats":          {"{" + strings.Repeat(" node { id id }", 26) + "}", "in one place"},
		"aliases":          {"{" + numbered("a%d: token", 1001) + "}", "1000 fields"},
		"doubling":         {"{ ...F0 } " + doubling.String(), "in one place"},
		"unused fragments": {"{ token } " + doubling.String(), "in one place"},
		"depth":            {nested("next", 19), "20 fields deep"},
		"lists in lists":   {nested("children", 5), "complexity"},
	} {
		got := f.post(t, operation(test.query))
		assert.Equal(t, "limit_exceeded", got.code(t), name)
		assert.Contains(t, got.body, test.reason, name)
	}
	for _, within := range []string{nested("next", 18), nested("children", 4), "{" + numbered("a%d: token", 1000) + "}"} {
		assert.NotContains(t, f.post(t, operation(within)).body, "errors")
	}
}

func TestOnlyShortQueriesGetSuggestions(t *testing.T) {
	f := newFixture(t, server.GraphQLOptions{})
	for _, misspelt := range []string{"{ tokn }", `{ echo(txt: "") }`, "{ ...F } fragment F on Quer { token }"} {
		assert.Contains(t, f.post(t, operation(misspelt)).body, "Did you mean")
		long := f.post(t, operation(misspelt+strings.Repeat(" ", 10_000)))
		assert.Equal(t, "invalid_input", long.code(t))
		assert.NotContains(t, long.body, "Did you mean")
	}
}

func TestBodyLimitHoldsWithAndWithoutALength(t *testing.T) {
	f := newFixture(t, server.GraphQLOptions{Limits: server.Limits{BodyBytes: 100}})
	full := fmt.Sprintf("%-100s", operation("{ token }"))
	require.Equal(t, 200, f.post(t, full).status)
	for _, body := range []io.Reader{strings.NewReader(full + " "), io.MultiReader(strings.NewReader(full + " "))} {
		got := send(t, http.MethodPost, f.url, body)
		assert.Equal(t, 413, got.status)
		assert.Equal(t, "limit_exceeded", got.code(t))
	}
}

func BenchmarkCachedQuery(b *testing.B) {
	benchmarkPost(b, `{"query":"query($t: String) { echo(text: $t) }","variables":{"t":"git status"}}`)
}

// These make much work for validation while staying inside the limits.
func BenchmarkCostlyValidation(b *testing.B) {
	var conflicts strings.Builder
	for i := range 20 {
		conflicts.WriteString(numbered(fmt.Sprintf(`a%d: echo(text: "%%d")`, i), 50))
	}
	for name, query := range map[string]string{
		"conflicts": "{" + conflicts.String() + "}",
		"long name": "{" + strings.Repeat("a", 1_000_000) + "}",
		"variables": "query(" + numbered("$v%d: Strin", 3500) + ") { token }",
		"arguments": "{ echo(" + numbered("t%d: 1", 4500) + ") }",
	} {
		b.Run(name, func(b *testing.B) { benchmarkPost(b, operation(query)) })
	}
}

func benchmarkPost(b *testing.B, body string) {
	routes := server.Routes(server.RoutesOptions{})
	routes.Handle("/graphql", server.GraphQL(fixtureSchema{}, server.GraphQLOptions{}))
	request := httptest.NewRequest(http.MethodPost, "/graphql", strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	b.ReportAllocs()
	for b.Loop() {
		request.Body = io.NopCloser(strings.NewReader(body))
		routes.ServeHTTP(httptest.NewRecorder(), request)
	}
}
