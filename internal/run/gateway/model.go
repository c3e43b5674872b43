package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/redact"
)

// Model is one OpenAI-compatible endpoint.
type Model struct {
	// URL ends where /chat/completions would begin. It is empty if the server has no model.
	URL  string
	Name string
	Key  string
}

var errBadURL = errors.New("--model-url must look like https://api.example.com/v1, with the key in GATEHOUSE_MODEL_API_KEY")

// Check says what is wrong with the operator's settings. It never quotes the URL, which may hold a secret.
func (m Model) Check() error {
	if (m.URL == "") != (m.Name == "") {
		return errors.New("--model-url and --model go together: give both, or neither")
	}
	if m.URL != "" && !input.IsServerURL(m.URL) {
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
	address, badURL := url.JoinPath(m.URL, "chat/completions")
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if badURL != nil || err != nil {
		return nil, errBadURL
	}
	request.Header.Set("Content-Type", "application/json")
	if m.Key != "" {
		request.Header.Set("Authorization", "Bearer "+m.Key)
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (m Model) hideKey(text string) string {
	if m.Key != "" {
		text = strings.ReplaceAll(text, m.Key, redact.Hidden)
	}
	return redact.Secrets(text)
}
