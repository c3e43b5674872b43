package program

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// foundFile stands for find's {} while its command is described.
const foundFile = "/\x00found"

// DescribeFound is Describe for a command that finder starts with -exec. Reading
// each file that is found is reading all of the trees that are searched.
func (t Table) DescribeFound(words []shell.Word, assigned []string, finder *Description, finderWords []shell.Word) *Description {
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
	if !reads {
		return d
	}
	name := neededName(finderWords)
	d.Effects = append(d.Effects, Effect{Select, name})
	for _, e := range finder.Effects {
		if e.Kind == List {
			e.Kind = All
		}
		selectsAll := e.Kind == Select && name == "*"
		if e.Kind == All || selectsAll {
			d.Effects = append(d.Effects, e)
		}
	}
	return d
}

// neededName returns a pattern that each file which find hands on must match. Its other tests may be negated or be alternatives.
func neededName(words []shell.Word) string {
	branches := func(word shell.Word) bool { return slices.Contains([]string{"-o", "-or", ",", "("}, word.Text) }
	if slices.ContainsFunc(words, branches) {
		return "*"
	}
	for i := 1; i+1 < len(words) && !strings.HasPrefix(words[i].Text, "-exec") && !strings.HasPrefix(words[i].Text, "-ok"); i++ {
		isName, isNegated := words[i].Text == "-name" || words[i].Text == "-iname", words[i-1].Text == "!" || words[i-1].Text == "-not"
		// A word that starts like a test shows that this -name was another test's value.
		if pattern := resource.Readable(words[i+1].Text); isName && !isNegated && strings.IndexAny(pattern, "-!") != 0 {
			return pattern
		}
	}
	return "*"
}
