package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// selection is what a command's own patterns, such as grep's --include, pick from the trees that it reads.
type selection struct {
	aimed   string          // a pattern that selects secret files by their names
	secrets []resource.Path // those that the hook saw, and that a pattern selects
}

// selectionOf is worked out once for a command, which may read thousands of trees.
func (e *evaluation) selectionOf(command *part, defaults *defaultCallback) *selection {
	if command.selection != nil {
		return command.selection
	}
	picked, globs := &selection{}, []string(nil)
	for _, effect := range command.command.Effects {
		if effect.Kind != program.Select || strings.HasPrefix(effect.Target, "!") {
			continue
		}
		for _, pattern := range alternatives(effect.Target) {
			glob := globOf(pattern)
			if globs = append(globs, glob); len(globs) > maxPatterns || len(glob) > maxPatternLength || aimsAtSecrets(glob, defaults) {
				command.selection = &selection{aimed: pattern}
				return command.selection
			}
		}
	}
	for _, file := range e.seen.secretFiles() {
		if globs == nil || slices.ContainsFunc(globs, func(glob string) bool { return selects(glob, strings.ToLower(file.Text)) }) {
			picked.secrets = append(picked.secrets, file)
		}
	}
	command.selection = picked
	return picked
}

// Patterns past these bounds count as selecting secret files.
const (
	maxPatterns      = 128
	maxPatternLength = 256
)

var (
	innermostBraces = lazy.Regexp(`\{[^{}]*\}`)
	brackets        = lazy.Regexp(`\[[^\]]+\]`)
	asGlob          = strings.NewReplacer("*", resource.Expansion, "?", resource.AnyOne, `\`, "", "^", "", "$", "")
)

// alternatives expands *.{test,spec}.{js,ts}. It stops when there are too many.
func alternatives(pattern string) []string {
	patterns := []string{pattern}
	for i := 0; i < len(patterns) && len(patterns) <= maxPatterns && len(pattern) <= maxPatternLength; {
		text := patterns[i]
		at := innermostBraces.FindStringIndex(text)
		if at == nil {
			i++
			continue
		}
		patterns = slices.Delete(patterns, i, i+1)
		for choice := range strings.SplitSeq(text[at[0]+1:at[1]-1], ",") {
			patterns = append(patterns, text[:at[0]]+choice+text[at[1]:])
		}
	}
	return patterns
}

// globOf reads a program's own pattern, in which * also matches a leading dot.
func globOf(pattern string) string {
	return asGlob.Replace(brackets.ReplaceAllString(strings.ToLower(pattern), "?"))
}

// usualSecrets show whether a pattern that starts with a wildcard, such as *env*, aims at secret files.
var usualSecrets = [...]string{".env", ".env.local", "id_rsa", "a.pem", "a.key", "credentials", ".netrc", ".npmrc"}

func aimsAtSecrets(glob string, defaults *defaultCallback) bool {
	name := path.Base(glob)
	return defaults.isSecret(glob) || resource.Literal(name) != "" && slices.ContainsFunc(usualSecrets[:], func(usual string) bool {
		return resource.CouldBe(name, usual) && defaults.isSecret(usual)
	})
}

// selects goes by a pattern's last name, and by its first folder if that is spelt out, as in src/**.
func selects(glob, file string) bool {
	folder, _, hasFolder := strings.Cut(glob, "/")
	isElsewhere := hasFolder && !resource.HasWildcard(folder) && strings.Trim(folder, ".") != "" && !strings.Contains(file, "/"+folder+"/")
	return !isElsewhere && resource.CouldBe(path.Base(glob), path.Base(file))
}

// holdIfReachesASecret holds an effect on a tree or a glob that takes in a secret file.
func (e *evaluation) holdIfReachesASecret(p *part) {
	defaults, isSearch := e.defaults(), p.effect == program.Tree || p.effect == program.All || p.effect == program.Pathspec
	if defaults == nil || p.effect == "" || p.of != FileAccess {
		return
	}
	secrets := e.seen.secretFiles()
	if isSearch {
		picked := e.selectionOf(&e.parts[p.cause], defaults)
		if secrets = picked.secrets; picked.aimed != "" {
			p.holdFor("it "+p.says()+", and its pattern "+shorten(picked.aimed)+" selects secret files", isBroad)
		}
	}
	if p.role != action || !p.takesEverything() {
		return
	}
	for i := range secrets {
		if file := &secrets[i]; p.takesIn(file) && e.seen.isSecret(file.Text, defaults) {
			p.holdFor("it "+p.says()+", which takes in the secret file "+shorten(file.Text), isBroad)
			return
		}
	}
}

// takesEverything reports whether p reads or moves files that it does not name, and skips none of them.
func (p *part) takesEverything() bool {
	isGlob := resource.HasWildcard(p.target.Path.Text)
	return p.effect == program.All || p.effect == program.Move && !p.receives || isGlob && (p.effect == program.Read || p.effect == program.Tree)
}

func (p *part) takesIn(file *resource.Path) bool {
	own := p.target.Path.Segments
	isDeepEnough := len(file.Segments) == len(own) || len(file.Segments) > len(own) && (p.effect == program.All || p.effect == program.Move)
	return isDeepEnough && slices.EqualFunc(own, file.Segments[:len(own)], resource.CouldBe)
}
