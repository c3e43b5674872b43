package doctor

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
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
	// Hermes with no hook is an agent that never asks.
	home := t.TempDir()
	require.NoError(t, os.WriteFile(home+"/config.yaml", []byte(`model: {provider: custom, default: m, base_url: "${CUSTOM_BASE_URL}", api_key: "${KEY}", context_length: 64000}`), 0o600))
	config := Config{
		Database: func(context.Context) (string, error) { return "", errors.New("no Postgres") },
		ModelURL: model.URL, ModelKey: "sk-secret",
		Agents: agent.Config{
			DataDir: t.TempDir(), Model: "m", Commands: map[string]*string{"hermes": new("/nowhere/hermes"), "reasonix": new(agenttest.Reasonix(t))},
			Programs: map[string]agent.Program{
				"reckless": {Command: agenttest.Hermes(t), Args: []string{"acp"}, Paths: []string{home}, Env: map[string]string{
					"HERMES_MANAGED_DIR": home, "CUSTOM_BASE_URL": "{{modelUrl}}", "KEY": "{{token}}", "TIRITH_ENABLED": "false", "HERMES_DISABLE_LAZY_INSTALLS": "1",
				}},
				"broken": {Command: "/bin/false", Args: []string{"{{modelUrl}}"}},
				"own":    {Command: "/bin/false"},
			},
		},
	}
	want := map[string]Finding{
		"database": {Status: Failed, Detail: "no Postgres"},
		"sandbox":  {Status: OK},
		"nesting":  {Status: OK},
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

// A bubblewrap that bars further user namespaces does to an inner one what Ubuntu's bwrap-userns-restrict does.
func TestASandboxThatCannotNestIsNamedAsTheCause(t *testing.T) {
	bwrap, err := exec.LookPath("bwrap")
	require.NoError(t, err, "install bubblewrap")
	bin, err := os.MkdirTemp("", "gatehouse-bwrap-") // Root's sandbox runs as a stranger, who cannot enter t.TempDir.
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(bin)) })
	require.NoError(t, os.Chmod(bin, 0o755))
	require.NoError(t, os.WriteFile(bin+"/bwrap", []byte("#!/bin/sh\nexec "+bwrap+` --disable-userns "$@"`), 0o755))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))

	found := map[string]Finding{}
	for finding := range Check(t.Context(), Config{
		Database: func(context.Context) (string, error) { return "", nil },
		Agents: agent.Config{
			DataDir: t.TempDir(), Commands: map[string]*string{"hermes": new("/nowhere/hermes"), "reasonix": new(agenttest.Reasonix(t))},
		},
	}) {
		found[finding.Part] = finding
	}
	assert.Equal(t, OK, found["sandbox"].Status, found["sandbox"].Detail)
	assert.Equal(t, Warning, found["nesting"].Status)
	assert.Contains(t, found["nesting"].Detail, "disable the AppArmor profile bwrap-userns-restrict")
	assert.Equal(t, Failed, found["reasonix"].Status)
	assert.Contains(t, found["reasonix"].Detail, "did not run an allowed command")
}
