package agent_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/reasonix"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
	"github.com/gatehouse-agents/gatehouse/internal/run/gateway"
)

func TestAgentsWorkWithAModelThatDemandsItsReasoningBack(t *testing.T) {
	for _, c := range []struct {
		agent, model string
		refusals     int
	}{{reasonix.ID, "deepseek-reasoner", 0}, {reasonix.ID, "our-alias", 1}, {hermes.ID, "our-alias", 1}} {
		t.Run(c.agent+"/"+c.model, func(t *testing.T) {
			w := newWorld(t, c.agent, func(config *agent.Config) { config.Model = c.model })
			provider := httptest.NewServer(w.model)
			defer provider.Close()
			w.mux.Handle("/v1/chat/completions", &gateway.Relay{Model: gateway.Model{URL: provider.URL, Name: c.model}})
			const thought = "I should write it."
			write := scripted.Call("write_file", args{"path": filepath.Join(w.root, "note.md"), "content": "one"})
			write.Thought = thought
			steps, refusals := scripted.Steps(write, scripted.Say("Written.")), 0
			w.model.Play(func(request scripted.Request) scripted.Reply {
				for _, call := range gjson.Get(request.Body, "messages.#(tool_calls)#").Array() {
					if call.Get("reasoning_content").Str != thought {
						refusals++
						return reply{Status: http.StatusBadRequest, Text: "The reasoning_content in the thinking mode must be passed back to the API."}
					}
				}
				return steps(request)
			})
			_, err := w.registry.Run(t.Context(), w.spec, w.host)
			require.NoError(t, err)
			assert.Contains(t, w.text(), "Written.")
			assert.Equal(t, c.refusals, refusals)
		})
	}
}
