package reasonix

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyDeepSeeksThinkingModelsGetItsProtocol(t *testing.T) {
	for model, want := range map[string]bool{
		"deepseek-reasoner": true, "deepseek-flash": true, "deepseek-v4-pro": true, "deepseek-ai/DeepSeek-V3.2": true, "deepseek/deepseek-v4.1-flash": true,
		"deepseek-chat": false, "deepseek-v3-0324": false, "deepseek-coder:6.7b": false, "deepseek-r1-distill-llama-70b": false, "deepseek-prover": false, "gpt-5": false,
	} {
		files, err := Launch{Model: model}.Files()
		require.NoError(t, err)
		assert.Equal(t, want, strings.Contains(files["config.toml"], "reasoning_protocol = 'deepseek'"), model)
	}
}
