package agent

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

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

// chat calls the model with no tools. It goes through the socket like any agent, and so never holds the key.
func (r *Registry) chat(ctx context.Context, spec Spec, host Host) (Outcome, error) {
	body, err := json.Marshal(r.chatRequest(spec))
	if err != nil {
		return Outcome{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://gatehouse/v1/chat/completions", bytes.NewReader(body))
	if err != nil {
		return Outcome{}, err
	}
	request.Header.Set("Authorization", "Bearer "+spec.Token)
	request.Header.Set("Content-Type", "application/json")
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", spec.Socket)
	}}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return Outcome{}, fault.Unavailable.Wrap(err, "The model could not be reached. Check it with gatehouse doctor.")
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK { // its body may quote the key
		return Outcome{}, fault.Unavailable.New("The model answered with status %d. Try again, or check it with gatehouse doctor.", response.StatusCode)
	}
	text := scrubber{spec.Token}
	return readChat(response.Body, func(kind EventKind, piece string) {
		if piece != "" && host.Event != nil {
			host.Event(Event{Kind: kind, Text: text.clean(piece)})
		}
	})
}

func (r *Registry) chatRequest(spec Spec) map[string]any {
	var messages []Message
	if spec.Instructions != "" {
		messages = append(messages, Message{"system", spec.Instructions})
	}
	messages = append(messages, latest(spec.History, r.config.ContextWindow*bytesPerToken-len(spec.Prompt))...)
	return map[string]any{
		"model": r.config.Model, "messages": append(messages, Message{"user", spec.Prompt}),
		"stream": true, "stream_options": map[string]bool{"include_usage": true},
	}
}

func readChat(stream io.Reader, emit func(EventKind, string)) (Outcome, error) {
	var outcome Outcome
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
			outcome.Usage = Usage{chunk.Usage.Input, chunk.Usage.Output}
		}
		for _, choice := range chunk.Choices {
			emit(EventThought, cmp.Or(choice.Delta.ReasoningContent, choice.Delta.Reasoning))
			emit(EventText, choice.Delta.Content)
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
