// Package client is how commands call a running server's GraphQL API.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
)

const maxResponseBytes = 64 << 20

// Vars are an operation's variables, or an input object.
type Vars = map[string]any

// Client calls one server with one token.
type Client struct {
	// UserAgent, if set, is what each request says that it comes from.
	UserAgent string

	endpoint *url.URL
	token    string
	http     *http.Client
}

// New checks config. The URL may end in /graphql or not.
func New(config Config) (*Client, error) {
	if config.URL == "" || config.Token == "" {
		return nil, ErrNotConfigured
	}
	base, err := url.Parse(strings.TrimSuffix(strings.TrimRight(config.URL, "/"), "/graphql"))
	if err != nil || !input.IsServerURL(config.URL) {
		return nil, errors.New("the server's URL must look like https://gatehouse.example.com, with no user or password")
	}
	if strings.ContainsFunc(config.Token, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return nil, errors.New("the token holds a space or a line break; give the token alone")
	}
	// A redirect would carry the token to an address that nobody chose.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{endpoint: base.JoinPath("graphql"), token: config.Token, http: &http.Client{CheckRedirect: stay}}, nil
}

type response struct {
	Data   json.RawMessage `json:"data"`
	Errors []struct {
		Message    string `json:"message"`
		Extensions struct {
			Code fault.Code `json:"code"`
		} `json:"extensions"`
	} `json:"errors"`
}

// Do runs one operation, for as long as ctx allows, and decodes its data into
// out unless that is nil. A failure is a fault: the server's first error, or
// Unavailable if no GraphQL answer came.
func (c *Client) Do(ctx context.Context, query string, vars Vars, out any) error {
	reply, err := c.post(ctx, query, vars, "application/json")
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	return c.decode(reply.Body, reply.StatusCode, out)
}

func (c *Client) post(ctx context.Context, query string, vars Vars, accept string) (*http.Response, error) {
	body, err := json.Marshal(Vars{"query": query, "variables": vars})
	if err != nil {
		return nil, fault.InvalidInput.Wrap(err, "the variables cannot be sent as JSON")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, fault.InvalidInput.Wrap(err, "the request cannot be made")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", accept)
	request.Header.Set("Authorization", "Bearer "+c.token)
	if c.UserAgent != "" {
		request.Header.Set("User-Agent", c.UserAgent)
	}
	reply, err := c.http.Do(request)
	if err != nil {
		return nil, fault.Unavailable.Wrap(cmp.Or(errors.Unwrap(err), err), "the server at %s cannot be reached", c.endpoint.Host)
	}
	return reply, nil
}

func (c *Client) decode(body io.Reader, status int, out any) error {
	var answer response
	err := json.NewDecoder(io.LimitReader(body, maxResponseBytes)).Decode(&answer)
	switch {
	case err == nil && len(answer.Errors) > 0:
		first := answer.Errors[0]
		return cmp.Or(first.Extensions.Code, fault.Internal).New("%s", first.Message)
	case err != nil || status != http.StatusOK || len(answer.Data) == 0 || string(answer.Data) == "null":
		return fault.Unavailable.New("%s gave no GraphQL answer (HTTP %d); check that the URL is a Gatehouse server's", c.endpoint.Host, status)
	case out == nil:
		return nil
	}
	if err := json.Unmarshal(answer.Data, out); err != nil {
		return fault.Internal.Wrap(err, "the server's answer has an unexpected form")
	}
	return nil
}
