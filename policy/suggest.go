package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// Prefix is something that an answer can be remembered for.
type Prefix struct {
	Type   Type
	Prefix string
	Access Access
}

func (p *part) suggest(access Access, cwd string) (prefixes []Prefix) {
	if p.unclear != "" || p.role == wrapper || p.hold != nil {
		return nil
	}
	if p.effect == program.Code || p.effect == program.Changes {
		return nil
	}
	var texts []string
	switch p.of {
	case CommandLine:
		if p.command != nil {
			return p.suggestDescribed()
		}
		texts = suggestCommand(p.target.Words)
	case FileAccess:
		texts = slices.DeleteFunc(suggestFile(p.target.Path, cwd), func(text string) bool {
			return p.isTopFolder(resource.ParsePath(text, "").Segments)
		})
	case NetworkAccess:
		if texts = suggestAddress(&p.target.Address); p.effect == program.Send {
			texts = []string{p.target.Address.Authority() + resource.SpellPath(p.target.Address.Path)}
		}
	default:
		texts = []string{p.text}
		if end := strings.LastIndexAny(p.text, ".:/"); end > 0 && p.effect == "" {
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
		rest, inHome := resource.BelowHome(path.Segments[:depth])
		if isDeepEnough := inHome && len(rest) > 0 || !inHome && depth > 2; isDeepEnough {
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

func (p *part) suggestDescribed() []Prefix {
	words := p.plainTarget().Words
	if !p.canBeVouchedFor(words) || p.command.Does(program.Changes) {
		return nil
	}
	prefix := Prefix{Type: CommandLine, Prefix: shell.Spell(words)}
	if _, err := prefix.compile(false); err != nil {
		return nil
	}
	return []Prefix{prefix}
}

// suggestCommands shows a command as asking when an effect of it does, since its prefix is remembered with its effects.
func (e *evaluation) suggestCommands(shown []Part) {
	for i := range e.parts {
		command := &e.parts[i]
		if command.command == nil || command.shown == 0 || shown[command.shown-1].Result == Denied {
			continue
		}
		asks, helps := false, true
		for _, effect := range e.effectsOf(command) {
			if effect.shown > 0 && shown[effect.shown-1].Result == AskUser {
				_, canBeKept := effect.asSeen()
				isKeptByPrefix := effect.effect == program.Code || e.request.Cwd == "" && effect.text == "."
				asks, helps = true, helps && (canBeKept || isKeptByPrefix)
			}
		}
		if part := &shown[command.shown-1]; asks {
			if part.Result, part.Stage, part.Suggestions = AskUser, StageUser, nil; helps && command.hold == nil {
				part.Suggestions = command.suggestDescribed()
			}
		}
	}
}

// For a program that is not in the table, a prefix allows whatever follows it.
var (
	// runners run the file that follows them, so a prefix must name that too.
	runners = wordSet("fish csh tcsh pwsh powershell cmd pypy py deno ruby perl php lua luajit rscript julia java osascript tclsh expect tsx ts-node")
	// neverSuggested destroy, raise privilege, or take a program as text. A name is listed without its version.
	neverSuggested = wordSet(`dd mkfs kill pkill killall sudo doas su pkexec eval exec trap alias xargs watch ssh scp rsync busybox toybox
		sqlite psql mysql mariadb mongosh redis-cli duckdb chroot nsenter unshare setsid stdbuf flock strace parallel`)
	riskyWords = wordSet(`push publish unpublish delete destroy rm rmi remove prune clean reset restore drop clear purge uninstall merge
		-D --delete --force --hard -delete -exec --exec`)
	// manyFaced programs do such different things that a prefix needs a subcommand.
	manyFaced = wordSet("podman systemctl apt apt-get brew bundle deno")
	// runsNext are subcommands that run whatever follows them.
	runsNext = wordSet("run exec eval compose")
)

// unversioned is the name of a program, as sqlite is of /usr/bin/sqlite3.
func unversioned(word string) string {
	name := shell.Program(word)
	return cmp.Or(strings.TrimRight(name, "0123456789."), name)
}

func suggestCommand(words []shell.Word) (texts []string) {
	if len(words) == 0 {
		return nil
	}
	name := unversioned(words[0].Text)
	isRisky := slices.ContainsFunc(words[1:], func(w shell.Word) bool { return riskyWords[w.Text] })
	// A program of the table in an unusual place is not described, and a prefix would allow all that it can do.
	if isRisky || neverSuggested[name] || strings.HasPrefix(name, "mkfs.") || (Programs{}).Describes(name) {
		return nil
	}
	shortest := 1
	if runners[name] || manyFaced[name] {
		if shortest = 2; len(words) > 1 && runsNext[words[1].Text] {
			shortest = 3
		}
	}
	saysNothing := func(w shell.Word) bool { return w.Dynamic || strings.HasPrefix(w.Text, "-") }
	if shortest > len(words) || slices.ContainsFunc(words[:shortest], saysNothing) {
		return nil
	}
	longest := shortest
	for longest < min(len(words), 3) && !words[longest].Dynamic && isSubcommand.MatchString(words[longest].Text) {
		longest++
	}
	for n := longest; n >= shortest; n-- {
		texts = append(texts, shell.Spell(words[:n]))
	}
	return texts
}

var isSubcommand = lazy.Regexp(`^[a-z][a-z0-9:_-]*$`)
