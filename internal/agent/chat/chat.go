// Package chat is the model alone, with no tools.
package chat

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// ID is the agent's id.
const ID = "chat"

// Agent is an agent.Driver.
type Agent struct{}

func (Agent) ID() string   { return ID }
func (Agent) Name() string { return "Chat" }

func (Agent) Traits() agent.Traits { return agent.Traits{ModelOnly: true, NeedsModel: true} }

const (
	maxChatLine = 1 << 20
	// bytesPerToken is low on purpose, to leave room for the reply.
	bytesPerToken = 2
)

type chatChunk struct {
	Choices []struct {
		Delta struct {
			Content, Reasoning string
			ReasoningContent   string `json:"reasoning_content"`
		}
		FinishReason string `json:"finish_reason"`
	}
	Usage *struct {
		Input  int64 `json:"prompt_tokens"`
		Output int64 `json:"completion_tokens"`
	}
	Error *struct{ Message string }
}

var stopReasons = map[string]string{"length": "max_tokens", "content_filter": "refusal"}

// Run goes through the socket like any agent, and so never holds the key.
func (Agent) Run(ctx context.Context, s *agent.Stage) (agent.Outcome, error) {
	body, err := json.Marshal(chatRequest(s.Spec, s.Config))
	if err != nil {
		return agent.Outcome{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://gatehouse/v1/chat/completions", bytes.NewReader(body))
	if err != nil {
		return agent.Outcome{}, err
	}
	request.Header.Set("Authorization", "Bearer "+s.Spec.Token)
	request.Header.Set("Content-Type", "application/json")
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", s.Spec.Socket)
	}}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return agent.Outcome{}, fault.Unavailable.Wrap(err, "The model could not be reached. Check it with gatehouse doctor.")
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK { // its body may quote the key
		return agent.Outcome{}, fault.Unavailable.New("The model answered with status %d. Try again, or check it with gatehouse doctor.", response.StatusCode)
	}
	return readChat(response.Body, func(kind agent.EventKind, piece string) {
		if piece != "" && s.Host.Event != nil {
			s.Host.Event(agent.Event{Kind: kind, Text: s.Clean(piece)})
		}
	})
}

func chatRequest(spec agent.Spec, config agent.Config) map[string]any {
	var messages []agent.Message
	if spec.Instructions != "" {
		messages = append(messages, agent.Message{Role: "system", Content: spec.Instructions})
	}
	messages = append(messages, agent.Latest(spec.History, config.ContextWindow*bytesPerToken-len(spec.Prompt))...)
	return map[string]any{
		"model": config.Model, "messages": append(messages, agent.Message{Role: "user", Content: spec.Prompt}),
		"stream": true, "stream_options": map[string]bool{"include_usage": true},
	}
}

func readChat(stream io.Reader, emit func(agent.EventKind, string)) (agent.Outcome, error) {
	var outcome agent.Outcome
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxChatLine)
	for lines.Scan() {
		data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		if data = bytes.TrimSpace(data); !ok || len(data) == 0 {
			continue
		}
		if string(data) == "[DONE]" {
			outcome.StopReason = cmp.Or(outcome.StopReason, "end_turn")
			break
		}
		var chunk chatChunk
		if err := json.Unmarshal(data, &chunk); err != nil || chunk.Error != nil {
			return outcome, fault.Unavailable.Wrap(err, "The model sent an error in the middle of its reply. Try again.")
		}
		if chunk.Usage != nil {
			outcome.Usage = agent.Usage{InputTokens: chunk.Usage.Input, OutputTokens: chunk.Usage.Output}
		}
		for _, choice := range chunk.Choices {
			emit(agent.EventThought, cmp.Or(choice.Delta.ReasoningContent, choice.Delta.Reasoning))
			emit(agent.EventText, choice.Delta.Content)
			if choice.FinishReason != "" {
				outcome.StopReason = cmp.Or(stopReasons[choice.FinishReason], "end_turn")
			}
		}
	}
	if outcome.StopReason == "" {
		return outcome, fault.Unavailable.Wrap(lines.Err(), "The model's reply broke off, or was not a stream. Try again, or check it with gatehouse doctor.")
	}
	return outcome, nil
}
