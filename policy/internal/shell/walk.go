package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walker collects the parts of one line.
type walker struct {
	line          Line
	err           error
	whole, source string // the line, and the script in it that is being walked
	scanned       bool   // a command already carries the whole line as Hidden
	assigns       bool   // the line has set a variable
	reopens       bool   // it writes to /dev/stdout or the like, which opens that descriptor's file anew
	feeds         bool   // the output of what is being walked goes to another command
	functions     []string
	variables     variables
	owned         owned // at the statement that is being walked

	depth, statements, wordCount, reparsed int

	// Arithmetic runs the substitutions in a value such as 'a[$(x)]'. These say
	// whether the line has the makings of that.
	evaluates, sawBracket, sawDollar bool
}

func (w *walker) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// enter goes one level deeper, if it may. The caller then calls leave.
func (w *walker) enter() bool {
	if w.depth++; w.depth > MaxDepth+1 { // the line itself is not a level
		w.fail(errTooDeep)
	}
	return w.err == nil
}

func (w *walker) leave() { w.depth-- }

func (w *walker) add(c Command) {
	if c.Unclear != "" && !w.scanned && c.Hidden == "" {
		// What it runs may come from anywhere in the line.
		c.Hidden, w.scanned = w.whole, true
	}
	w.reread(c.Hidden)
	c.Feeds = w.feeds
	w.line.Commands = append(w.line.Commands, c)
	w.countParts()
}

// feeding marks the commands that are added until done is called.
func (w *walker) feeding() (done func()) {
	before := w.feeds
	w.feeds = true
	return func() { w.feeds = before }
}

func (w *walker) countParts() {
	if len(w.line.Commands)+len(w.line.Redirects) > MaxParts {
		w.fail(errManyParts)
	}
}

func (w *walker) unclear(source string, at Place, why string) {
	w.add(Command{Source: source, Place: at, Unclear: why})
}

func (w *walker) list(stmts []*syntax.Stmt, at Place) outcome {
	defer w.leave()
	last := stay(at)
	if w.enter() {
		for _, stmt := range stmts {
			last = w.statement(stmt, last.either())
		}
	}
	return last
}

func (w *walker) statement(stmt *syntax.Stmt, at Place) outcome {
	if w.statements++; w.statements > 4*MaxParts {
		w.fail(errManyParts)
	}
	if w.err != nil || stmt == nil {
		return stay(at)
	}
	at = at.entered()
	first, outer := len(w.line.Commands), w.owned
	w.owned = w.variables.ownedAt[stmt]
	result := w.command(stmt.Cmd, at)
	w.owned = outer
	w.attribute(stmt, first)
	for _, redirect := range stmt.Redirs {
		w.redirect(redirect, stmt, at)
	}
	switch {
	case stmt.Background:
		return stay(at)
	case stmt.Negated:
		return outcome{result.failed, result.ok}
	case len(stmt.Redirs) > 0 && !result.ok.same(at):
		result.failed.Former = union(result.failed.Former, at.Dirs)
	}
	return result
}

func (w *walker) command(node syntax.Command, at Place) outcome {
	switch node := node.(type) {
	case nil:
	case *syntax.CallExpr:
		return w.call(node, at)
	case *syntax.BinaryCmd:
		return w.binary(node, at)
	case *syntax.Block:
		return w.list(node.Stmts, at)
	case *syntax.Subshell:
		w.list(node.Stmts, at)
	case *syntax.IfClause:
		return w.conditional(node, at)
	case *syntax.WhileClause:
		return w.loop(at, func() Place { return w.list(node.Do, w.list(node.Cond, at).either()).either() })
	case *syntax.ForClause:
		w.loopHead(node.Loop, at)
		return w.loop(at, func() Place { return w.list(node.Do, at).either() })
	case *syntax.CaseClause:
		return w.cases(node, at)
	case *syntax.FuncDecl:
		w.function(node, at)
	case *syntax.DeclClause:
		w.declare(node, at)
	case *syntax.TimeClause:
		w.add(Command{Words: []Word{{Text: "time"}}, Place: at, Wrapper: true})
		return w.list([]*syntax.Stmt{node.Stmt}, at)
	case *syntax.CoprocClause:
		w.unclear(sourceOf(node, w.source), at, "it starts a coprocess")
		w.list([]*syntax.Stmt{node.Stmt}, at)
	case *syntax.ArithmCmd:
		// To a POSIX shell, ((x)) runs x.
		w.add(Command{Source: sourceOf(node, w.source), Hidden: sourceOf(node, w.source), Place: at, Wrapper: true})
		w.expansions(node, at)
	case *syntax.TestClause, *syntax.LetClause:
		w.expansions(node, at)
	default:
		w.unclear(sourceOf(node, w.source), at, "it uses syntax that is not known")
	}
	return stay(at)
}

func (w *walker) binary(node *syntax.BinaryCmd, at Place) outcome {
	switch node.Op {
	case syntax.AndStmt:
		x := w.statement(node.X, at)
		y := w.statement(node.Y, x.ok)
		return outcome{y.ok, x.failed.or(y.failed)}
	case syntax.OrStmt:
		x := w.statement(node.X, at)
		y := w.statement(node.Y, x.failed)
		return outcome{x.ok.or(y.ok), y.failed}
	default:
		done := w.feeding()
		w.statement(node.X, at)
		done()
		// Some shells run the end of a pipeline in the shell itself.
		return stay(at.or(w.statement(node.Y, at).either()))
	}
}

func (w *walker) conditional(node *syntax.IfClause, at Place) outcome {
	var after Place
	for ; node != nil; node = node.Else {
		test := w.list(node.Cond, at)
		after = after.or(w.list(node.Then, test.ok).either())
		if at = test.failed; len(node.Cond) == 0 { // an else
			return stay(after)
		}
	}
	return stay(after.or(at))
}

func (w *walker) cases(node *syntax.CaseClause, at Place) outcome {
	w.expansions(node.Word, at)
	for _, item := range node.Items {
		for _, pattern := range item.Patterns {
			w.expansions(pattern, at)
		}
		at = at.or(w.list(item.Stmts, at).either())
	}
	return stay(at)
}

// loop walks a body once. If the body changes directory, later rounds start elsewhere.
func (w *walker) loop(at Place, body func() Place) outcome {
	commands, redirects := len(w.line.Commands), len(w.line.Redirects)
	after := at.or(body())
	widen := func(p *Place) {
		if !after.same(at) {
			*p = p.or(after).or(unknownPlace)
		}
	}
	for i := commands; i < len(w.line.Commands); i++ {
		widen(&w.line.Commands[i].Place)
	}
	for i := redirects; i < len(w.line.Redirects); i++ {
		widen(&w.line.Redirects[i].Place)
	}
	end := after
	widen(&end)
	return stay(end)
}

func (w *walker) loopHead(head syntax.Loop, at Place) {
	items, ok := head.(*syntax.WordIter)
	if !ok {
		w.expansions(head, at)
		return
	}
	w.line.Values = append(w.line.Values, Command{Words: w.words(items.Items, at), Place: at})
	w.assignName(items.Name.Value, at)
}

// function judges a body where it is defined, since it can be called from anywhere.
func (w *walker) function(node *syntax.FuncDecl, at Place) {
	if node.Name == nil {
		w.unclear(sourceOf(node, w.source), at, "it defines a function with no name")
		return
	}
	defer w.feeding()()
	name, first := node.Name.Value, len(w.line.Commands)
	w.functions = append(w.functions, name)
	anywhere := at.or(unknownPlace)
	moves := !w.list([]*syntax.Stmt{node.Body}, anywhere).either().same(anywhere)
	recurses := slices.ContainsFunc(w.line.Commands[first:], func(c Command) bool {
		return len(c.Words) > 0 && slices.Contains(w.functions, c.Words[0].Text)
	})
	if moves || recurses || slices.Contains([]string{"cd", "pushd", "popd", "exit", "command", "builtin", "eval"}, name) {
		w.unclear(name+"()", at, "the function calls a function, changes directory or replaces a builtin")
	}
}

func (w *walker) redirect(r *syntax.Redirect, stmt *syntax.Stmt, at Place) {
	if r.N != nil && strings.HasPrefix(r.N.Value, "{") {
		w.assignName(strings.Trim(r.N.Value, "{}"), at)
	}
	read, write := false, true
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		w.expansions(r.Word, at)
		w.expansions(r.Hdoc, at)
		if r.Op != syntax.WordHdoc && heredocMayEndElsewhere(r, w.source) {
			w.unclear(r.Op.String()+sourceOf(r.Word, w.source), at, "shells disagree on where the heredoc ends")
		}
		return
	case syntax.RdrIn, syntax.DplIn:
		read, write = true, false
	case syntax.RdrInOut:
		read = true
	case syntax.RdrAll, syntax.AppAll:
		if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[len(call.Args)-1].Pos().After(r.Pos()) {
			w.unclear(sourceOf(stmt, w.source), at, "a POSIX shell runs the words after &> as another command")
		}
	default:
	}
	for _, target := range w.words([]*syntax.Word{r.Word}, at) {
		copies := (r.Op == syntax.DplIn || r.Op == syntax.DplOut) && target.Text != "" && strings.Trim(strings.TrimSuffix(target.Text, "-"), "0123456789") == ""
		if !copies {
			w.open(Redirect{Target: target, Place: at, Read: read, Write: write})
		}
	}
}

func (w *walker) open(r Redirect) {
	if r.Write && IsStream(r.Target.Text) && r.Target.Text != "/dev/null" && !r.Target.Dynamic {
		w.reopens = true
	}
	if !IsStream(r.Target.Text) {
		w.line.Redirects = append(w.line.Redirects, r)
		w.countParts()
	}
}
