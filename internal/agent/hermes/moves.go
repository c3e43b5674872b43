package hermes

import (
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// maxUncheckedLine bounds a line that is parsed before the server has tested how deep it nests.
const maxUncheckedLine = 8 << 10

// moves is what a line may do to the folder of the shell that runs it.
type moves struct {
	targets []string
	// alone means that the line is one cd and nothing else.
	alone bool
}

var (
	mentionsMove = lazy.Regexp(`\b(cd|pushd|popd|CDPATH)\b`)
	// runsInPlace are the builtins that run their arguments in the same shell.
	runsInPlace = []string{"eval", "builtin", "command", "alias", "trap", "source", "."}
)

// movesOf is not ok for a line that may lead to a folder which its text does not name.
func movesOf(line, home string) (m moves, ok bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || strings.Contains(line, "CDPATH") {
		return m, !mentionsMove.MatchString(line)
	}
	ok = true
	var repeatsUntil uint // the end of the loop or function that the walk is in
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst, *syntax.ProcSubst:
			return false
		case *syntax.ForClause, *syntax.WhileClause, *syntax.FuncDecl:
			repeatsUntil = max(repeatsUntil, node.End().Offset())
		case *syntax.CallExpr:
			target, known := targetOf(node, home)
			if target != "" {
				m.targets = append(m.targets, target)
				known = node.Pos().Offset() >= repeatsUntil
			}
			ok = ok && known
		}
		return ok
	})
	m.alone = len(m.targets) == 1 && len(file.Stmts) == 1 && plainCall(file.Stmts[0]) != nil
	return m, ok
}

// targetOf returns the folder that a command enters, or "" if it stays.
func targetOf(call *syntax.CallExpr, home string) (target string, known bool) {
	if len(call.Args) == 0 {
		return "", true
	}
	program, known := literal(call.Args[0], home)
	switch afterDashes := len(call.Args) == 3 && call.Args[1].Lit() == "--"; {
	case !known:
		return "", endsInPath(call.Args[0])
	case program == "popd":
		return "", false
	case slices.Contains(runsInPlace, program):
		return "", !slices.ContainsFunc(call.Args[1:], func(word *syntax.Word) bool {
			text, known := literal(word, home)
			mayBeAnything := !known && !endsInPath(word)
			return mayBeAnything || mentionsMove.MatchString(text)
		})
	case program != "cd" && program != "pushd":
		return "", true
	case len(call.Args) == 1 && program == "cd":
		return home, home != ""
	case len(call.Args) == 2 || afterDashes:
		if target, _ = literal(call.Args[len(call.Args)-1], home); target != "" && target[0] != '-' && target[0] != '+' {
			return target, true
		}
	}
	return "", false
}

// endsInPath reports whether a word such as $VENV/bin/python names a file whatever it expands to.
func endsInPath(word *syntax.Word) bool {
	last := word.Parts[len(word.Parts)-1]
	if quoted, ok := last.(*syntax.DblQuoted); ok && len(quoted.Parts) > 0 {
		last = quoted.Parts[len(quoted.Parts)-1]
	}
	text, ok := last.(*syntax.Lit)
	return ok && strings.Contains(text.Value, "/")
}

// literal expands a word that needs no more than its quotes, ~ and $HOME.
func literal(word *syntax.Word, home string) (string, bool) {
	plain := true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Lit:
			isPattern := node.Value != "[" && strings.ContainsAny(node.Value, "*?[{")
			plain = plain && !isPattern
		case *syntax.ParamExp:
			plain = plain && home != "" && node.Param != nil && node.Param.Value == "HOME"
		case *syntax.ArithmExp, *syntax.ExtGlob:
			plain = false
		}
		return plain
	})
	if !plain {
		return "", false
	}
	config := &expand.Config{ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", errors.ErrUnsupported }}
	if home != "" {
		config.Env = expand.ListEnviron("HOME=" + home)
	}
	fields, err := expand.Fields(config, word)
	if err != nil || len(fields) != 1 {
		return "", false
	}
	return fields[0], true
}

// plainCall returns a statement's simple command, if nothing else belongs to the statement.
func plainCall(statement *syntax.Stmt) *syntax.CallExpr {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || !isPlain(statement) || len(call.Assigns) > 0 {
		return nil
	}
	return call
}

func isPlain(statement *syntax.Stmt) bool {
	return !statement.Negated && !statement.Background && len(statement.Redirs) == 0
}

// startsWithAbsoluteCd reports whether a line is cd /somewhere && ..., which does the same from any folder.
func startsWithAbsoluteCd(line string) bool {
	if len(line) > maxUncheckedLine {
		return false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return false
	}
	first := file.Stmts[0]
	for {
		chain, ok := first.Cmd.(*syntax.BinaryCmd)
		if !ok || chain.Op != syntax.AndStmt || !isPlain(first) {
			break
		}
		first = chain.X
	}
	call := plainCall(first)
	if call == nil || call.Args[0].Lit() != "cd" {
		return false
	}
	target, _ := targetOf(call, "/home")
	return path.IsAbs(target)
}
