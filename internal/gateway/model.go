package gateway

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/mask"
)

const (
	maxModelRequest = 32 << 20
	maxModelError   = 16 << 10
)

// Model relays chat completions to one OpenAI-compatible endpoint, and adds its key.
// It relays nothing else, since the key may also open files, other models and billing.
type Model struct {
	// URL ends where /chat/completions would begin. It is empty if the server has no model.
	URL  string
	Name string
	Key  string
}

// Check says what is wrong with the operator's settings. It never quotes the URL, which may hold a secret.
func (m Model) Check() error {
	if (m.URL == "") != (m.Name == "") {
		return errors.New("--model-url and --model go together: give both, or neither")
	}
	address, err := url.Parse(m.URL)
	if m.URL != "" && (err != nil || address.Host == "" || address.User != nil || address.Scheme != "http" && address.Scheme != "https") {
		return errors.New("--model-url must look like https://api.example.com/v1, with the key in GATEHOUSE_MODEL_API_KEY")
	}
	return nil
}

type object = map[string]any

func (m Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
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

func (m Model) complete(w http.ResponseWriter, r *http.Request) {
	body, err := m.pinned(http.MaxBytesReader(w, r.Body, maxModelRequest))
	if err != nil {
		writeError(w, http.StatusBadRequest, "the body must be a JSON object of at most 32 MiB")
		return
	}
	response, err := m.send(r, body)
	if err != nil {
		if r.Context().Err() == nil {
			slog.WarnContext(r.Context(), "could not reach the model", "error", m.hideKey(err.Error()))
		}
		writeError(w, http.StatusBadGateway, "the model could not be reached; the server's log says why")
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
		if _, err := io.Copy(flusher{w}, response.Body); err != nil {
			panic(http.ErrAbortHandler) // so that half a reply does not pass for a whole one
		}
	case http.StatusUnauthorized, http.StatusForbidden: // these often quote a part of the key
		writeError(w, status, "the model refused the server's key; its operator must check GATEHOUSE_MODEL_API_KEY")
	default:
		text, _ := io.ReadAll(io.LimitReader(response.Body, maxModelError)) // The status is enough without it.
		w.WriteHeader(status)
		_, _ = io.WriteString(w, m.hideKey(string(text)))
	}
}

// pinned returns the request with the operator's model in place of any other.
func (m Model) pinned(body io.Reader) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := json.NewDecoder(body).Decode(&fields); err != nil || fields == nil {
		return nil, errors.Join(err, errors.New("not an object"))
	}
	// "models" is some routers' list of fallbacks.
	maps.DeleteFunc(fields, func(key string, _ json.RawMessage) bool {
		return strings.EqualFold(key, "model") || strings.EqualFold(key, "models")
	})
	fields["model"], _ = json.Marshal(m.Name) // A string always marshals.
	return json.Marshal(fields)
}

// send follows no redirect, which would take the key elsewhere.
func (m Model) send(r *http.Request, body []byte) (*http.Response, error) {
	address, err := url.JoinPath(m.URL, "chat/completions")
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(r.Context(), http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if m.Key != "" {
		request.Header.Set("Authorization", "Bearer "+m.Key)
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (m Model) hideKey(text string) string {
	if m.Key != "" {
		text = strings.ReplaceAll(text, m.Key, mask.Hidden)
	}
	return mask.Secrets(text)
}

type flusher struct{ http.ResponseWriter }

func (f flusher) Write(piece []byte) (int, error) {
	written, err := f.ResponseWriter.Write(piece)
	return written, errors.Join(err, http.NewResponseController(f.ResponseWriter).Flush())
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, object{"error": object{"message": message}})
}

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The agent has hung up.
}
