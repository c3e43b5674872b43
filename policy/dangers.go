package policy

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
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
	if p.effect != program.Wipe && p.effect != program.Unpack && p.effect != program.Move || s.Machine.isScratch(&p.target.Path) {
		return
	}
	command, here := &s.parts[cause], s.Machine.locate(".", dir)
	switch {
	case p.effect == program.Unpack:
		command.holdCommand("adds files that cannot be listed to " + shorten(p.text))
	case here.Within(p.target.Path) || s.Machine.locate(".", s.Cwd).Within(p.target.Path):
		command.holdCommand("moves or deletes " + shorten(p.text) + ", which holds the working folder")
	case p.effect == program.Wipe && !isBuildOutput(p.target.Path, here):
		command.holdCommand("deletes " + shorten(p.text) + ", whose files cannot be listed")
	}
}

var (
	// generated are folders that tools fill, wherever they lie.
	generated = wordSet(`node_modules dist __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox htmlcov .next .nuxt .svelte-kit
		.turbo .parcel-cache .vite .angular .nyc_output .output storybook-static test-results playwright-report`)
	// generatedAtTop are also names of source folders further down.
	generatedAtTop = wordSet("build target out obj coverage _build .gradle")
)

func isBuildOutput(folder, here resource.Path) bool {
	if !folder.Within(here) {
		return generated[folder.Segments[len(folder.Segments)-1]]
	}
	below := folder.Segments[len(here.Segments):]
	return generatedAtTop[below[0]] || slices.ContainsFunc(below, func(name string) bool { return generated[name] })
}

// holdFetchedCode holds the commands that run a folder's code, in a line that also downloads into a folder.
func (s *splitter) holdFetchedCode() {
	has := func(test func(*part) bool) bool {
		for i := range s.parts {
			if test(&s.parts[i]) {
				return true
			}
		}
		return false
	}
	fetches := func(p *part) bool { return p.effect == program.Fetch }
	writes := func(p *part) bool {
		return p.of == FileAccess && p.access == Write && p.effect != program.Code && p.role == action && !s.Machine.isScratch(&p.target.Path)
	}
	if !has(fetches) || !has(writes) {
		return
	}
	for i := range s.parts {
		if s.parts[i].effect == program.Code {
			s.parts[s.parts[i].cause].holdCommand("may run what the line downloads")
		}
	}
}

// holdIfDangerous holds a command for what it does. For a caller that has nobody
// to ask, what an admin wrote about the command decides instead, however wide it is.
func (e *evaluation) holdIfDangerous(p *part) {
	if p.held == "" || p.role != action {
		return
	}
	if !e.request.Caller.Curator && (p.found.rule != nil || e.consult(p).result == Allowed) {
		return
	}
	depth := p.command.Depth
	p.holdFor("it "+p.held, func(pattern *match.Pattern) bool { return len(pattern.Sample().Words) >= depth })
}

// holdIfReachesBelow holds an effect on a tree or a glob that takes in something protected.
func (e *evaluation) holdIfReachesBelow(p *part) {
	if p.effect == "" || p.of != FileAccess {
		return
	}
	if pattern := e.selectedSecret(p); pattern != "" {
		p.holdFor("it "+p.says()+", and its pattern "+shorten(pattern)+" selects secret files", isBroad)
	}
	if p.role != action {
		return
	}
	if file := e.seenSecret(p); file != "" {
		p.holdFor("it "+p.says()+", which takes in the secret file "+shorten(file), isBroad)
	}
	if !p.isOnTree() {
		return
	}
	access := p.access
	if p.effect == program.Move { // A file that is moved leaves every rule about it behind.
		access = AnyAccess
	}
	if e.chain.Rules.objectionBelow(&e.request, p, access) != nil || e.chain.Memory.deniesBelow(&e.request, p, access) {
		p.holdFor("it "+p.says()+", and something in there is denied or needs approval", isBroad)
	}
}

// isBroad lets a rule that asks be heeded, and no rule that allows lift a hold.
func isBroad(pattern *match.Pattern) bool { return pattern.Broad }

// selections are the patterns that pick the files of a tree read.
func (e *evaluation) selections(p *part) (patterns []string) {
	if p.effect != program.Tree && p.effect != program.All {
		return nil
	}
	for _, effect := range e.parts[p.cause].command.Effects {
		if effect.Kind == program.Select && !strings.HasPrefix(effect.Target, "!") {
			patterns = append(patterns, alternatives(effect.Target)...)
		}
	}
	return patterns
}

var (
	braces   = regexp.MustCompile(`^([^{]*)\{([^{}]*)\}([^{]*)$`)
	brackets = regexp.MustCompile(`\[[^\]]+\]`)
	asGlob   = strings.NewReplacer("*", resource.Expansion, "?", resource.AnyOne, `\`, "", "^", "", "$", "")
)

// alternatives expands *.{js,ts}.
func alternatives(pattern string) (patterns []string) {
	parts := braces.FindStringSubmatch(pattern)
	if parts == nil {
		return []string{pattern}
	}
	for choice := range strings.SplitSeq(parts[2], ",") {
		patterns = append(patterns, parts[1]+choice+parts[3])
	}
	return patterns
}

// globOf reads a program's own pattern, in which * also matches a leading dot.
func globOf(pattern string) string {
	return asGlob.Replace(brackets.ReplaceAllString(strings.ToLower(pattern), "?"))
}

// usualSecrets show whether a pattern that starts with a wildcard, such as *env*, aims at secret files.
var usualSecrets = [...]string{".env", ".env.local", "id_rsa", "a.pem", "a.key", "credentials", ".netrc", ".npmrc"}

func (e *evaluation) selectedSecret(p *part) string {
	defaults := e.defaults()
	if defaults == nil {
		return ""
	}
	for _, pattern := range e.selections(p) {
		glob := globOf(pattern)
		selects := func(name string) bool {
			return resource.Literal(path.Base(glob)) != "" && resource.CouldBe(path.Base(glob), name) && defaults.isSecret(name)
		}
		if defaults.isSecret(glob) || slices.ContainsFunc(usualSecrets[:], selects) {
			return pattern
		}
	}
	return ""
}

// seenSecret returns a secret file that the hook saw, and that p would read.
func (e *evaluation) seenSecret(p *part) string {
	defaults := e.defaults()
	if defaults == nil || e.request.Machine == nil || !p.readsEverything() {
		return ""
	}
	patterns := e.selections(p)
	if slices.ContainsFunc(e.parts[p.cause].target.Words, shell.Word.IsFound) {
		patterns = nil // The tests of find can be negated.
	}
	for _, file := range e.request.Machine.Secrets {
		seen := e.request.Machine.locate(file, "")
		selects := func(pattern string) bool {
			return strings.Contains(pattern, "{") || resource.CouldBe(path.Base(globOf(pattern)), strings.ToLower(path.Base(file)))
		}
		if p.takesIn(&seen) && (patterns == nil || slices.ContainsFunc(patterns, selects)) && defaults.isSecret(seen.Text) {
			return seen.Text
		}
	}
	return ""
}

// readsEverything reports whether p reads files that it does not name, and skips none of them.
func (p *part) readsEverything() bool {
	isGlob := resource.HasWildcard(p.target.Path.Text)
	return p.effect == program.All || isGlob && (p.effect == program.Read || p.effect == program.Tree)
}

func (p *part) takesIn(file *resource.Path) bool {
	own := p.target.Path.Segments
	isDeepEnough := len(file.Segments) == len(own) || len(file.Segments) > len(own) && p.effect == program.All
	return isDeepEnough && slices.EqualFunc(own, file.Segments[:len(own)], resource.CouldBe)
}

var envFile = regexp.MustCompile(`(?i)^(\.env(\..+)?|.+\.env|\.envrc|\.dev\.vars)$`)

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
		if rest, inHome := resource.BelowHome(spelling); inHome && (len(rest) == 1 || strings.HasPrefix(rest[0], ".")) {
			return
		}
	}
	if text := p.text; !e.defaults().isSecret(path.Dir(text) + "/x") {
		p.replacesEnv = true
		p.holdFor("it writes "+shorten(text)+", which holds secrets", func(pattern *match.Pattern) bool { return pattern.Text == text })
	}
}
