package tools

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
)

const (
	maxRequest    = 4 << 20
	methodCall    = "tools/call"
	sessionHeader = "Mcp-Session-Id"
	// From this version on, a client cancels a call by hanging up. Before, it sent a notification and stayed on the line.
	sessionless = "2026-07-28"
)

// message is what must be known of a client's message before the SDK has it.
type message struct {
	method        string
	progressToken json.RawMessage
	// callID names this call, and cancels an earlier one, among those of all clients. Each may be empty.
	callID, cancels string
}

// readMessage leaves the body to be read again. If it reports false, it has refused the request.
func readMessage(w http.ResponseWriter, r *http.Request, callerID string) (m message, ok bool) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		http.Error(w, fmt.Sprintf("the request has more than %d bytes", tooLarge.Limit), http.StatusRequestEntityTooLarge)
		return m, false
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	parsed := gjson.ParseBytes(body)
	if parsed.IsArray() {
		err = errors.New("send one message at a time, not a batch")
	}
	envelope, twice := members(parsed)
	params, twiceInParams := members(envelope["params"])
	if err := errors.Join(err, twice, twiceInParams); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return m, false
	}

	m.method = envelope["method"].Str
	token := params["_meta"].Get("progressToken")
	if (token.Type == gjson.String || token.Type == gjson.Number) && len(token.Raw) <= input.MaxNote {
		m.progressToken = json.RawMessage(token.Raw)
	}
	idOf := func(id gjson.Result) string {
		digest := sha256.Sum256([]byte(callerID + "\n" + r.Header.Get(sessionHeader) + "\n" + id.String()))
		return "mcp-" + hex.EncodeToString(digest[:12])
	}
	switch {
	case r.Header.Get("Mcp-Protocol-Version") >= sessionless:
	case m.method == "initialize": // Nothing is kept of a session. It tells apart a caller's clients, which all count their calls from 0.
		w.Header().Set(sessionHeader, rand.Text())
		w.Header().Add("Access-Control-Expose-Headers", sessionHeader)
	case m.method == methodCall:
		m.callID = idOf(envelope["id"])
	case m.method == "notifications/cancelled":
		m.cancels = idOf(params["requestId"])
	}
	return m, true
}

// members refuses an object that has a key twice, of which the SDK would take the last.
func members(object gjson.Result) (found map[string]gjson.Result, err error) {
	if !object.IsObject() {
		return nil, nil
	}
	found = map[string]gjson.Result{}
	folded := map[string]bool{}
	for key, value := range object.ForEach {
		fold := strings.ToLower(key.Str)
		if folded[fold] {
			return nil, fmt.Errorf("the message has a duplicate key, %.60q", key.Str)
		}
		found[key.Str], folded[fold] = value, true
	}
	return found, nil
}

// running holds the calls that a notification can cancel.
type running struct{ calls sync.Map }

type runningCall struct {
	id     string
	cancel func()
}

func (r *running) add(id string, cancel func()) (remove func()) {
	call := &runningCall{id, cancel}
	r.calls.Store(call, call)
	return func() { r.calls.Delete(call) }
}

func (r *running) cancel(id string) (found bool) {
	if id == "" {
		return false
	}
	for _, value := range r.calls.Range {
		if call := value.(*runningCall); call.id == id {
			call.cancel()
			found = true
		}
	}
	return found
}
