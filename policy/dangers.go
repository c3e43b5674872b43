package policy

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// What a command does that a trusted folder, a preset or a remembered prefix must not allow.

var heldEffects = map[program.Kind]string{
	program.Loses:      "can lose work",
	program.Publishes:  "publishes",
	program.SkipsCheck: "skips a check",
	program.Foreign:    "installs or runs code from elsewhere",
	program.Secrets:    "can reveal secrets",
	program.Reconfig:   "changes a tool's settings or context",
}

func (p *part) holdCommand(does string) { p.held = cmp.Or(p.held, does) }

// holdIfUnlisted holds a command whose effect p reaches files that nobody can list.
func (s *splitter) holdIfUnlisted(cause int, p *part, dir string) {
	takesAFolder := p.effect == program.Wipe || p.effect == program.Unpack || p.effect == program.Move
	if !takesAFolder || s.isScratch(p) {
		return
	}
	command, here := &s.parts[cause], s.seen.locate(".", dir)
	switch {
	case p.effect == program.Unpack:
		command.holdCommand("adds files that cannot be listed to " + shorten(p.text))
	case here.Within(p.target.Path) || s.seen.locate(".", s.Cwd).Within(p.target.Path):
		command.holdCommand("moves or deletes " + shorten(p.text) + ", which holds the working folder")
	case p.effect == program.Wipe && !isBuildOutput(p.target.Path, here):
		command.holdCommand("deletes " + shorten(p.text) + ", whose files cannot be listed")
	}
}

var (
	// generated are folders that tools fill, wherever they lie.
	generated = wordSet(`node_modules dist __pycache__ .pytest_cache .mypy_cache .ruff_cache .venv .tox .nox htmlcov .next .nuxt .svelte-kit
		.turbo .parcel-cache .vite .angular .nyc_output .output storybook-static test-results playwright-report`)
	// generatedAtTop are also names of source folders further down.
	generatedAtTop = wordSet("build target out obj coverage _build .gradle")
)

func isBuildOutput(folder, here resource.Path) bool {
	isGenerated := func(name string) bool { return generated[name] || strings.HasSuffix(name, ".egg-info") }
	if !folder.Within(here) {
		return isGenerated(folder.Segments[len(folder.Segments)-1])
	}
	below := folder.Segments[len(here.Segments):]
	return len(below) > 0 && generatedAtTop[below[0]] || slices.ContainsFunc(below, isGenerated)
}

// holdIfDangerous holds a command for what it does. For a caller that has nobody
// to ask, what an admin wrote about the command decides instead, however wide it is.
func (e *evaluation) holdIfDangerous(p *part) {
	if p.held == "" || p.role != action {
		return
	}
	adminDecides := func() bool { return p.found.rule != nil || e.consult(p).result == Allowed }
	if !e.request.Caller.Curator && adminDecides() {
		return
	}
	depth := p.command.Depth
	p.holdFor("it "+p.held, func(pattern *match.Pattern) bool { return len(pattern.Sample().Words) >= depth })
}

// maxSearched bounds the rules and answers that are looked at below one action's trees. Past it, a tree is held.
const maxSearched = 200_000

// holdIfReachesBelow holds an effect on a tree in which something is denied or needs approval.
func (e *evaluation) holdIfReachesBelow(p *part) {
	if p.of != FileAccess || p.role != action || !p.isOnTree() {
		return
	}
	objects := false
	stop := func(access Access, inForce bool) bool {
		e.searched++
		objects = objects || e.searched > maxSearched || inForce && p.reachesBelow(access)
		return objects
	}
	e.chain.Rules.searchBelow(&e.request, p, stop)
	if e.chain.Memory.searchBelow(&e.request, p, stop); objects {
		p.holdFor("it "+p.says()+", and something in there is denied or needs approval", isBroad)
	}
}

// reachesBelow reports whether an effect on a tree concerns a rule with this access. A file that is moved leaves every rule about it behind.
func (p *part) reachesBelow(access Access) bool {
	return p.effect == program.Move || access.covers(p.access)
}

// isBroad lets a rule that asks be heeded, and no rule that allows lift a hold.
func isBroad(pattern *match.Pattern) bool { return pattern.Broad }

var envFile = lazy.Regexp(`(?i)^(\.env(\..+)?|.+\.env|\.envrc|\.dev\.vars)$`)

// holdIfProjectEnv holds a write of a project's own .env, which the default callback would deny.
func (e *evaluation) holdIfProjectEnv(p *part) {
	if p.of != FileAccess || p.access != Write || p.effect == program.Code || p.unclear != "" || e.defaults() == nil {
		return
	}
	segments := p.target.Path.Segments
	if !envFile.MatchString(segments[len(segments)-1]) || !e.defaults().isSecret(p.text) {
		return
	}
	for _, spelling := range [...][]string{segments, p.target.Path.Twin} {
		if len(spelling) == 0 {
			continue
		}
		rest, inHome := resource.BelowHome(spelling)
		if isTheHomesOwn := inHome && (len(rest) < 2 || strings.HasPrefix(rest[0], ".")); isTheHomesOwn {
			return
		}
	}
	if text := p.text; !e.defaults().isSecret(path.Dir(text) + "/x") {
		p.replacesEnv = true
		p.holdFor("it writes "+shorten(text)+", which holds secrets", func(pattern *match.Pattern) bool { return pattern.Text == text })
	}
}
