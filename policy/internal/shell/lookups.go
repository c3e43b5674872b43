package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// lookup is a place where a variable's value is taken for the name of another: ${!x},
// and arithmetic, whose error message then shows that other's value.
type lookup struct {
	name      string
	indirect  bool
	own       owned
	statement *syntax.Stmt
}

// origin is all that the line ever stores in a variable.
type origin struct {
	names  []string // those in its literal text
	copies []string // the variables that it is built from
	unseen bool     // some of it is not literal
}

var (
	identifier = lazy.Regexp(`\b[A-Za-z_]\w*`)
	// environmentName matches names as the environment's are written, among other text.
	environmentName = lazy.Regexp(`\b[A-Z][A-Z0-9_]{2,}\b`)
	// based matches numbers such as 16#ff, whose digits are no name.
	based = lazy.Regexp(`\d#\w+`)
)

func (v *variables) originOf(name string) *origin {
	if v.origins[name] == nil {
		put(&v.origins, name, &origin{})
	}
	return v.origins[name]
}

func (v *variables) noteUnseen(name string) { v.originOf(name).unseen = true }

func (v *variables) noteText(name, text string) {
	o := v.originOf(name)
	o.names = append(o.names, identifier.FindAllString(text, -1)...)
}

func (v *variables) noteValue(name string, value *syntax.Word) {
	if value == nil || isNumber(value) {
		return
	}
	o, word := v.originOf(name), readWord(value, "")
	v.noteText(name, word.Text)
	o.copies = append(o.copies, parametersIn(value.Parts)...)
	o.unseen = o.unseen || word.Dynamic || strings.Contains(word.Text, "{")
	for _, word := range replacementsIn(value.Parts) {
		v.noteValue(name, word)
	}
}

func isNumber(word *syntax.Word) bool {
	if len(word.Parts) != 1 {
		return false
	}
	_, ok := word.Parts[0].(*syntax.ArithmExp)
	return ok
}

// replacementsIn returns the words that may stand in for a variable's text, as in ${x:-word} and ${x/a/word}.
func replacementsIn(parts []syntax.WordPart) (words []*syntax.Word) {
	for _, p := range expansionsIn(parts) {
		if p.Exp != nil && p.Exp.Word != nil && strings.ContainsAny(p.Exp.Op.String(), "-+=") {
			words = append(words, p.Exp.Word)
		}
		if p.Repl != nil && p.Repl.With != nil {
			words = append(words, p.Repl.With)
		}
	}
	return words
}

func expansionsIn(parts []syntax.WordPart) (found []*syntax.ParamExp) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.ParamExp:
			found = append(found, part)
		case *syntax.DblQuoted:
			found = append(found, expansionsIn(part.Parts)...)
		}
	}
	return found
}

func (v *variables) notePrinted(words ...*syntax.Word) {
	for _, word := range words {
		if word != nil {
			v.printed = append(v.printed, environmentName.FindAllString(readWord(word, "").Text, -1)...)
		}
	}
}

// parametersIn returns the variables whose text is part of a word.
func parametersIn(parts []syntax.WordPart) (names []string) {
	for _, p := range expansionsIn(parts) {
		if p.Param != nil && !p.Length {
			names = append(names, p.Param.Value)
		}
	}
	return names
}

// arithmetic visits an expression, and returns what is owned after it.
func (v *variables) arithmetic(node syntax.ArithmExpr, own owned) owned {
	defer v.leave()
	if !v.enter() {
		return own
	}
	switch node := node.(type) {
	case *syntax.Word:
		v.operand(node, own)
		v.evaluate(node, readWord(node, "").Text, own)
	case *syntax.ParenArithm:
		return v.arithmetic(node.X, own)
	case *syntax.UnaryArithm:
		v.arithmetic(node.X, own)
	case *syntax.BinaryArithm:
		if name, ok := node.X.(*syntax.Word); ok && node.Op == syntax.Assgn && syntax.ValidName(name.Lit()) {
			return v.arithmetic(node.Y, own) | v.bit(name.Lit())
		}
		own = v.arithmetic(node.X, own)
		if after := v.arithmetic(node.Y, own); node.Op == syntax.Comma {
			return after
		}
	}
	return own
}

// evaluate notes that text, which is from word, is arithmetic, where a bare name is a variable.
func (v *variables) evaluate(word *syntax.Word, text string, own owned) {
	v.mayAbort = v.mayAbort || strings.Contains(v.source, "\n")
	names := identifier.FindAllString(based.ReplaceAllString(text, ""), -1)
	for _, name := range names {
		v.use(name, own)
	}
	for _, other := range replacementsIn(word.Parts) {
		v.evaluate(other, readWord(other, "").Text, own)
	}
	if substitutes(sourceOf(word, v.source)) {
		names = append(names, "") // stands for output that is substituted
		v.noteUnseen("")
	}
	for _, name := range append(names, parametersIn(word.Parts)...) {
		v.lookups = append(v.lookups, lookup{name: name, own: own, statement: v.statement})
	}
}

func (v *variables) subscript(array string, index syntax.ArithmExpr, own owned) {
	if index != nil && v.tables[array] {
		v.expand(index, own)
	} else {
		v.arithmetic(index, own)
	}
}

// element visits a word that names a variable, whose subscript is evaluated even if it is quoted.
func (v *variables) element(word *syntax.Word, own owned) {
	text, _, _ := strings.Cut(readWord(word, "").Text, "=")
	if array, index, ok := strings.Cut(text, "["); ok && syntax.ValidName(array) && !v.tables[array] {
		v.evaluate(word, index, own)
	}
}

// test visits the operators of [[ ]] that do arithmetic, and says whether to look inside node.
func (v *variables) test(node syntax.Node, own owned) bool {
	switch node := node.(type) {
	case *syntax.BinaryTest:
		if !listed("-eq -ne -lt -le -gt -ge", node.Op.String()) {
			break
		}
		for _, side := range [...]syntax.TestExpr{node.X, node.Y} {
			if word, ok := side.(*syntax.Word); ok {
				v.evaluate(word, readWord(word, "").Text, own)
			}
		}
	case *syntax.UnaryTest:
		if word, ok := node.X.(*syntax.Word); ok && node.Op == syntax.TsVarSet {
			v.element(word, own)
		}
	}
	return true
}

// maxFollowed bounds the names that a line's lookups are followed through.
const maxFollowed = 1 << 14

// resolveLookups runs after a script, since in a loop a later assignment reaches an earlier lookup.
func (v *variables) resolveLookups() {
	for _, l := range v.lookups {
		v.statement = l.statement
		if o := v.origins[l.name]; l.indirect && (o == nil || o.unseen) {
			v.report("{!" + l.name + "}")
		} else {
			v.follow(l.name, l.own, map[string]bool{})
		}
	}
	v.lookups, v.statement = nil, nil
}

func (v *variables) follow(name string, own owned, seen map[string]bool) {
	o := v.origins[name]
	if isArgument := name != "" && strings.Trim(name, "0123456789@*_") == ""; isArgument {
		v.report(name) // whoever starts the script chooses it
	}
	if o == nil || seen[name] {
		return
	}
	seen[name] = true
	if v.followed += 1 + len(o.names) + len(o.copies) + len(v.printed); v.followed > maxFollowed {
		v.report(someVariable)
		return
	}
	names := o.names
	if o.unseen {
		names = slices.Concat(names, v.printed)
	}
	for _, each := range names {
		v.use(each, own)
	}
	for _, each := range slices.Concat(names, o.copies) {
		v.follow(each, own, seen)
	}
}
