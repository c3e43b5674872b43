package agent_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/chat"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

func TestChatStreamsWithHistoryAndNoTools(t *testing.T) {
	w := newWorld(t, chat.ID, func(config *agent.Config) { config.ContextWindow = 10 })
	w.spec.Instructions = "Be brief."
	w.spec.History = []agent.Message{{Role: "user", Content: "far too long to fit"}, {Role: "assistant", Content: "Yes."}, {Role: "user", Content: "Hi."}, {Role: "assistant", Content: "Hello."}}
	outcome := w.run(scripted.Reply{Thought: "Hm.", Text: "Two words"})

	assert.Equal(t, []agent.Event{{Kind: agent.EventThought, Text: "Hm."}, {Kind: agent.EventText, Text: "Two "}, {Kind: agent.EventText, Text: "words"}}, w.events)
	assert.Equal(t, "end_turn", outcome.StopReason)
	assert.Equal(t, agent.Usage{InputTokens: scripted.InputTokens, OutputTokens: scripted.OutputTokens}, outcome.Usage)
	sent := w.model.Requests()[0]
	assert.Empty(t, sent.Tools)
	assert.Equal(t, []scripted.Message{{Role: "system", Text: "Be brief."}, {Role: "user", Text: "Hi."}, {Role: "assistant", Text: "Hello."}, {Role: "user", Text: "Go."}}, sent.Messages)
}

func TestChatFailures(t *testing.T) {
	w := newWorld(t, chat.ID)
	_, err := w.try(t.Context(), scripted.Reply{Status: http.StatusUnauthorized, Text: "bad key sk-secret"})
	require.Error(t, err)
	assert.Contains(t, cause(err), "401")
	assert.NotContains(t, err.Error(), "sk-secret")

	for body, want := range map[string]string{
		"data: {\"choices\":[{\"delta\":{\"content\":\"Half\"}}]}\r\n\r\n": "broke off",
		"data: {\"error\":{\"message\":\"overloaded\"}}\n\n":               "sent an error",
		"<html>": "not a stream",
	} {
		w := newWorld(t, chat.ID)
		w.mux.HandleFunc("/v1/chat/completions", func(rw http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(rw, body) })
		_, err := w.try(t.Context())
		require.Error(t, err)
		assert.Contains(t, cause(err), want)
	}
}
