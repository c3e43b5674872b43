package program

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// values returns the operands and the values of the flags.
func (r *reading) values() []shell.Word {
	values := slices.Clone(r.operands)
	for _, used := range r.flags {
		values = append(values, used.values...)
	}
	return values
}

// mentionOtherWords keeps the words that no effect names, so that admins' denies still meet them.
// Those of a described command count only where they look like a path or an address.
func (a *applying) mentionOtherWords() {
	if len(a.operands) == 0 && !slices.ContainsFunc(a.flags, func(used usedFlag) bool { return used.values != nil }) {
		return
	}
	values, marks := a.values(), "/."
	if a.out.OnlyUsesFiles() {
		marks = "/"
	}
	a.noteAddresses(values)
	looksLikePath := func(word shell.Word) bool { return strings.ContainsAny(word.Text, marks) }
	if !a.isUnknownUse && !slices.ContainsFunc(values, looksLikePath) {
		return
	}
	named := map[string]bool{}
	for _, effect := range a.out.Effects {
		if isAddress := effect.Kind == Fetch || effect.Kind == Send; effect.OnFile() || isAddress && !resource.IsAbsolute(effect.Target) {
			named[effect.Target] = true
		}
	}
	for _, text := range slices.Concat(a.out.Printed, a.out.Loose, a.explained) {
		named[text] = true
	}
	for _, word := range a.operands {
		if a.isUnknownUse && !named[word.Text] {
			a.out.Loose, named[word.Text] = append(a.out.Loose, word.Text), true
		}
	}
	for _, word := range values {
		if named[word.Text] || !looksLikePath(word) {
			continue
		}
		a.out.Mentions = append(a.out.Mentions, word.Text)
		if name, value, _ := strings.Cut(word.Text, "="); !strings.Contains(name, "/") && !named[value] {
			a.out.Mentions = append(a.out.Mentions, value)
		}
	}
}

// noteAddresses keeps the words that could name a host, since many programs open an address where a file can stand.
func (a *applying) noteAddresses(values []shell.Word) {
	var reached map[string]bool
	for _, word := range values {
		if !strings.Contains(word.Text, ":") {
			continue
		}
		if reached == nil {
			reached = map[string]bool{}
			for _, effect := range a.out.Effects {
				reached[effect.Target] = reached[effect.Target] || effect.Kind == Fetch || effect.Kind == Send
			}
		}
		if !reached[word.Text] && !reached[resource.Readable(word.Text)] {
			a.out.Addresses = append(a.out.Addresses, word.Text)
		}
	}
}
