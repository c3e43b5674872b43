package doctor

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/agenttest"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

func TestMain(m *testing.M) {
	os.Exit(m.Run())
}

func TestEachFaultIsNamed(t *testing.T) {
	model := httptest.NewServer(scripted.New(scripted.Steps(scripted.Reply{Status: http.StatusUnauthorized, Text: "bad key sk-secret"})))
	defer model.Close()
	fake := agenttest.Fake(t)
	// The fake Hermes with no hook is an agent that never asks.
	home := t.TempDir()
	require.NoError(t, os.WriteFile(home+"/config.yaml", []byte(`model: {base_url: "http://127.77.0.1:7777/v1", key_env: "KEY"}`), 0o600))
	config := Config{
		Database: func(context.Context) (string, error) { return "", errors.New("no Postgres") },
		ModelURL: model.URL, ModelKey: "sk-secret",
		Agents: agent.Config{
			DataDir: t.TempDir(), Model: "m", Commands: map[string]*string{"hermes": new("/nowhere/hermes"), "reasonix": new(agenttest.Reasonix(t))},
			Programs: map[string]agent.Program{
				"reckless": {Command: fake, Args: []string{"acp", "{{modelUrl}}"}, Env: map[string]string{"HERMES_HOME": home, "KEY": "{{token}}"}, Paths: []string{home}},
				"broken":   {Command: "/bin/false", Args: []string{"{{modelUrl}}"}},
				"own":      {Command: fake},
			},
		},
	}
	want := map[string]Finding{
		"database": {Status: Failed, Detail: "no Postgres"},
		"sandbox":  {Status: OK},
		"model":    {Status: Failed, Detail: "GATEHOUSE_MODEL_API_KEY"},
		"hermes":   {Status: Failed, Detail: "--hermes-command"},
		"reasonix": {Status: OK, Detail: "a denied command was blocked"},
		"reckless": {Status: Failed, Detail: "without permission"},
		"broken":   {Status: Failed, Detail: "exited with status 1"},
		"own":      {Status: Warning, Detail: "not tried"},
	}
	for finding := range Check(t.Context(), config) {
		assert.Equal(t, want[finding.Part].Status, finding.Status, "%+v", finding)
		assert.Contains(t, finding.Detail, want[finding.Part].Detail)
		assert.NotContains(t, finding.Detail, "sk-secret")
		delete(want, finding.Part)
	}
	assert.Empty(t, want)
	left, err := os.ReadDir(config.Agents.DataDir)
	require.NoError(t, err)
	assert.Empty(t, left)
}
