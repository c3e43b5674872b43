package chat

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/redact"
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
			m.stage.Emit(agent.Event{Kind: kind, Text: m.stage.Clean(piece)})
		}}
		failed := m.try(ctx, body, reply)
		m.usage.InputTokens += reply.usage.InputTokens
		m.usage.OutputTokens += reply.usage.OutputTokens
		if failed == nil {
			return reply, nil
		}
		if !reply.shown && failed.refusesTools() && talk.dropTools(failed) {
			slog.WarnContext(ctx, "the model refused chat's tools", "left", len(talk.tools), "error", fmt.Sprintf("%.500s", redact.Secrets(failed.said)))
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
