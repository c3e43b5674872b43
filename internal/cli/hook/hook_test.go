package hook

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent/claudecode"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
)

type panickingReader struct{}

func (panickingReader) Read([]byte) (int, error) { panic("injected") }

func TestAPanicIsAnErrorAndNoReply(t *testing.T) {
	var out strings.Builder
	require.ErrorContains(t, Run(t.Context(), claudecode.Agent{}, nil, nil, panickingReader{}, &out, nil), "crashed: injected")
	call := strings.NewReader(`{"tool_name": "terminal", "tool_input": {"command": "pwd"}}`)
	require.ErrorContains(t, Run(t.Context(), hermes.Agent{}, nil, nil, call, &out, nil), "crashed", "a nil client panics while deciding")
	assert.Empty(t, out.String())
}
