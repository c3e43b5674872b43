package gateway

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	testKey = "sk-proj-Zq81Lw0fKd73nVb5TtYe"
	turn    = `{"tools": [{}]}`
	title   = `{}`
)

// provider stands for the network, so that a test can run on synctest's clock.
type provider func(*http.Request) (*http.Response, error)

func (p provider) RoundTrip(r *http.Request) (*http.Response, error) { return p(r) }

func answer(status int, body string) (*http.Response, error) {
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}, nil
}

// rig is a relay, with what it has told its run.
type rig struct {
	*Relay

	mu      sync.Mutex
	notices []string
	gaveUp  bool
}

func newRig(upstream provider) *rig {
	r := &rig{Relay: &Relay{Model: Model{URL: "https://model.invalid/v1", Name: "m", Key: testKey, transport: upstream}}}
	r.GiveUp = func() { r.gaveUp = true }
	r.Notice = func(notice models.RunNotice) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.notices = append(r.notices, string(encode(notice)))
	}
	return r
}

func (r *rig) told() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.notices
}

// post returns nil if the relay broke the connection.
func (r *rig) post(ctx context.Context, body string) (response *httptest.ResponseRecorder) {
	defer func() {
		if value := recover(); value == http.ErrAbortHandler { //nolint:errorlint // It is the value of a panic.
			response = nil
		} else if value != nil {
			panic(value)
		}
	}()
	response = httptest.NewRecorder()
	r.ServeHTTP(response, httptest.NewRequestWithContext(ctx, http.MethodPost, "/v1/chat/completions", strings.NewReader(body)))
	return response
}

func messagesOf(r *http.Request) string {
	var fields struct{ Messages json.RawMessage }
	_ = json.NewDecoder(r.Body).Decode(&fields)
	return string(fields.Messages)
}
