package match

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// scanWindow is how many words of unparsed text are read as one command. It
// keeps the search through that text linear.
const scanWindow = 24

// maxWork bounds the words that one search reads.
const maxWork = 1 << 17

// visitWords matches allows: the first words, exactly.
func (n *node) visitWords(words []shell.Word, visit Visitor) {
	for _, word := range words {
		if n = n.children[word.Text]; n == nil || word.Dynamic {
			return
		}
		n.report(true, visit)
	}
}

// splitDeny divides a deny into its program and subcommands, which must come in
// order, and the flags and operands, which may come anywhere.
func splitDeny(words []shell.Word) (key []string, rest arguments) {
	program := shell.Program(words[0].Text)
	key = []string{program}
	for _, word := range words[1:] {
		switch {
		case isOption(word.Text):
			name, value, hasValue := strings.Cut(word.Text, "=")
			rest.flags = append(rest.flags, newFlag(key, name))
			if hasValue {
				rest.operands = append(rest.operands, operandKey(value, ""))
			}
		case len(rest.flags)+len(rest.operands) == 0 && !looksLikePath(word.Text) && !takesTargets(program):
			key = append(key, subcommand(program, word.Text))
		default:
			rest.operands = append(rest.operands, operandKey(word.Text, ""))
		}
	}
	return key, rest
}

// visitCommand matches denies.
func (n *node) visitCommand(t *Target, visit Visitor) {
	if n.children == nil {
		return
	}
	if len(t.Words) > 0 {
		n.visitProgram(t.Words, t.Dirs, true, visit)
	}
	if t.Hidden == "" {
		return
	}
	for _, words := range shell.Scan(t.Hidden) {
		for i := range words {
			n.visitProgram(words[i:min(i+scanWindow, len(words))], nil, false, visit)
		}
	}
}

func (n *node) visitProgram(words []shell.Word, dirs []string, sure bool, visit Visitor) {
	program := shell.Program(words[0].Text)
	if !words[0].Dynamic {
		s := search{program: program, args: words[1:], dirs: dirs}
		s.run(n.children[program], sure, visit)
		if rest, ok := strings.CutPrefix(program, "git-"); ok { // git-push is git push
			s = search{program: "git", args: append([]shell.Word{{Text: rest}}, s.args...), dirs: dirs}
			s.run(n.children["git"], sure, visit)
		}
		return
	}
	// "$X" could be any program, so it visibly meets only a deny whose other
	// words are written out.
	blind := resource.Literal(program) == "" && strings.Contains(program, resource.Expansion)
	for name, child := range n.children {
		if resource.CouldBe(program, name) {
			s := search{program: name, args: words[1:], dirs: dirs, literalOnly: blind}
			s.run(child, false, visit)
		}
	}
}

// search looks for the denies on one program among its arguments.
type search struct {
	program     string
	args        []shell.Word
	dirs        []string
	literalOnly bool
	keys        []string // the operand key of each argument, once needed
	work        int
}

// from reports the denies at n, then follows each argument from next on that
// could be the next subcommand.
func (s *search) from(n *node, next int, sure bool, visit Visitor) {
	if n == nil {
		return
	}
	if s.work += len(s.args); s.work > maxWork {
		return
	}
	s.reportAt(n, next, sure, visit)
	mayBeValue := false
	for i := next; i < len(s.args) && n.children != nil && s.work <= maxWork; i++ {
		word := s.args[i]
		if isOption(word.Text) && !word.Splits || s.program == "cargo" && strings.HasPrefix(word.Text, "+") {
			takes := takesValue(s.program, word.Text, next == 0)
			if mayBeValue = takes == maybe; takes == yes && i+1 < len(s.args) && !s.args[i+1].Splits {
				i++
			}
			continue
		}
		if !word.Dynamic {
			s.from(n.children[subcommand(s.program, word.Text)], i+1, sure, visit)
		} else if !s.literalOnly {
			s.followDynamic(n, i, visit)
		}
		switch {
		case couldBeOption(word):
			mayBeValue, sure = true, false
		case mayBeValue:
			mayBeValue = false
		default:
			return
		}
	}
}

func (s *search) followDynamic(n *node, i int, visit Visitor) {
	word := s.args[i]
	for name, child := range n.children {
		if word.Splits {
			s.from(child, i, false, visit)
		} else if resource.CouldBe(word.Text, name) {
			s.from(child, i+1, false, visit)
		}
	}
}

// run searches the denies on the program. If that is too much work, as with
// thousands of expansions, each of them could match.
func (s *search) run(program *node, sure bool, visit Visitor) {
	if s.from(program, 0, sure, visit); s.work > maxWork {
		program.doubtAll(visit)
	}
}

func (n *node) doubtAll(visit Visitor) {
	n.report(false, visit)
	for _, entries := range n.byOperand {
		for _, e := range entries {
			visit(e.id, false)
		}
	}
	for _, child := range n.children {
		child.doubtAll(visit)
	}
}

func (s *search) reportAt(n *node, next int, sure bool, visit Visitor) {
	test := func(entries []entry) {
		for _, e := range entries {
			rest := &e.pattern.rest
			if s.literalOnly && next == 0 && len(rest.flags)+len(rest.operands) == 0 {
				continue
			}
			if found := s.holds(rest); found == yes || found == maybe && !s.literalOnly {
				visit(e.id, sure && found == yes)
			}
		}
	}
	test(n.entries)
	if n.byOperand == nil {
		return
	}
	if slices.ContainsFunc(s.args, func(w shell.Word) bool { return w.Dynamic }) {
		for _, entries := range n.byOperand {
			test(entries)
		}
		return
	}
	for _, key := range s.operandKeys() {
		test(n.byOperand[key])
	}
}
