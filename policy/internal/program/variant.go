package program

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// holds reports whether every condition of v holds.
func (r *reading) holds(v *variant) bool {
	count, first := len(r.operands), r.operands[:min(1, len(r.operands))]
	switch {
	case v.Flag != nil && !r.hasFlag(v.Flag), v.And != nil && !r.hasFlag(v.And), r.hasFlag(v.NoFlag):
		return false
	case count < v.AtLeast, v.AtMost != nil && count > *v.AtMost:
		return false
	case v.Command != nil && !v.Command.MatchString(strings.Join(r.path[1:], " ")):
		return false
	case v.Word != nil && !slices.ContainsFunc(r.all, func(word shell.Word) bool { return v.Word.MatchString(word.Text) }):
		return false
	}
	return r.some(first, v.First, true) && r.some(first, v.NotFirst, false) &&
		r.some(r.operands, v.Operand, true) && r.some(r.operands, v.NotOperand, false) &&
		r.some(r.valuesOf(v.Flag), v.Value, true) && r.some(r.valuesOf(v.Flag), v.NotValue, false)
}

func (r *reading) hasFlag(names []string) bool {
	return slices.ContainsFunc(r.flags, func(used usedFlag) bool { return slices.Contains(names, used.name) })
}

func (r *reading) valuesOf(names []string) (values []shell.Word) {
	for _, used := range r.flags {
		if slices.Contains(names, used.name) {
			values = append(values, used.values...)
		}
	}
	return values
}

// some reports whether a word matches p, or fails to. No test can be made of a computed word.
func (r *reading) some(words []shell.Word, p *pattern, matching bool) bool {
	if p == nil {
		return true
	}
	if i := slices.IndexFunc(words, computed); i >= 0 {
		r.undescribed("what it does depends on", words[i])
	}
	return slices.ContainsFunc(words, func(word shell.Word) bool { return p.MatchString(resource.Readable(word.Text)) == matching })
}
