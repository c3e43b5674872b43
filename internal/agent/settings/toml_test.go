package settings

import (
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestATOMLKeyGoesWhereItBelongsAndComesOutAgain(t *testing.T) {
	path := []string{"a", "b.c"}
	for text, want := range map[string]string{
		"":                                       "[a]\n\"b.c\" = 1\n",
		"x = 1":                                  "x = 1\n\n[a]\n\"b.c\" = 1",
		"[a] # mine\n\n# next\n[z]\n":            "[a] # mine\n\"b.c\" = 1\n\n# next\n[z]\n",
		"\ufeff[ 'a' ]\r\nx = [\r\n 1,\r\n]\r\n": "\ufeff[ 'a' ]\r\nx = [\r\n 1,\r\n]\r\n\"b.c\" = 1\r\n",
		"a.x = 1\n[z]\n":                         "a.x = 1\na.\"b.c\" = 1\n[z]\n",
		"[a]\n'b.c'\t=  \"\"\"\nold\"\"\" # why\n": "[a]\n'b.c'\t=  1 # why\n",
		"x = '''\n[a]\n'''\n":                      "x = '''\n[a]\n'''\n\n[a]\n\"b.c\" = 1\n",
		"[a.deep]\nx = 1\n\n":                      "[a.deep]\nx = 1\n\n\n[a]\n\"b.c\" = 1\n",
	} {
		f, err := ParseTOML(text)
		require.NoError(t, err, text)
		u := Undo{}
		require.NoError(t, f.Set(path, "1", u), text)
		assert.Equal(t, want, f.String())
		require.NoError(t, f.Unset(path, "1", u))
		assert.Equal(t, text, f.String())
	}
}

func TestAnyTOMLComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.OneOf(rapid.SampledFrom([]string{"a", "b", "0"}), rapid.String())
		data, err := toml.Marshal(rapid.MapOf(keys, rapid.MapOf(keys, rapid.SliceOf(rapid.String()))).Draw(t, "tables"))
		require.NoError(t, err)
		text := strings.ReplaceAll(string(data), "\n", rapid.SampledFrom([]string{"\n", "\r\n", " # note\n"}).Draw(t, "line end"))
		if rapid.Bool().Draw(t, "no last newline") {
			text = strings.TrimRight(text, "\r\n")
		}
		f, err := ParseTOML(text)
		require.NoError(t, err)
		path, value, u := []string{keys.Draw(t, "table"), keys.Draw(t, "key")}, rapid.String().Draw(t, "value"), Undo{}
		require.NoError(t, f.Set(path, QuoteTOML(value), u))
		require.Equal(t, value, f.Get(path...))
		require.NoError(t, f.Unset(path, QuoteTOML(value), u))
		require.Equal(t, text, f.String())
	})
}

func TestUnfitTOMLNamesItsCause(t *testing.T) {
	for text, want := range map[string]string{"a = 1\nb =\n": "line 2", "\xff\xfea\x00": "UTF-8", "a = 1\na = 2\n": "already"} {
		_, err := ParseTOML(text)
		require.ErrorContains(t, err, want, text)
	}
	f, err := ParseTOML("a = {b = []}\n")
	require.NoError(t, err)
	path := []string{"a", "b"}
	for _, err := range []error{f.Set(path, "1", Undo{}), f.Append(path, ""), f.Remove(path)} {
		require.ErrorContains(t, err, "a.b cannot be changed")
	}
	assert.Equal(t, "a = {b = []}\n", f.String())
}
