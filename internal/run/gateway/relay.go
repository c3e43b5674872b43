package gateway

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"sync"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	maxModelRequest = 32 << 20
	maxModelError   = 16 << 10
	tryAgain        = " Try again, or check it with gatehouse doctor."
)

var (
	errUnreachable = fault.Unavailable.New("The model could not be reached. The server's log says why.")
	errBrokeOff    = fault.Unavailable.New("The model's reply broke off." + tryAgain)
	errInReply     = fault.Unavailable.New("The model sent an error in its reply." + tryAgain)
)

// Relay carries one run's chat completions to the Model, and adds its key. It
// relays nothing else, since the key may also open files, other models and billing.
type Relay struct {
	Model

	mu         sync.Mutex
	usingTools bool
	failure    error
}

// Failure says why the run's latest call of the model failed, or is nil. Some agents
// report that as ordinary text and end their turn well, and others blame their own settings.
func (m *Relay) Failure() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.failure
}

// record passes over a call without tools from an agent that has them: it is a side task, such as a title.
func (m *Relay) record(withTools bool, failure error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if withTools || !m.usingTools {
		m.usingTools, m.failure = withTools, failure
	}
}

type object = map[string]any

func (m *Relay) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch route := r.Method + " " + r.URL.Path; {
	case m.URL == "":
		writeError(w, http.StatusNotFound, "the server has no model")
	case route == "GET /v1/models":
		writeJSON(w, http.StatusOK, object{"object": "list", "data": []object{{"id": m.Name, "object": "model"}}})
	case route == "POST /v1/chat/completions":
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
	record := func(failure error) {
		if r.Context().Err() == nil { // An agent that hangs up is not the model's fault.
			m.record(bytes.ContainsRune(fields["tools"], '{'), failure)
		}
	}
	response, err := m.Send(r.Context(), fields)
	if err != nil {
		if r.Context().Err() == nil {
			slog.WarnContext(r.Context(), "could not reach the model", "error", m.hideKey(err.Error()))
		}
		record(errUnreachable)
		writeError(w, http.StatusBadGateway, errUnreachable.Error())
		return
	}
	defer func() { _ = response.Body.Close() }()
	for _, name := range []string{"Content-Type", "Retry-After"} {
		if value := response.Header.Get(name); value != "" {
			w.Header().Set(name, value)
		}
	}
	switch status := response.StatusCode; status {
	case http.StatusOK:
		record(nil)
		m.stream(w, response.Body, record)
	case http.StatusUnauthorized, http.StatusForbidden: // these often quote a part of the key
		refusal := fault.Unavailable.New("The model refused the server's key with status %d. Its operator must check GATEHOUSE_MODEL_API_KEY.", status)
		record(refusal)
		writeError(w, status, refusal.Error())
	default:
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxModelError)) // The status is enough without it.
		var said struct{ Error struct{ Message string } }
		if json.Unmarshal(body, &said) == nil && said.Error.Message != "" {
			record(fault.Unavailable.New("The model answered with status %d: %.300q."+tryAgain, status, m.hideKey(said.Error.Message)))
		} else {
			record(fault.Unavailable.New("The model answered with status %d."+tryAgain, status))
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, m.hideKey(string(body)))
	}
}

// stream copies a reply by lines, since an error that comes after the status is one of them, and may quote the key.
func (m *Relay) stream(w http.ResponseWriter, reply io.Reader, record func(error)) {
	for lines := bufio.NewReader(reply); ; {
		line, err := lines.ReadBytes('\n')
		var event struct{ Error any }
		if json.Unmarshal(bytes.TrimPrefix(line, []byte("data:")), &event) == nil && event.Error != nil {
			record(errInReply)
			line = []byte(m.hideKey(string(line)))
		}
		if err != nil && !errors.Is(err, io.EOF) {
			record(errBrokeOff)
			panic(http.ErrAbortHandler) // so that half a reply does not pass for a whole one
		}
		if _, unsent := w.Write(line); errors.Join(err, unsent, http.NewResponseController(w).Flush()) != nil {
			return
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
