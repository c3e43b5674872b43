package chat

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	maxRetries = 4
	firstPause = time.Second
	// maxPause is the longest Retry-After that is waited for.
	maxPause     = time.Minute
	maxErrorBody = 16 << 10
)

// model asks for replies through the relay, which tells the user of a slow or failing one.
type model struct {
	stage     *agent.Stage
	transport http.RoundTripper
	usage     *agent.Usage
}

// ask tries again only while the user has seen nothing of the reply. No tool has run for it by then.
func (m *model) ask(ctx context.Context, talk *transcript) (*reply, error) {
	for retries := 0; ; {
		body, err := json.Marshal(talk.request())
		if err != nil {
			return nil, fmt.Errorf("write the model's request: %w", err)
		}
		reply := &reply{show: func(kind agent.EventKind, piece string) {
			emit(m.stage, agent.Event{Kind: kind, Text: m.stage.Clean(piece)})
		}}
		failed := m.try(ctx, body, reply)
		m.usage.InputTokens += reply.usage.InputTokens
		m.usage.OutputTokens += reply.usage.OutputTokens
		if failed == nil {
			return reply, nil
		}
		if !reply.shown && talk.adapt(failed) {
			continue
		}
		pause := failed.pause(retries)
		if retries++; reply.shown || !failed.mayPass() || retries > maxRetries || pause > maxPause {
			return nil, fault.Unavailable.Wrap(failed.cause, "%s Try again, or check it with gatehouse doctor.", failed.what)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (m *model) try(ctx context.Context, body []byte, into *reply) *failure {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, serverURL+"/v1/chat/completions", bytes.NewReader(body))
	if err != nil {
		return &failure{what: "The model's request could not be made.", cause: err}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(agent.MainCallHeader, "true")
	response, err := m.transport.RoundTrip(request)
	if err != nil {
		return &failure{what: "The model could not be reached.", status: http.StatusBadGateway, cause: err}
	}
	defer func() { _ = response.Body.Close() }()
	if status := response.StatusCode; status != http.StatusOK {
		said, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // The status is enough without it.
		return &failure{what: fmt.Sprintf("The model answered with status %d.", status), status: status, header: response.Header, said: string(said)}
	}
	return into.read(response.Body)
}

// failure is a call of the model that gave no whole reply.
type failure struct {
	what  string
	cause error
	// status is the provider's, or the one that it would have given had its reply not begun. Without one, nothing is tried again.
	status int
	header http.Header
	// said is the provider's error. It may quote the key.
	said string
}

func (f *failure) mentions(words ...string) bool {
	said := strings.ToLower(f.said)
	for _, word := range words {
		if strings.Contains(said, word) {
			return true
		}
	}
	return false
}

// mayPass reports whether the same request may fare better later. The relay sets the header when a quota is used up.
func (f *failure) mayPass() bool {
	passing := f.status == http.StatusRequestTimeout || f.status == http.StatusTooManyRequests || f.status >= http.StatusInternalServerError
	return passing && f.header.Get("X-Should-Retry") != "false" && !f.mentions("insufficient_quota")
}

func (f *failure) pause(retries int) time.Duration {
	asked := f.header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(asked, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 2*maxPause.Seconds()) * float64(time.Second))
	}
	if at, err := http.ParseTime(asked); err == nil {
		return time.Until(at)
	}
	pause := firstPause << retries
	return pause - rand.N(pause/4) //nolint:gosec // It only keeps runs from trying again together.
}

// refusesTools knows the 400 of Ollama and vLLM, OpenRouter's 404 and llama.cpp's 500. None has a code for it.
func (f *failure) refusesTools() bool {
	switch f.status {
	case http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity:
		return f.mentions("tool", "function")
	case http.StatusInternalServerError, http.StatusNotImplemented:
		return f.mentions("tool", "function") && f.mentions("support", "requires")
	}
	return false
}

// wantsReasoning knows DeepSeek's rule that a request with tools has the reasoning of each of the model's messages.
func (f *failure) wantsReasoning() bool {
	return f.status == http.StatusBadRequest && f.mentions("reasoning_content")
}
