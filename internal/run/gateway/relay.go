package gateway

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	maxModelRequest = 32 << 20
	// shouldRetry is a header that OpenAI's SDKs obey.
	shouldRetry = "X-Should-Retry"
	// streamOptions asks for the token counts. Azure's older versions refuse it, and agents always send it.
	streamOptions = "stream_options"
)

// Relay carries one run's chat completions to the Model, and adds its key. It
// relays nothing else, since the key may also open files, other models and billing.
type Relay struct {
	Model
	// Timeout is how long the model may be silent, or keep failing. Zero is DefaultTimeout.
	Timeout time.Duration
	// Notice, if set, hears that the model is silent or being tried again. It must not block.
	Notice func(models.RunNotice)
	// GiveUp, if set, is called when the Timeout has passed, since agents would try again and again.
	GiveUp func()

	progress progress
	notes    notes
	thoughts thoughts
	// plainStreams is set once the model has refused streamOptions.
	plainStreams atomic.Bool
}

type object = map[string]any

func (m *Relay) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch route := r.Method + " " + r.URL.Path; {
	case m.URL == "":
		writeError(w, http.StatusNotFound, "the server has no model")
	case route == "GET /v1/models":
		writeJSON(w, http.StatusOK, object{"object": "list", "data": []object{{"id": m.Name, "object": "model"}}})
	case route == "POST /v1"+completions:
		m.complete(w, r)
	default:
		writeError(w, http.StatusNotFound, "only /v1/chat/completions and /v1/models are served")
	}
}

// complete records each outcome before the agent can learn of it.
func (m *Relay) complete(w http.ResponseWriter, r *http.Request) {
	fields, err := m.pinned(http.MaxBytesReader(w, r.Body, maxModelRequest))
	if err != nil {
		writeError(w, http.StatusBadRequest, "the body must be a JSON object of at most 32 MiB")
		return
	}
	_, _ = io.Copy(io.Discard, io.LimitReader(r.Body, maxModelRequest)) // Only then does the context follow the connection.
	ctx, c := m.begin(r.Context(), bytes.ContainsRune(fields["tools"], '{') || r.Header.Get(agent.MainCallHeader) != "")
	defer c.end()
	if c.isMain {
		m.notes.addTo(fields)
	}
	response, failure, err := m.ask(ctx, fields)
	switch {
	case err != nil && c.timedOut():
		w.Header().Set(shouldRetry, "false")
		writeError(w, http.StatusGatewayTimeout, silentFor(m.timeout()).message())
	case err != nil:
		if ctx.Err() == nil {
			slog.WarnContext(ctx, "could not reach the model", "error", m.hideKey(err.Error()))
		}
		c.record(unreachable)
		writeError(w, http.StatusBadGateway, unreachable.message())
	case failure != nil:
		c.record(failure)
		copyHeaders(w, response)
		pass(w, failure)
	default:
		defer func() { _ = response.Body.Close() }()
		copyHeaders(w, response)
		m.stream(w, response.Body, c)
	}
}

// ask leaves the response's body open only if there is no failure and no error.
func (m *Relay) ask(ctx context.Context, fields map[string]json.RawMessage) (*http.Response, *Failure, error) {
	if m.thoughts.demanded.Load() {
		m.thoughts.addTo(fields)
	}
	if m.plainStreams.Load() {
		delete(fields, streamOptions)
	}
	response, err := m.Send(ctx, fields)
	if err != nil || response.StatusCode == http.StatusOK {
		return response, nil, err
	}
	failure := m.Failed(response)
	_ = response.Body.Close()
	if demandsThoughts(failure) && m.thoughts.addTo(fields) { // It adds nothing a second time.
		m.thoughts.demanded.Store(true)
		return m.ask(ctx, fields)
	}
	if !failure.mayPass() && fields[streamOptions] != nil && strings.Contains(failure.body, streamOptions) {
		m.plainStreams.Store(true)
		return m.ask(ctx, fields)
	}
	return response, failure, nil
}

func copyHeaders(w http.ResponseWriter, response *http.Response) {
	for _, name := range []string{"Content-Type", "Retry-After", "Retry-After-Ms", shouldRetry} {
		if value := response.Header.Get(name); value != "" {
			w.Header().Set(name, value)
		}
	}
}

// pass gives the agent the provider's own error, which it may know how to recover from.
func pass(w http.ResponseWriter, failure *Failure) {
	if strings.Contains(failure.body, "insufficient_quota") { // a 429 that no wait will cure
		w.Header().Set(shouldRetry, "false")
	}
	if failure.Status == http.StatusUnauthorized || failure.Status == http.StatusForbidden { // These tell of the operator's account.
		writeError(w, failure.Status, failure.message())
		return
	}
	w.WriteHeader(failure.Status)
	_, _ = io.WriteString(w, failure.body)
}

// chunk is an event of a streamed reply.
type chunk struct {
	Error   any
	Choices []struct{ Delta delta }
}

// finishReason is found by its text, since a reply that is not streamed may be spread over lines.
var finishReason = lazy.Regexp(`"finish_reason"\s*:\s*"(\w+)"`)

// stream copies a reply by lines, since an error that comes after the status is one of them, and may quote the key.
func (m *Relay) stream(w http.ResponseWriter, reply io.Reader, c *call) {
	var thought strings.Builder
	var recorded, whole bool
	for lines := bufio.NewReader(reply); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) && !whole {
			c.record(brokeOff)
			panic(http.ErrAbortHandler) // so that half a reply does not pass for a whole one
		}
		// Comments and empty lines come from a provider's front end, however stuck its model is.
		data, isEvent := bytes.CutPrefix(bytes.TrimSpace(line), []byte("data:"))
		spoke := len(data) > 0 && (isEvent || data[0] != ':')
		if spoke {
			c.heard()
		}
		var event chunk
		_ = json.Unmarshal(data, &event) // What is not JSON is the agent's to judge.
		if event.Error != nil {
			c.record(&Failure{Cause: "The model sent an error in its reply" + m.quote(data), remedy: tryAgain})
			line, recorded = []byte(m.hideKey(string(line))), true
		} else if !recorded && (spoke || err != nil) { // Status 200 alone ends no series of failures: routers send it before they know.
			c.record(nil)
			recorded = true
		}
		whole = whole || string(bytes.TrimSpace(data)) == "[DONE]"
		if found := finishReason.FindStringSubmatch(string(data)); found != nil {
			c.finished(found[1])
		}
		for _, choice := range event.Choices {
			m.thoughts.gather(&thought, choice.Delta)
		}
		if _, unsent := w.Write(line); errors.Join(err, unsent, http.NewResponseController(w).Flush()) != nil {
			return
		}
		if spoke {
			c.wait(0) // An agent that is slow to read does not use up the model's time.
		}
	}
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, object{"error": object{"message": message}})
}

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The agent has hung up.
}
