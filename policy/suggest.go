package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// Prefix is something that an answer can be remembered for.
type Prefix struct {
	Type   Type
	Prefix string
	Access Access
}

func partsOf(r *Request) ([]part, error) {
	text, err := r.validate()
	if err != nil {
		return nil, err
	}
	return split(nil, r, text)
}

// Covers checks a prefix that a person chose to remember for a request. It
// must cover a part of the request, and not everything. It is returned
// canonical, with the access of the parts that it covers.
func Covers(r Request, chosen Prefix) (Prefix, error) {
	parts, err := partsOfAll(r)
	if err != nil {
		return Prefix{}, err
	}
	if chosen.Type == "" {
		chosen.Type = r.Type
	}
	pattern, err := chosen.compile(false)
	if err != nil {
		return Prefix{}, err
	}
	if !pattern.Names() {
		return Prefix{}, errRememberAll
	}
	covered, canonical := false, Prefix{Type: chosen.Type, Prefix: pattern.Text}
	for i := range parts {
		p := &parts[i]
		if p.of != chosen.Type || p.unclear != "" || p.role == wrapper || p.of.hasAccess() && !chosen.Access.covers(p.access) || !pattern.Covers(&p.target) {
			continue
		}
		if !covered {
			covered, canonical.Access = true, p.access
		} else if canonical.Access != p.access {
			canonical.Access = AnyAccess
		}
	}
	if !covered {
		return Prefix{}, fmt.Errorf("the prefix %q covers no understood part of this request: choose a suggested one, or remember the exact request", chosen.Prefix)
	}
	return canonical, nil
}

func (p *part) suggest(access Access, cwd string) (prefixes []Prefix) {
	if p.unclear != "" || p.role == wrapper || p.hold != nil {
		return nil
	}
	var texts []string
	switch p.of {
	case CommandLine:
		texts = suggestCommand(p.target.Words)
	case FileAccess:
		texts = suggestFile(p.target.Path, cwd)
	case NetworkAccess:
		texts = suggestAddress(&p.target.Address)
	default:
		texts = []string{p.text}
		if end := strings.LastIndexAny(p.text, ".:/"); end > 0 {
			texts = append(texts, p.text[:end])
		}
	}
	for _, text := range texts {
		prefix := Prefix{p.of, text, access}
		if pattern, err := prefix.compile(false); err == nil && pattern.Names() && pattern.Covers(&p.target) {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes
}

// suggestFile offers the file, its folder and the working directory, but never
// a home or a folder at the top of a disk.
func suggestFile(path resource.Path, cwd string) []string {
	texts := []string{path.Text}
	depths := []int{len(path.Segments) - 1}
	if dir := resource.ParsePath(cwd, ""); dir.Unclear == "" && path.Within(dir) && len(dir.Segments) < depths[0] {
		depths = append(depths, len(dir.Segments))
	}
	for _, depth := range depths {
		if depth < 2 {
			continue
		}
		if rest, inHome := resource.BelowHome(path.Segments[:depth]); inHome && len(rest) > 0 || !inHome && depth > 2 {
			texts = append(texts, path.Ancestor(depth))
		}
	}
	return texts
}

func suggestAddress(a *resource.Address) (texts []string) {
	for depth := min(len(a.Path), 2); depth >= 0; depth-- {
		texts = append(texts, a.Authority()+resource.SpellPath(a.Path[:depth]))
	}
	return texts
}

var (
	// runners run whatever follows them, so a prefix must name that too.
	runners = wordSet(`sh bash zsh dash ksh ash fish csh tcsh pwsh powershell cmd python pypy py node nodejs deno bun ruby perl php lua luajit
		rscript julia java osascript tclsh expect npx bunx pnpx uvx tsx ts-node source .`)
	// neverSuggested destroy, publish, raise privilege, or take a program as text.
	neverSuggested = wordSet(`rm rmdir unlink shred dd truncate mkfs kill pkill killall sudo doas su pkexec eval exec trap alias env xargs watch
		awk gawk mawk find ssh scp rsync busybox toybox sqlite3 psql mysql chroot nsenter unshare setsid stdbuf flock strace parallel printenv`)
	riskyWords = wordSet(`push publish unpublish delete destroy rm rmi remove prune clean reset restore drop clear purge uninstall merge
		-D --delete --force --hard -delete -exec --exec`)
	// manyFaced programs do such different things that a prefix needs a subcommand.
	manyFaced = wordSet("git gh go cargo npm pnpm yarn pip uv poetry docker podman kubectl helm terraform aws gcloud az systemctl apt apt-get brew dotnet bundle curl wget")
	// needThirdWord are subcommands that run or delete whatever follows them.
	needThirdWord = wordSet("run exec x dlx tool branch stash tag remote config checkout worktree pr repo release compose")
)

func suggestCommand(words []shell.Word) (texts []string) {
	if len(words) == 0 {
		return nil
	}
	program := shell.Program(words[0].Text)
	if unversioned := strings.TrimRight(program, "0123456789."); unversioned != "" {
		program = unversioned
	}
	if neverSuggested[program] || strings.HasPrefix(program, "mkfs.") || slices.ContainsFunc(words[1:], func(w shell.Word) bool { return riskyWords[w.Text] }) {
		return nil
	}
	shortest := shortestPrefix(program, words)
	if shortest == 0 || shortest > len(words) || slices.ContainsFunc(words[:shortest], func(w shell.Word) bool { return w.Dynamic }) {
		return nil
	}
	longest := shortest
	for longest < min(len(words), 3) && !words[longest].Dynamic && isSubcommand(words[longest].Text) {
		longest++
	}
	for n := longest; n >= shortest; n-- {
		texts = append(texts, shell.Spell(words[:n]))
	}
	return texts
}

// shortestPrefix is the fewest words that say what a command does, or 0 if no prefix does.
func shortestPrefix(program string, words []shell.Word) int {
	word := func(i int) string {
		if i < len(words) {
			return words[i].Text
		}
		return ""
	}
	n := 1
	switch {
	case runners[program] && word(1) == "-m":
		return 3
	case program == "curl" || program == "wget":
		return len(words)
	case runners[program] || manyFaced[program]:
		if n = 2; strings.HasPrefix(word(1), "-") {
			return 0
		}
		if needThirdWord[word(1)] {
			n = 3
		}
	}
	last := shell.Program(word(n - 1))
	if n > 1 && (runners[strings.TrimRight(last, "0123456789.")] || last == "eval" || last == "--" || word(1) != "checkout" && strings.HasPrefix(last, "-")) {
		return 0
	}
	return n
}
