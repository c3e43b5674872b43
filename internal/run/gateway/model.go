package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
)

const completions = "/chat/completions"

// Model is one OpenAI-compatible endpoint.
type Model struct {
	// URL may leave out /chat/completions, and may have a query. It is empty if the server has no model.
	URL  string
	Name string
	Key  string

	transport http.RoundTripper // nil but in tests
}

var errBadURL = errors.New("--model-url must look like https://api.example.com/v1, with the key in GATEHOUSE_MODEL_API_KEY")

// Check says what is wrong with the operator's settings. It never quotes the URL, which may hold a secret.
func (m Model) Check() error {
	if (m.URL == "") != (m.Name == "") {
		return errors.New("--model-url and --model go together: give both, or neither")
	}
	if m.URL != "" && !input.IsServerURL(strings.TrimSpace(m.URL)) {
		return errBadURL
	}
	return nil
}

// pinned returns the request with the operator's model in place of any other.
func (m Model) pinned(body io.Reader) (fields map[string]json.RawMessage, err error) {
	if err := json.NewDecoder(body).Decode(&fields); err != nil || fields == nil {
		return nil, errors.Join(err, errors.New("not an object"))
	}
	// "models" is some routers' list of fallbacks.
	maps.DeleteFunc(fields, func(key string, _ json.RawMessage) bool {
		return strings.EqualFold(key, "model") || strings.EqualFold(key, "models")
	})
	fields["model"], err = json.Marshal(m.Name)
	return fields, err
}

// Send asks for a chat completion. It follows no redirect, which would take the key elsewhere, and its errors never quote the URL.
func (m Model) Send(ctx context.Context, fields any) (*http.Response, error) {
	body, err := json.Marshal(fields)
	if err != nil {
		return nil, fmt.Errorf("write the model's request: %w", err)
	}
	address, err := url.Parse(strings.TrimSpace(m.URL))
	if err != nil {
		return nil, errBadURL
	}
	if strings.HasSuffix(strings.TrimRight(address.Path, "/"), completions) { // Azure's portal shows the whole address.
		address = address.JoinPath("../..")
	}
	address = address.JoinPath(completions)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, errBadURL
	}
	request.Header.Set("Content-Type", "application/json")
	if key := m.key(); key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
		// Some of Azure's APIs take a key only here. An Entra ID token is a JWT, and no key.
		if isAzure(address) && !strings.HasPrefix(key, "eyJ") {
			request.Header.Set("Api-Key", key)
		}
	}
	return cmp.Or(m.transport, http.DefaultTransport).RoundTrip(request)
}

// key drops the line end that a secret from a file often has.
func (m Model) key() string { return strings.TrimSpace(m.Key) }

// isAzure also knows Azure's API under a company's own name.
func isAzure(address *url.URL) bool {
	host := strings.ToLower(address.Hostname())
	return address.Query().Has("api-version") || strings.Contains(address.Path, "/openai/deployments/") ||
		slices.ContainsFunc([]string{".azure.com", ".azure.us", ".azure.cn", ".azure-api.net"}, func(domain string) bool { return strings.HasSuffix(host, domain) })
}
