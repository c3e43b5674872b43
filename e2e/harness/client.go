package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Vars are an operation's variables, or an input object.
type Vars = map[string]any

// Client calls a server's GraphQL API with one token.
type Client struct {
	// ID is the user's or the caller's.
	ID    string
	Token string
	URL   string
	T     testing.TB
}

// Token signs claims as an identity provider would.
func Token(t testing.TB, claims jwt.MapClaims) string {
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(Secret))
	require.NoError(t, err)
	return token
}

// Bearer returns a client with any token, or with "" an anonymous one.
func (s *Server) Bearer(token string) *Client { return &Client{Token: token, URL: s.URL, T: s.t} }

// User returns a client of a user with these roles.
func (s *Server) User(id string, roles ...string) *Client {
	client := s.Bearer(Token(s.t, jwt.MapClaims{"sub": id, "roles": roles, "exp": time.Now().Add(time.Hour).Unix()}))
	client.ID = id
	return client
}

// Admin returns a client of the admin "admin".
func (s *Server) Admin() *Client { return s.User("admin", "admin") }

// On returns the same client, calling another server.
func (c *Client) On(s *Server) *Client { return &Client{ID: c.ID, Token: c.Token, URL: s.URL, T: c.T} }

// In returns the same client, failing a subtest.
func (c *Client) In(t testing.TB) *Client { return &Client{ID: c.ID, Token: c.Token, URL: c.URL, T: t} }

// Response is a GraphQL response.
type Response struct{ gjson.Result }

// Code returns the first error's code, or "" if there is no error.
func (r Response) Code() string {
	if r.Get("errors").Exists() && !r.Get("errors.0.extensions.code").Exists() {
		return "an error with no code"
	}
	return r.Get("errors.0.extensions.code").Str
}

// Message returns the first error's message.
func (r Response) Message() string { return r.Get("errors.0.message").Str }

// Field returns the value of the first root field.
func (r Response) Field() gjson.Result { return r.Get("data.@values.0") }

// Send never fails the test, so it suits other goroutines and servers that may be down.
func (c *Client) Send(query string, vars Vars) (Response, error) {
	body, err := json.Marshal(Vars{"query": query, "variables": vars})
	if err != nil {
		return Response{}, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+"/graphql", bytes.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err = io.ReadAll(response.Body)
	return Response{gjson.ParseBytes(body)}, err
}

// Try returns the response, errors and all.
func (c *Client) Try(query string, vars Vars) Response {
	c.T.Helper()
	response, err := c.Send(query, vars)
	require.NoError(c.T, err)
	return response
}

// Do returns the first root field of a response that must have no errors.
func (c *Client) Do(query string, vars Vars) gjson.Result {
	c.T.Helper()
	response := c.Try(query, vars)
	require.Empty(c.T, response.Code(), response.Raw)
	return response.Field()
}

// Strings returns a JSON list's items as text.
func Strings(list gjson.Result) []string {
	items := []string{}
	for _, item := range list.Array() {
		items = append(items, item.String())
	}
	return items
}
