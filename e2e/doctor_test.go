package e2e

import (
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/agenttest"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

func TestDoctorProvesEachAgentAndFailsOnAFault(t *testing.T) {
	model := httptest.NewServer(scripted.New(scripted.Steps()))
	defer model.Close()
	server := New(t)

	healthy := Finish(t, server.Command("doctor", "--model-url", model.URL+"/v1", "--model", scripted.Name,
		"--hermes-command", agenttest.Hermes(t), "--reasonix-command", agenttest.Reasonix(t)))
	assert.Zero(t, healthy.Status, healthy.Stderr)
	for _, part := range []string{"database", "sandbox", "nesting", "model", "hermes", "reasonix"} {
		assert.Regexp(t, `(?m)^ok +`+part, healthy.Stdout)
	}

	faulty := Finish(t, server.Command("doctor", "--hermes-command", "/nowhere/hermes", "--reasonix-command", "/bin/false"))
	assert.Equal(t, 1, faulty.Status)
	assert.Regexp(t, `(?m)^absent +model .*--model-url`, faulty.Stdout)
	assert.Regexp(t, `(?m)^FAILED +hermes .*--hermes-command`, faulty.Stdout)
	assert.Regexp(t, `(?m)^FAILED +reasonix .*exited with status 1`, faulty.Stdout)
}
