package program

import (
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// maxLaunchers bounds how many programs may start one another, as in "uv run python -m pytest".
const maxLaunchers = 6

// Describe says what a command does, given the names of the variables that its
// line sets. It returns nil for a program that is not in the table.
func (t Table) Describe(words []shell.Word, assigned []string) *Description {
	return describer{t, assigned, 0}.describe(words)
}

type describer struct {
	table    Table
	assigned []string
	depth    int
}

func (d describer) describe(words []shell.Word) *Description {
	if len(words) == 0 || words[0].Dynamic {
		return nil
	}
	program, local := d.table.program(words[0].Text)
	if program == nil {
		return nil
	}
	name := words[0].Text
	if !local {
		name = path.Base(name)
	}
	r := reading{root: program, at: program.node, all: words[1:], rest: words[1:], path: append(make([]string, 0, 3), name), out: &Description{Preset: program.preset}}
	if r.readWords(); r.onlyAsksForHelp() {
		*r.out = Description{Preset: program.preset, Words: r.path}
	} else {
		if r.out.Words = slices.Clip(r.path); r.naming != nil {
			r.out.Words = slices.Concat(r.path[:1], r.naming, r.path[1:])
		}
		r.out.Depth = len(r.out.Words)
		(&applying{reading: &r, describer: d}).apply()
	}
	if local {
		r.out.Effects = append(r.out.Effects, Effect{Code, words[0].Text})
	}
	for _, variable := range d.assigned {
		if program.isSteeredBy(variable) {
			r.undescribed("the line sets", shell.Word{Text: variable})
		}
	}
	return r.out
}

// onlyAsksForHelp is false where a task's own code could get the flag.
func (r *reading) onlyAsksForHelp() bool {
	passesItOn := r.at.ordered && len(r.path) > 1
	if len(r.all) != len(r.path) || len(r.operands) > 0 || passesItOn {
		return false
	}
	last := r.all[len(r.all)-1].Text
	return last == "--help" || last == "--version" && len(r.path) == 1
}

func (r *root) isSteeredBy(variable string) (steered bool) {
	for _, glob := range r.steeredBy {
		glob, harmless := strings.CutPrefix(glob, "!")
		if matches, _ := path.Match(glob, variable); matches {
			steered = !harmless
		}
	}
	return steered
}

// applying turns a reading into effects.
type applying struct {
	*reading
	describer
	folder    string   // where the flags move the command
	folders   []string // other folders that its paths may be relative to
	captures  map[string][]string
	sources   []string // the paths and addresses that an "into" receives
	suffixes  []string // of backups
	links     []string
	targets   []string
	explained []string // the words of a command that it starts, and a script of edits
	// isUnknownUse means that the table gives up on this use, so an operand may be anything.
	isUnknownUse bool
}

func (a *applying) apply() {
	operands, does := a.at.operands, a.at.does
	var also []Effect
	for i := range a.at.variants {
		v := &a.at.variants[i]
		if !a.holds(v.variant) {
			continue
		}
		if v.Operands != nil {
			operands = v.operands
		}
		if v.Does != nil {
			does = v.does
		}
		also = append(also, v.also...)
		for j, used := range a.flags {
			if other, ok := v.flags.find(used.name); ok {
				a.flags[j].flag = &flag{roles: other.roles, repeats: used.repeats, does: used.does}
			}
		}
	}
	a.applyFlags()
	a.applyOperands(operands)
	for _, effects := range [...][]Effect{does, also} {
		for _, effect := range effects {
			a.applyFixed(effect)
		}
	}
	a.applyTargets()
	a.suspectWrites()
	a.mentionOtherWords()
	if a.resolvePaths(); a.obeysFolder {
		a.out.Obeyed = join(a.folder, ".")
	}
	if i := slices.IndexFunc(a.all, computed); i >= 0 && a.out.Does(Fetch, Send) {
		a.undescribed("it could send anything in", a.all[i])
	}
}

// suspectWrites lets a deny on writing meet what is read, where the use is not known or a computed word could be a flag such as sed's -i.
func (a *applying) suspectWrites() {
	if a.out.Undescribed == "" {
		return
	}
	writesElsewhere := a.isUnknownUse && a.out.Does(Write, Rewrite, Move, Wipe, Unpack)
	if !writesElsewhere && (!slices.ContainsFunc(a.all, couldBeFlag) || !a.at.canWrite()) {
		return
	}
	for _, effect := range a.out.Effects {
		if slices.Contains([]Kind{Pathspec, Read, List, Tree, All}, effect.Kind) && effect.Target != "." {
			a.add(MayWrite, effect.Target)
		}
	}
}

// canWrite reports whether some flag makes the command write a file that it names.
func (n *node) canWrite() bool {
	writes := func(r role) bool {
		return slices.Contains([]role{role(Write), role(Rewrite), role(Move), role(Wipe), role(Unpack), edit, remove, format, into}, r)
	}
	for _, f := range n.flags.exact {
		if slices.ContainsFunc(f.roles, writes) {
			return true
		}
	}
	return slices.ContainsFunc(n.variants, func(v compiledVariant) bool {
		return slices.ContainsFunc(v.operands, func(s slot) bool { return writes(s.role) })
	})
}

func (a *applying) applyFlags() {
	for _, used := range a.flags {
		if used.does != "" && used.does != unknown {
			a.add(used.does, "")
		}
		for i, value := range used.values {
			if len(used.roles) > 0 {
				a.give(used.roles[min(i, len(used.roles)-1)], value, used.repeats)
			}
		}
	}
}

// applyOperands fills the slots before the one that repeats, then those after it, then that one.
func (a *applying) applyOperands(slots []slot) {
	words := a.operands
	if a.lost {
		for _, word := range words {
			a.out.Loose = append(a.out.Loose, word.Text)
		}
		if slices.ContainsFunc(slots, func(s slot) bool { return s.role == role(List) }) {
			a.add(List, resource.Expansion)
		}
		return
	}
	for i, s := range slots {
		count := min(1, len(words))
		switch {
		case s.role == command || s.role == self:
			a.launch(s.role, words)
			return
		case s.repeats:
			count = max(count, len(words)-len(slots[i+1:]))
		}
		for _, word := range words[:count] {
			a.give(s.role, word, s.repeats && (count < len(words) || i == len(slots)-1))
		}
		if words = words[count:]; count == 0 && s.fallback != "" {
			a.give(s.role, shell.Word{Text: s.fallback}, false)
		}
	}
	for _, word := range words {
		a.lose("the table does not know", word)
	}
}

func (a *applying) applyFixed(effect Effect) {
	switch {
	case effect.Kind == unknown:
		a.isUnknownUse = true
		a.undescribed("the table does not describe this use of", shell.Word{Text: a.path[0]})
	case effect.Held():
		a.add(effect.Kind, "")
	case !strings.Contains(effect.Target, "{"):
		a.give(role(effect.Kind), shell.Word{Text: effect.Target}, false)
	default:
		for _, target := range a.expand(effect.Target) {
			a.give(role(effect.Kind), shell.Word{Text: target}, false)
		}
	}
}

// maxNames bounds the names that one template gives.
const maxNames = 64

// expand fills in a template once for each value of each {capture}. {2} is the second subcommand.
func (a *applying) expand(template string) (texts []string) {
	before, rest, found := strings.Cut(template, "{")
	if !found {
		return []string{template}
	}
	name, after, _ := strings.Cut(rest, "}")
	name, fallback, hasFallback := strings.Cut(name, "|")
	if !hasFallback {
		fallback = Unknown
	}
	values := a.captures[name]
	if len(name) == 1 && name[0] >= '1' && int(name[0]-'0') < len(a.path) {
		values = a.path[name[0]-'0':][:1]
	} else if name == "command" {
		values = []string{strings.Join(a.path[1:], "/")}
	}
	if len(values) == 0 {
		values = []string{fallback}
	}
	ends := a.expand(after)
	if len(values)*len(ends) > maxNames {
		a.undescribed("it names too much in", shell.Word{Text: a.path[0]})
		values = []string{Unknown}
	}
	for _, value := range values {
		for _, end := range ends {
			texts = append(texts, strings.TrimSuffix(before+strings.Trim(value, "/")+end, "/"))
		}
	}
	return texts
}

func (a *applying) add(kind Kind, target string) {
	a.out.Effects = append(a.out.Effects, Effect{kind, target})
}

func join(folder, name string) string {
	if folder == "" || resource.IsAbsolute(name) || strings.HasPrefix(name, resource.Expansion) {
		return name
	}
	return strings.TrimSuffix(folder, "/") + "/" + name
}

// resolvePaths makes the paths relative to where the command starts.
func (a *applying) resolvePaths() {
	for i, effect := range a.out.Effects {
		if !effect.OnFile() || resource.IsAbsolute(effect.Target) {
			continue
		}
		a.out.Effects[i].Target = join(a.folder, effect.Target)
		if effect.Kind == Pathspec && a.folder != "" { // In HEAD:a, the path starts at the top of the repository.
			a.add(Pathspec, effect.Target)
		}
		for _, folder := range a.folders {
			a.add(effect.Kind, join(folder, effect.Target))
		}
	}
}

// launch describes the rest of the words as another command, or as the same program again.
func (a *applying) launch(kind role, words []shell.Word) {
	if len(words) == 0 {
		return
	}
	if kind == self {
		words = append([]shell.Word{{Text: a.path[0]}}, words...)
	}
	if a.depth++; a.depth > maxLaunchers {
		a.lose("too many programs start", words[0])
		return
	}
	started := a.describe(words)
	if started == nil {
		a.give(role(Task), words[0], false)
		a.give(role(Code), shell.Word{Text: "."}, false)
		for _, word := range words[1:] {
			a.give(passed, word, true)
		}
		return
	}
	for _, word := range words {
		a.explained = append(a.explained, word.Text)
	}
	// Outside a project's own tools, a launcher may find another program of that name.
	if kind == command && !started.Does(Code) && len(started.Effects) > 0 {
		a.add(Task, started.Words[0])
		a.add(Code, ".")
	}
	if kind == self {
		started.Words = started.Words[1:]
	}
	a.out.Words, a.out.Loose = append(a.out.Words, started.Words...), append(a.out.Loose, started.Loose...)
	a.out.Effects, a.out.Mentions = append(a.out.Effects, started.Effects...), append(a.out.Mentions, started.Mentions...)
	a.out.Addresses = append(a.out.Addresses, started.Addresses...)
	if a.out.Undescribed == "" {
		a.out.Undescribed = started.Undescribed
	}
}
