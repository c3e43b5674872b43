package program

import (
	"slices"

	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// foundFile stands for find's {} while its command is described.
const foundFile = "/\x00found"

// DescribeFound is Describe for a command that finder may start with -exec. Reading
// each file that is found is reading all of the trees that are searched.
func (t Table) DescribeFound(words []shell.Word, assigned []string, finder *Description) *Description {
	if finder == nil || finder.Undescribed != "" || !slices.ContainsFunc(words, shell.Word.IsFound) {
		return t.Describe(words, assigned)
	}
	named := slices.Clone(words)
	for i, word := range named {
		if word.IsFound() {
			named[i] = shell.Word{Text: foundFile}
		}
	}
	d := t.Describe(named, assigned)
	usesOtherwise := func(e Effect) bool { return e.Kind != Read && e.Kind != Name && e.Kind != Select }
	if d == nil || d.Undescribed != "" || slices.ContainsFunc(d.Effects, usesOtherwise) {
		return t.Describe(words, assigned)
	}
	reads := slices.Contains(d.Effects, Effect{Read, foundFile})
	d.Mentions = slices.DeleteFunc(d.Mentions, func(text string) bool { return text == foundFile })
	d.Effects = slices.DeleteFunc(d.Effects, func(e Effect) bool { return e.Target == foundFile })
	for _, e := range finder.Effects {
		if e.Kind == List {
			e.Kind = All
		}
		if reads && (e.Kind == All || e.Kind == Select) {
			d.Effects = append(d.Effects, e)
		}
	}
	return d
}
