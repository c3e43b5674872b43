package hook

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// The bounds of the search for links in one line.
const (
	maxLine     = 128 << 10
	maxBrackets = 4096 // The parser recurses at each.
	maxFolders  = 16
	maxListings = 256
	maxFields   = 4096
	maxNesting  = 4
	maxPath     = 4096
)

// command adds the line as it reads with its links resolved, from each folder
// that it may run in. The server then knows, as for any line, which words are read and which written.
func (l *located) command(q *question) error {
	if cwd, ok := l.absolute(q.Cwd, ""); ok {
		q.Cwd = cwd
	}
	if len(q.Resource) > maxLine || !filepath.IsAbs(q.Cwd) && q.Cwd != "" {
		return nil // The server refuses the first, and the second is another system's path.
	}
	written := q.Check
	if q.Cwd != "" {
		real, err := l.follow(q.Cwd)
		if err != nil {
			return err
		}
		if real != filepath.Clean(q.Cwd) {
			q.linksToHeld = policy.RunsLater(q.Cwd)
			q.Cwd, q.aliases = real, append(q.aliases, written)
		}
	}
	r := &respeller{located: l, question: q, folders: []string{q.Cwd}}
	for i := 0; i < len(r.folders) && r.err == nil; i++ {
		alias := q.Check
		r.folder = r.folders[i]
		if alias.Resource = r.line(q.Resource, 0); alias.Resource != q.Resource {
			q.addAlias(alias)
		}
	}
	return r.err
}

// respeller rewrites the words of a line that lead elsewhere when read from folder.
type respeller struct {
	*located
	question *question
	folder   string
	folders  []string // The working directory, and each that a cd may lead to.
	listings int
	err      error
}

var scriptFlag = regexp.MustCompile(`^-[a-z]*c$`)

// giveUp makes a line whose search for links hit a bound need an allow of its own.
func (r *respeller) giveUp() {
	r.question.addEffect(toolcall.Check{Type: policy.Function, Resource: "hook.unresolved"})
}

func nestsTooDeep(text string) bool {
	return strings.Count(text, "(")+strings.Count(text, "{") > maxBrackets
}

// line leaves what it cannot parse as it is: no rule allows that.
func (r *respeller) line(text string, depth int) string {
	if depth > maxNesting || nestsTooDeep(text) {
		r.giveUp()
		return text
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return text
	}
	respelt := map[*syntax.Word][]string{}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			for i, word := range node.Args {
				respelt[word] = r.argument(node.Args, i, depth)
			}
		case *syntax.WordIter:
			for _, word := range node.Items {
				respelt[word] = r.paths(word)
			}
		case *syntax.Redirect:
			respelt[node.Word] = r.redirect(node)
		}
		return r.err == nil
	})
	return splice(text, respelt)
}

func (r *respeller) argument(args []*syntax.Word, i, depth int) []string {
	word, program := args[i], args[0].Lit()
	switch {
	case i == 0 && word.Lit() != "" && !strings.Contains(program, "/"): // It is looked up in PATH.
		return nil
	case i > 0 && (program == "cd" || program == "pushd") && r.folder == r.folders[0]:
		r.enter(word)
	case i > 0 && (program == "eval" || scriptFlag.MatchString(args[i-1].Lit())):
		for _, script := range r.fields(word) {
			if respelt := r.line(script, depth+1); respelt != script {
				return []string{respelt}
			}
		}
	}
	return r.paths(word)
}

// enter notes the folders that a cd leads to from each that the line may be in by then.
func (r *respeller) enter(word *syntax.Word) {
	for _, field := range r.fields(word) {
		for _, from := range r.folders {
			path, ok := r.absolute(field, from)
			switch real, err := filepath.EvalSymlinks(path); {
			case !ok || err != nil || slices.Contains(r.folders, real):
			case len(r.folders) == maxFolders:
				r.giveUp()
			default:
				r.folders = append(r.folders, real)
			}
		}
	}
}

// redirect also makes the file that is really opened need an allow, as the written one does.
func (r *respeller) redirect(node *syntax.Redirect) []string {
	effect := toolcall.Check{Type: policy.FileAccess, Access: policy.Write}
	switch node.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc, syntax.DplIn:
		return nil
	case syntax.RdrIn:
		effect.Access = policy.Read
	case syntax.RdrInOut:
		effect.Access = policy.AnyAccess
	default:
	}
	for _, field := range r.fields(node.Word) {
		real, linked := r.resolve(field)
		if effect.Resource = real; linked {
			r.question.addEffect(effect)
		}
		r.question.guardSettings(effect.Access, real, r.folder+"/"+field)
	}
	return r.paths(node.Word)
}

// paths returns the places that a word leads to and that the server could not know of.
func (r *respeller) paths(word *syntax.Word) (paths []string) {
	for _, field := range r.fields(word) {
		var option string // as in --file=x, if=x and @x
		if _, err := os.Lstat(filepath.Join(r.folder, field)); err != nil {
			option = optionStart.FindString(field)
		}
		expanded := filepath.IsAbs(field) && word.Lit() != field // It may come from ~ or $HOME.
		if real, linked := r.resolve(field[len(option):]); linked || expanded && r.home.path(real) != "" {
			paths = append(paths, option+real)
		}
	}
	return paths
}

var optionStart = regexp.MustCompile(`^([\w-]*=@?|@)`)

func (r *respeller) resolve(field string) (real string, linked bool) {
	path, ok := r.absolute(field, r.folder)
	if !ok || field == "" || len(field) > maxPath {
		return "", false
	}
	real, err := r.follow(path)
	if err != nil && !errors.Is(err, errLoop) { // A loop opens nothing, and rm must be able to name it.
		r.err = err
	}
	linked = err == nil && real != filepath.Clean(path)
	if linked && policy.RunsLater(real) && !policy.RunsLater(path) {
		r.question.linksToHeld = true
	}
	return real, linked
}

// fields expands quotes, braces, globs, ~ and $HOME. A word that needs more than that has none.
func (r *respeller) fields(word *syntax.Word) (fields []string) {
	config := &expand.Config{
		Env: expand.ListEnviron("HOME="+r.home.named, "PWD="+r.folder), NoUnset: true, ReadDir2: r.list,
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", errors.ErrUnsupported },
	}
	for field, err := range expand.FieldsSeq(config, word) {
		if err != nil {
			break
		}
		if len(fields) == maxFields {
			r.giveUp()
			break
		}
		fields = append(fields, field)
	}
	return fields
}

func (r *respeller) list(dir string) ([]fs.DirEntry, error) {
	if r.folder == "" {
		return nil, fs.ErrNotExist
	}
	if r.listings++; r.listings > maxListings {
		r.giveUp()
		return nil, fs.ErrNotExist
	}
	return os.ReadDir(dir)
}

// splice writes each word's new fields in its place.
func splice(text string, respelt map[*syntax.Word][]string) string {
	var line strings.Builder
	var done uint
	for _, word := range slices.SortedFunc(maps.Keys(respelt), func(a, b *syntax.Word) int { return cmp.Compare(a.Pos().Offset(), b.Pos().Offset()) }) {
		if len(respelt[word]) == 0 || word.Pos().Offset() < done {
			continue
		}
		line.WriteString(text[done:word.Pos().Offset()])
		for i, field := range respelt[word] {
			if i > 0 {
				line.WriteByte(' ')
			}
			quoted, _ := syntax.Quote(field, syntax.LangBash) // It fails only on a NUL, which the server refuses.
			line.WriteString(quoted)
		}
		done = word.End().Offset()
	}
	return line.String() + text[done:]
}
