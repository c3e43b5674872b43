package settings

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

const group = `{"hooks":[{"command":"gatehouse hook any"}]}`

// object draws an object as a person might type it, with some of the members given.
func object(t *rapid.T, members ...string) string {
	gap := rapid.SampledFrom([]string{"", " ", "\n  ", "\r\n\t", " // a, \"b\" }\n", "/* { ] */", "\n// c\n\n"})
	text, kept := "{"+gap.Draw(t, "gap"), 0
	for _, member := range rapid.Permutation(members).Draw(t, "order") {
		if rapid.Bool().Draw(t, "kept") {
			if kept++; kept > 1 {
				text += "," + gap.Draw(t, "gap")
			}
			text += member + gap.Draw(t, "gap")
		}
	}
	if kept > 0 && rapid.Bool().Draw(t, "last comma") {
		text += "," + gap.Draw(t, "gap")
	}
	return text + "}"
}

func TestEditsOfJSONWithCommentsAreTakenBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list := rapid.SampledFrom([]string{"[]", "[ ]", "null", "[ // none\n]", `[{"hooks": [{"command": "lint"}]}, /* x */]`}).Draw(t, "list")
		original := rapid.SampledFrom([]string{"", "\ufeff", "// top {\n"}).Draw(t, "before") + object(t,
			`"url": "http://a//b"`, `"hooks": `+object(t, `"Before": `+list, `"After": []`), `"mode": `+object(t, `"on": false`, `"other": 1`))
		edit := func(text string, change func(*JSON)) string {
			f, err := ParseJSONC(text)
			require.NoError(t, err, text)
			change(f)
			return f.String()
		}
		u := Undo{}
		add := func(f *JSON) {
			require.NoError(t, f.PutHook("hooks.Before", group, u))
			require.NoError(t, f.Set("mode.on", "true", u))
		}
		added := edit(original, add)
		require.Equal(t, added, edit(added, add))
		require.Equal(t, original, edit(added, func(f *JSON) {
			require.True(t, f.Get("mode.on").Bool())
			require.Equal(t, 1, strings.Count(f.Get("hooks.Before").Raw, "gatehouse hook"))
			f.Unset("mode.on", "true", u)
			f.DropHook("hooks.Before", u)
		}), added)
	})
}

func TestWhatTheUserChangedSinceIsKept(t *testing.T) {
	f, err := ParseJSONC("{\n  \"mode\": 2, // mine\n  \"hooks\": [\n    " + group + ", // first\n    {\"hooks\": []}\n  ]\n}")
	require.NoError(t, err)
	u := Undo{"mode": "", "hooks": ""}
	f.Unset("mode", "1", u)
	f.DropHook("hooks", u)
	require.Equal(t, "{\n  \"mode\": 2, // mine\n  \"hooks\": [ // first\n    {\"hooks\": []}\n  ]\n}", f.String()) //nolint:testifylint // The bytes matter.
}

func TestAnUnendedCommentIsRefused(t *testing.T) {
	for _, text := range []string{"{} /* never closed", "{/* never closed }", "/* never closed"} {
		_, err := ParseJSONC(text)
		require.ErrorContains(t, err, "line 1", text)
	}
}
