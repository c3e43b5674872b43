package hook

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type panickingReader struct{}

func (panickingReader) Read([]byte) (int, error) { panic("injected") }

func TestAPanicIsAnErrorAndNoReply(t *testing.T) {
	var out strings.Builder
	require.ErrorContains(t, ClaudeCode.Run(t.Context(), nil, panickingReader{}, &out), "crashed: injected")
	require.ErrorContains(t, Relay(t.Context(), "", "", panickingReader{}, &out), "crashed: injected")
	call := strings.NewReader(`{"tool_name": "terminal", "tool_input": {"command": "pwd"}}`)
	require.ErrorContains(t, Hermes.Run(t.Context(), nil, call, &out), "crashed", "a nil client panics while deciding")
	assert.Empty(t, out.String())
}
