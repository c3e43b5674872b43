// Package agenttest finds the real agents that tests run, and builds one that misbehaves.
package agenttest

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func repository(t testing.TB) string {
	module, err := exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output()
	require.NoError(t, err)
	return filepath.Dir(string(module))
}

// Reasonix returns the command of the Reasonix that e2e/agents pins.
func Reasonix(t testing.TB) string {
	t.Helper()
	command := filepath.Join(repository(t), "e2e", "agents", "node_modules", ".bin", "reasonix")
	require.FileExists(t, command, "run: npm ci --ignore-scripts --prefix e2e/agents")
	return command
}

// Hermes returns the command of the Hermes that e2e/agents/requirements.txt pins.
func Hermes(t testing.TB) string {
	t.Helper()
	command := filepath.Join(repository(t), ".tools", "hermes", "bin", "hermes")
	require.FileExists(t, command, "run: make hermes")
	return command
}

// Fake builds the fake agent and returns its command. The package fakeagent lists the ways in which it can misbehave.
func Fake(t testing.TB) string {
	t.Helper()
	command := filepath.Join(t.TempDir(), "fakeagent")
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", command, "./internal/agent/agenttest/fakeagent")
	build.Dir = repository(t)
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return command
}
