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

func TestEmojiPassAndWhatHidesBehindThemDoesNot(t *testing.T) {
	const scotland = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
	for _, text := range []string{
		"❤\ufe0f", "☺\ufe0e", "⭐\ufe0f", "©\ufe0f", "ℹ\ufe0f", "1\ufe0f\u20e3", "🇯🇵", "👍🏽", "\U0001fae9", scotland,
		"👨\u200d👩\u200d👧\u200d👦", "🏳\ufe0f\u200d🌈", "👩🏽\u200d❤\ufe0f\u200d💋\u200d👨🏿", "🙂\u200d↔\ufe0f",
	} {
		text = "a " + text + text + " b"
		assert.Equal(t, text, Line(text))
		line, err := JSON(text)
		require.NoError(t, err)
		assert.Equal(t, `"`+text+`"`, line)
	}
	for text, shown := range map[string]string{
		"❤\ufe0f\ufe0f\ufe01":      "❤\ufe0f" + `\ufe0f\ufe01`,
		"😀\U000e0100\U000e0101":    `😀\U000e0100\U000e0101`,
		"🏴\U000e0072\U000e007f":    `🏴\U000e0072\U000e007f`,
		scotland + "\U000e0072":    scotland + `\U000e0072`,
		"😀\u200drm a\u200d😀\u200d": `😀\u200drm a\u200d😀\u200d`,
		"1\ufe0f a\ufe0f":          `1\ufe0f a\ufe0f`,
	} {
		assert.Equal(t, shown, Line(text))
	}
}

func TestJSONIsExactAndVisible(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		line, err := JSON(text)
		require.NoError(t, err)
		var back string
		require.NoError(t, json.Unmarshal([]byte(line), &back))
		require.Equal(t, text, back)
		require.False(t, strings.ContainsFunc(emoji.ReplaceAllString(line+Line(text), ""), unseen))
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
