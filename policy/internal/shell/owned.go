package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// owned has a bit for each variable that the line has surely set by some point.
// Past 64 names, a variable gets no bit, and so counts as inherited.
type owned uint64

// unreachable is what is owned after exit, which takes nothing from another path's set.
const unreachable = ^owned(0)

// paths is what is owned after a command succeeds, and after it fails.
type paths struct{ ok, failed owned }

func both(own owned) paths { return paths{own, own} }

func (p paths) either() owned { return p.ok & p.failed }

// credential matches names that are not trusted to be set where only an error could stop that.
var credential = lazy.Regexp(`KEY|TOKEN|SECRET|PASS|AUTH|CRED|_UR[LI]|DSN|(?i:_proxy|^npm_config)`)

func (v *variables) bit(name string) owned {
	if v.mayAbort && credential.MatchString(name) {
		return 0
	}
	if _, known := v.bits[name]; !known && len(v.bits) < 64 {
		put(&v.bits, name, owned(1)<<len(v.bits))
	}
	return v.bits[name]
}

// script visits a script that starts with own.
func (v *variables) script(file *syntax.File, source string, own owned) {
	v.source = source
	v.list(file.Stmts, own)
	v.resolveLookups()
}

func (v *variables) list(stmts []*syntax.Stmt, own owned) paths {
	last := both(own)
	for _, stmt := range stmts {
		last = v.visit(stmt, last.either())
	}
	return last
}

func (v *variables) visit(stmt *syntax.Stmt, own owned) paths {
	defer v.leave()
	if !v.enter() || stmt == nil {
		return both(own)
	}
	outer := v.statement
	v.statement = stmt
	defer func() { v.statement = outer }()
	after := v.command(stmt.Cmd, own)
	for _, r := range stmt.Redirs {
		v.expand(r.Word, own)
		v.expand(r.Hdoc, own)
		if r.Op == syntax.WordHdoc {
			v.notePrinted(r.Word)
		}
		if v.feeding || readsInput(stmt) {
			v.notePrinted(r.Hdoc)
		}
	}
	if slices.ContainsFunc(stmt.Redirs, mayFail) {
		after.failed = v.ifSkipped(own, after.failed)
	}
	switch {
	case stmt.Background:
		return both(own)
	case stmt.Negated:
		return paths{after.failed, after.ok}
	}
	return after
}

// readsInput reports whether the statement may store its input in variables.
func readsInput(stmt *syntax.Stmt) bool {
	call, isCall := stmt.Cmd.(*syntax.CallExpr)
	return !isCall || len(call.Args) > 0 && builtins[call.Args[0].Lit()]
}

func mayFail(r *syntax.Redirect) bool {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return false
	case syntax.DplOut:
		return r.Word.Lit() != "1" && r.Word.Lit() != "2"
	default:
		return r.Word.Lit() != "/dev/null"
	}
}

// ifSkipped is what counts as owned after a command that an error may have kept from running.
func (v *variables) ifSkipped(before, after owned) owned {
	if after == unreachable {
		return before
	}
	for name, bit := range v.bits {
		if after&^before&bit != 0 && credential.MatchString(name) {
			after &^= bit
		}
	}
	return after
}

func (v *variables) command(node syntax.Command, own owned) paths {
	switch node := node.(type) {
	case *syntax.CallExpr:
		return v.call(node, own)
	case *syntax.DeclClause:
		return both(v.declare(node, own))
	case *syntax.BinaryCmd:
		return v.binary(node, own)
	case *syntax.Block:
		return v.list(node.Stmts, own)
	case *syntax.Subshell:
		v.list(node.Stmts, own)
	case *syntax.IfClause:
		return both(v.conditional(node, own))
	case *syntax.CaseClause:
		return both(v.cases(node, own))
	case *syntax.WhileClause:
		v.whileLoop(node, own)
	case *syntax.ForClause:
		return both(v.forLoop(node, own))
	case *syntax.FuncDecl:
		v.function(node, own)
	case *syntax.TimeClause:
		v.visit(node.Stmt, own)
	case *syntax.CoprocClause:
		v.visit(node.Stmt, own)
	case *syntax.ArithmCmd:
		return both(v.arithmetic(node.X, own))
	case *syntax.LetClause:
		for _, expression := range node.Exprs {
			own = v.arithmetic(expression, own)
		}
	case *syntax.TestClause:
		v.expand(node.X, own)
	}
	return both(own)
}

func (v *variables) binary(node *syntax.BinaryCmd, own owned) paths {
	switch node.Op {
	case syntax.AndStmt:
		x := v.visit(node.X, own)
		y := v.visit(node.Y, x.ok)
		return paths{y.ok, x.failed & y.failed}
	case syntax.OrStmt:
		x := v.visit(node.X, own)
		y := v.visit(node.Y, x.failed)
		return paths{x.ok & y.ok, y.failed}
	default:
		v.feed(func() { v.visit(node.X, own) })
		v.visit(node.Y, own)
		return both(own)
	}
}

func (v *variables) conditional(node *syntax.IfClause, own owned) owned {
	after := unreachable
	for ; node != nil; node = node.Else {
		test := v.list(node.Cond, own)
		after &= v.list(node.Then, test.ok).either()
		if own = test.failed; len(node.Cond) == 0 { // an else
			return after
		}
	}
	return after & own
}

func (v *variables) cases(node *syntax.CaseClause, own owned) owned {
	v.expand(node.Word, own)
	after, unmatched := unreachable, own
	for _, item := range node.Items {
		for _, pattern := range item.Patterns {
			if v.expand(pattern, own); pattern.Lit() == "*" {
				unmatched = unreachable
			}
		}
		after &= v.list(item.Stmts, own).either()
	}
	return after & unmatched
}

func (v *variables) whileLoop(node *syntax.WhileClause, own owned) {
	test := v.list(node.Cond, own)
	if node.Until {
		test.ok = test.failed
	}
	v.list(node.Do, test.ok)
}

func (v *variables) forLoop(node *syntax.ForClause, own owned) owned {
	if head, ok := node.Loop.(*syntax.CStyleLoop); ok {
		own = v.arithmetic(head.Cond, v.arithmetic(head.Init, own))
		v.list(node.Do, own)
		v.arithmetic(head.Post, own)
		return own
	}
	head, ok := node.Loop.(*syntax.WordIter)
	if !ok {
		return own
	}
	runs := false
	for _, item := range head.Items {
		v.expand(item, own)
		v.noteValue(head.Name.Value, item)
		runs = runs || !node.Select && !readWord(item, "").Dynamic && !strings.Contains(item.Lit(), "{")
	}
	if !head.InPos.IsValid() {
		v.noteUnseen(head.Name.Value)
	}
	jumps, inside := v.jumps, own|v.bit(head.Name.Value)
	after := v.list(node.Do, inside).either()
	switch {
	case !runs:
		return own
	case v.jumps > jumps:
		return inside
	}
	return after
}

// function visits a body with what is owned where it is defined, which is before any call.
func (v *variables) function(node *syntax.FuncDecl, own owned) {
	if node.Name != nil {
		put(&v.functions, node.Name.Value, true)
	}
	before := v.inFunction
	v.inFunction = true
	v.feed(func() { v.visit(node.Body, own) })
	v.inFunction = before
}
