package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// harmlessVariable matches the variables that hold a place, a setting or the shell's own state.
var harmlessVariable = lazy.Regexp(`^(` + strings.Join([]string{
	`[-?$!#@*_]|\d+|RANDOM|SRANDOM|SECONDS|LINENO|EPOCHSECONDS|EPOCHREALTIME|PPID|BASHPID|E?UID|GID|GROUPS|SHLVL|IFS|OPTIND|FUNCNAME|PIPESTATUS|pipestatus`,
	`BASH|BASH_(VERSION|VERSINFO|SOURCE|LINENO|REMATCH|SUBSHELL)|ZSH_(NAME|VERSION)|SHELLOPTS|OSTYPE|HOSTTYPE|MACHTYPE`,
	`PATH|MANPATH|HOME|PWD|OLDPWD|USER|USERNAME|LOGNAME|HOST|HOSTNAME|SHELL|TMPDIR|TMP|TEMP|USERPROFILE|APPDATA|LOCALAPPDATA`,
	`LANG|LANGUAGE|LC_(ALL|CTYPE|COLLATE|MESSAGES|NUMERIC|TIME)|TZ|TERM|TERM_PROGRAM|COLORTERM|NO_COLOR|COLUMNS|LINES|DISPLAY|EDITOR|VISUAL|PAGER`,
	`XDG_((CONFIG|DATA|CACHE|STATE)_HOME|(CONFIG|DATA)_DIRS|RUNTIME_DIR)|LD_LIBRARY_PATH|PKG_CONFIG_PATH|HOMEBREW_PREFIX|CC|CXX`,
	`GO(PATH|ROOT|BIN|OS|ARCH|CACHE|MODCACHE)|CGO_ENABLED|(CARGO|RUSTUP|JAVA|ANDROID|GEM|PNPM)_HOME|CLASSPATH`,
	`VIRTUAL_ENV|CONDA_(PREFIX|DEFAULT_ENV)|PYTHONPATH|PYENV_ROOT|NVM_DIR|NODE_(ENV|PATH)|RAILS_ENV|CI|GITHUB_WORKSPACE|CLAUDE_PROJECT_DIR`,
}, "|") + `)$`)

// variables finds the expansions in a line that can give a value from the environment.
// They need no following: an assignment from such a variable is itself one of them.
type variables struct {
	bits      map[string]owned
	origins   map[string]*origin
	printed   []string // names in text that the line may read back, as in $(echo NAME)
	functions map[string]bool
	tables    map[string]bool // associative arrays, whose keys are not arithmetic

	inherited map[*syntax.Stmt][]string
	ownedAt   map[*syntax.Stmt]owned // what a script that the statement starts can rely on
	lookups   []lookup
	followed  int

	statement           *syntax.Stmt
	source              string
	inFunction, feeding bool
	depth               int
	jumps               int  // how many break and continue commands were seen
	mayAbort            bool // bad arithmetic skips the rest of its line, and bash goes on with the next
}

// attribute gives the inherited variables of a statement to its commands, which start at first.
// Those of an assignment or a compound statement can reach any command, and go to the line.
func (w *walker) attribute(stmt *syntax.Stmt, first int) {
	names, commands := w.variables.inherited[stmt], w.line.Commands[first:]
	if len(names) == 0 {
		return
	}
	call, isCall := stmt.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Args) == 0 || len(commands) == 0 || commands[len(commands)-1].Wrapper {
		w.line.Inherited = merge(w.line.Inherited, names)
		return
	}
	for i := range commands {
		commands[i].Inherited = merge(commands[i].Inherited, names)
	}
}

const maxVisitDepth = 4*MaxParts + maxExpressionDepth

// enter goes one level deeper, if it may; the walker refuses a line that is so deep. The caller then calls leave.
func (v *variables) enter() bool {
	if v.depth++; v.depth > maxVisitDepth {
		v.report(someVariable)
	}
	return v.depth <= maxVisitDepth
}

func (v *variables) leave() { v.depth-- }

// use notes that the statement expands a variable.
func (v *variables) use(name string, own owned) {
	if own&v.bits[name] != 0 || harmlessVariable.MatchString(name) {
		return
	}
	v.report(name)
}

func (v *variables) report(name string) {
	put(&v.inherited, v.statement, merge(v.inherited[v.statement], []string{name}))
}

const (
	// someVariable stands for a variable whose name is not known, and for those past maxNames in one list.
	someVariable = "{…}"
	maxNames     = 16
)

func merge(names, more []string) []string {
	for _, name := range more {
		if len(names) >= maxNames {
			name = someVariable
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// expand visits the expansions in a word or an expression.
func (v *variables) expand(node syntax.Node, own owned) {
	if word, isWord := node.(*syntax.Word); node == nil || isWord && word == nil {
		return
	}
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			v.feed(func() { v.list(node.Stmts, own) })
		case *syntax.ProcSubst:
			v.feed(func() { v.list(node.Stmts, own) })
		case *syntax.ArithmExp:
			v.arithmetic(node.X, own)
		case *syntax.ParamExp:
			v.parameter(node, own)
		case *syntax.ExtGlob:
			v.unparsed(node.Pattern.Value, own)
		case *syntax.Word:
			v.respelt(node.Parts, true, own)
			return true
		case *syntax.DblQuoted:
			v.respelt(node.Parts, false, own)
			return true
		default:
			return v.test(node, own)
		}
		return false
	})
}

func (v *variables) feed(walk func()) {
	before := v.feeding
	v.feeding = true
	walk()
	v.feeding = before
}

func (v *variables) parameter(p *syntax.ParamExp, own owned) {
	if p.Param == nil {
		return
	}
	name, index := p.Param.Value, ""
	if word, ok := p.Index.(*syntax.Word); ok {
		index = word.Lit()
	}
	wholeArray := index == "@" || index == "*"
	switch v.use(name, own); {
	case p.Names != 0:
		v.report("{!" + name + "*}")
	case p.Excl && !wholeArray:
		v.lookups = append(v.lookups, lookup{name: name, indirect: true, own: own, statement: v.statement})
	}
	if !wholeArray {
		v.subscript(name, p.Index, own)
	}
	if p.Slice != nil {
		v.arithmetic(p.Slice.Offset, own)
		v.arithmetic(p.Slice.Length, own)
	}
	if p.Repl != nil {
		v.operand(p.Repl.Orig, own)
		v.operand(p.Repl.With, own)
	}
	if p.Exp != nil {
		v.operand(p.Exp.Word, own)
		if p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull {
			v.noteValue(name, p.Exp.Word)
		}
	}
}

// operand visits a word inside ${ }, where single quotes do not always stop an expansion.
func (v *variables) operand(word *syntax.Word, own owned) {
	if v.expand(word, own); word == nil {
		return
	}
	for _, part := range word.Parts {
		if quoted, ok := part.(*syntax.SglQuoted); ok {
			v.unparsed(quoted.Value, own)
		}
	}
}

var (
	reference = lazy.Regexp(`\$[{(!#]*([A-Za-z_]\w*)`)
	// zshFlagged matches what follows the $ in $=NAME and its kin, which only zsh expands.
	zshFlagged = lazy.Regexp(`^[=~^]+([A-Za-z_]\w*)`)
	// joinsName matches braces that add letters to the name before them, as in $A{WS,} and {$A,}WS.
	joinsName = lazy.Regexp(`^(\{([^}]*,)?\w|([{,].*)?\}[\w{])`)
)

func (v *variables) unparsed(text string, own owned) {
	for _, found := range reference.FindAllStringSubmatch(text, -1) {
		v.use(found[1], own)
	}
}

// respelt finds the names that a shell reads in a word, and the parser does not.
func (v *variables) respelt(parts []syntax.WordPart, unquoted bool, own owned) {
	hasBrace := unquoted && slices.ContainsFunc(parts, func(part syntax.WordPart) bool {
		lit, ok := part.(*syntax.Lit)
		return ok && strings.Contains(lit.Value, "{")
	})
	for i := 1; i < len(parts); i++ {
		next, ok := parts[i].(*syntax.Lit)
		if !ok {
			continue
		}
		open := false
		switch part := parts[i-1].(type) {
		case *syntax.ParamExp:
			open = part.Short
		case *syntax.Lit:
			if open = part.Value == "$"; open && zshFlagged.MatchString(next.Value) {
				v.use(zshFlagged.FindStringSubmatch(next.Value)[1], own)
			}
		}
		if open && hasBrace && joinsName.MatchString(next.Value) && v.expandsBraces(parts) {
			v.report(someVariable)
			return
		}
	}
}

// expandsBraces tells a word from a heredoc, whose braces are only text.
func (v *variables) expandsBraces(parts []syntax.WordPart) bool {
	return !slices.ContainsFunc(v.statement.Redirs, func(r *syntax.Redirect) bool {
		return r.Hdoc != nil && len(r.Hdoc.Parts) > 0 && r.Hdoc.Parts[0] == parts[0]
	})
}
