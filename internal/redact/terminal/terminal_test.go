package terminal

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestLine(t *testing.T) {
	assert.Equal(t, `界 é \x1b[0m\n\t\x7f\u0085\u00a0\u200b\u2066\u3164\U000e0041`, Line("界 é \x1b[0m\n\t\x7f\u0085\u00a0\u200b\u2066\u3164\U000e0041"))
	assert.Equal(t, `a\U000e0100`, Line("a\U000e0100"))
	assert.Equal(t, "a\n> b\\r", Lines("a\nb\r\n", "> "))
}

func TestJSONIsExactAndVisible(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		line, err := JSON(text)
		require.NoError(t, err)
		var back string
		require.NoError(t, json.Unmarshal([]byte(line), &back))
		require.Equal(t, text, back)
		require.False(t, strings.ContainsFunc(line+Line(text), unseen))
	})
}

func TestCell(t *testing.T) {
	for _, text := range []string{"=1+1", " +a", "-x", "@a", "＝1", "007", "1e5", "1/2", "12:30", "TRUE"} {
		assert.Equal(t, "'"+text, Cell(text))
	}
	for _, text := range []string{"", "git push -f", "0193a6b2-7c1e-7000-8000-00000000000a", "a; b"} {
		assert.Equal(t, text, Cell(text))
	}
	assert.Equal(t, `\t=1;'=2`, Cell("\t=1;=2"))
}
