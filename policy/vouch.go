package policy

import (
	"path"
	"slices"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// A preset, a remembered prefix and the default callback vouch for a program in the
// table, and leave its effects to be judged. An admin's own allow covers them too.

// standing is what became of a command.
type standing struct {
	ruleAllows     bool // an admin's own rule allows it
	callbackAllows bool
	listed         bool // that callback is the default one, which lists the command
	presetAllows   bool
	prefixes       []*Answer // the remembered prefixes that allow it
}

// canBeVouchedFor reports whether a prefix with these words says enough about p.
func (p *part) canBeVouchedFor(prefix []shell.Word) bool {
	if p.command == nil || p.role != action {
		return true
	}
	isUnnamed := func(task string) bool {
		return !slices.ContainsFunc(prefix, func(word shell.Word) bool { return word.Text == task })
	}
	return p.isDescribed() && p.held == "" && !slices.ContainsFunc(p.tasks(), isUnnamed)
}

// plainTarget is a described command without its flags and files, as suggested prefixes spell it.
func (p *part) plainTarget() *match.Target {
	words := make([]shell.Word, len(p.command.Words))
	for i, text := range p.command.Words {
		words[i].Text = text
	}
	return &match.Target{Kind: match.Command, Words: words}
}

// defaults returns the shipped kind of default callback, if the caller uses one.
func (e *evaluation) defaults() *defaultCallback {
	if lists, ok := e.chain.Default.(*defaultCallback); ok && e.request.Caller.UseDefaultCallback {
		return lists
	}
	return nil
}

// findRule finds the rule for p, once it is known whether p needs an allow.
func (e *evaluation) findRule(p *part) {
	if p.effect != "" && p.role == action && e.isCoveredByCommand(p) {
		p.demote()
	}
	p.found = e.chain.Rules.find(&e.request, p)
	if allows := p.command != nil && p.found.rule != nil && !p.found.objects() && !e.passesOver(p); allows {
		p.standing.ruleAllows, p.standing.presetAllows = !p.found.vouches, p.found.vouches
	}
}

func (e *evaluation) isCoveredByCommand(effect *part) bool {
	command := &e.parts[effect.cause].standing
	// A client that names no working folder can still ask git for its status.
	isWorkingFolder := e.request.Cwd == "" && effect.text == "." && effect.effect == program.Read
	return command.ruleAllows || command.presetAllows && isWorkingFolder
}

// isCoveredByAnswer reports whether the callback or the remembered prefix that allowed a command covers this effect.
func (e *evaluation) isCoveredByAnswer(effect *part) bool {
	command := &e.parts[effect.cause].standing
	if command.callbackAllows {
		return !command.listed || effect.effect != program.List // The default callback allows ls, which with -R walks a tree.
	}
	if effect.of != FileAccess {
		return false
	}
	inUnnamedFolder := e.request.Cwd == "" && effect.target.Path.Segments[0] == resource.UnknownRoot && (effect.text == "." || effect.effect == program.Code)
	return slices.ContainsFunc(command.prefixes, func(a *Answer) bool {
		return inUnnamedFolder && a.Cwd == "" || effect.effect == program.Code && a.isForFolder(effect)
	})
}

func (a *Answer) isForFolder(code *part) bool {
	return a.Cwd != "" && code.unclear == "" && code.target.Path.Within(resource.ParsePath(a.Cwd, ""))
}

// recordStanding notes what the stages after the guards said of a command.
func (e *evaluation) recordStanding(p *part) {
	if p.advice.byDefault && p.advice.result == Allowed && !p.isDescribed() && p.command.Does(program.List) {
		p.advice = advice{} // Which tree it walks is not known.
	}
	p.standing.callbackAllows, p.standing.listed = p.advice.result == Allowed, p.advice.byDefault
	for _, a := range p.recalled.allows {
		if !a.Exact && e.settledBy(a, p) {
			p.standing.prefixes = append(p.standing.prefixes, a)
		}
	}
}

// isForAnotherFolder reports whether a was remembered for running code, and none of that is what p runs.
func (e *evaluation) isForAnotherFolder(a *Answer, p *part) bool {
	if a.Exact || a.Cwd == "" || p.command == nil {
		return false
	}
	return !slices.ContainsFunc(e.effectsOf(p), func(effect part) bool { return effect.effect == program.Code && a.isForFolder(&effect) })
}

// LoadSkill is the tool of a function that only loads a skill's text. What the skill would run is checked beside it.
const LoadSkill = "skill:load"

// allowByDefault is the default callback's say on a part that no list of its own and no rule settles.
func (e *evaluation) allowByDefault(p *part) advice {
	defaults := e.defaults()
	isOpen := p.role == action && p.unclear == "" && p.hold == nil && !p.found.objects() && e.decidingRule(p) == nil
	switch {
	case defaults == nil || !isOpen:
	case p.of == FileAccess && e.chain.isInMounts(&e.request, p) && !e.mayRun(p):
		return advice{result: Allowed, reason: "the default callback allows the sandbox's own folders"}
	case p.of == Function && e.request.Tool == LoadSkill:
		return advice{result: Allowed, reason: "the default callback allows loading a skill"}
	case !e.request.Caller.Curator:
	case p.of == FileAccess && defaults.scratch && e.seen.isOwn(&p.target.Path) && !e.mayRun(p):
		return advice{result: Allowed, reason: "the default callback allows scratch space and the agent's notes"}
	case p.command != nil && defaults.described && p.canBeVouchedFor(nil) && !p.runsCode && !e.objectsToAnEffect(p):
		return advice{result: Allowed, reason: "the default callback allows a described command whose effects are allowed"}
	}
	return advice{}
}

// inertFiles end the names of the files that no tool takes for code or settings.
var inertFiles = wordSet(".log .txt .out .xml .html .csv .md .prof .pprof .diff .patch .png")

// mayRun reports whether a command may run what it finds at p: as code, as an argument of code, or as a repository's hooks and settings.
func (e *evaluation) mayRun(p *part) bool {
	if p.effect == "" {
		return false
	}
	isForCode := p.access == Read && e.parts[p.cause].runsCode && !inertFiles[path.Ext(p.text)]
	return p.effect == program.Code || isForCode || p.obeyed || path.Base(p.text) == ".git"
}

func (e *evaluation) objectsToAnEffect(command *part) bool {
	effects := e.effectsOf(command)
	for i := range effects {
		// A rule that asks speaks for itself, and no answer hides it.
		if rule := e.chain.Rules.find(&e.request, &effects[i]).rule; rule != nil && rule.Result == Denied {
			return true
		}
	}
	return false
}
