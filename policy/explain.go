package policy

import (
	"cmp"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
)

// maxPartLength is how much of a part's text a decision repeats.
const maxPartLength = 1024

func shorten(text string) string {
	if len(text) <= maxPartLength {
		return text
	}
	return strings.ToValidUTF8(text[:maxPartLength], "") + "…"
}

const nothingAllows = "nothing allows it"

func (f found) reason() string {
	if f.said != "" {
		return f.said
	}
	verb := " allows it"
	switch {
	case !f.sure:
		verb = " could match it"
	case f.rule.Result == Denied:
		verb = " denies it"
	case f.rule.Result == AskUser:
		verb = " asks a person"
	}
	if f.rule.Description != "" {
		return "the rule for " + f.rule.Prefix + verb + ": " + f.rule.Description
	}
	return "the rule for " + f.rule.Prefix + verb
}

// note traces a stage that did not settle a part. Wrappers and arguments appear
// in a trace only when they are objected to.
func (e *evaluation) note(p *part, stage Stage, result Result, reason string, rule *Rule) {
	isWorthAStep := p.role == action || rule != nil
	if e.mode == explaining && isWorthAStep {
		e.addStep(p, verdict{result, stage, reason, rule})
	}
}

// noteUnremembered traces why no remembered answer settled a part.
func (e *evaluation) noteUnremembered(p *part) {
	switch {
	case e.mode != explaining:
	case p.hold != nil:
		e.addStep(p, verdict{result: AskUser, stage: StageRemembered, reason: p.hold.why + ", so only an answer to this exact request could cover it"})
	case len(p.recalled.allows) > 0:
		e.note(p, StageRemembered, NoOpinion, "a remembered answer matches, but was not given to the rule or callback that decides here", nil)
	default:
		e.note(p, StageRemembered, NoOpinion, "no remembered answer covers it", nil)
	}
}

func (e *evaluation) passed(p *part, stage Stage, reason string) verdict {
	e.note(p, stage, NoOpinion, reason, nil)
	return pass
}

func (e *evaluation) notePassedOver(p *part) {
	if rule := p.found.rule; e.mode == explaining && e.passesOver(p) && p.unclear == "" && p.hold == nil {
		e.note(p, StageACL, NoOpinion, "the rule for "+rule.Prefix+" was passed over: it lacks includeCurators, and the caller is a curator", rule)
	}
}

func (p *part) whyAPersonDecides() string {
	switch {
	case p.hold != nil:
		return p.hold.why + ", so a person must decide"
	case p.advice.reason != "":
		return p.advice.reason
	case p.unclear != "":
		return "it is not understood, so a person must decide"
	case p.whatItLacks() != "":
		return p.whatItLacks() + ", so a person decides"
	}
	return "no rule covers this, so a person decides"
}

// whatItLacks says why nothing allows an effect, or a command in the program table.
func (p *part) whatItLacks() string {
	switch {
	case p.effect != "" && p.of == FileAccess:
		return "it " + p.says() + ", outside your trusted folders"
	case p.effect != "":
		return "it " + p.says() + ", which no rule covers"
	case p.command == nil:
		return ""
	case p.command.Undescribed != "":
		return "no rule covers this, and what it does is not known: " + shorten(p.command.Undescribed)
	case p.command.Does(program.Task):
		return "it runs " + shorten(p.tasks()[0]) + ", which is not a routine task"
	case p.runsCode:
		return "it runs the project's code, which no rule or preset covers"
	}
	return ""
}

// inWords completes the reason of an objection.
func (p *part) inWords(v verdict) verdict {
	if objects := v.result == Denied || v.result == AskUser; objects && p.missesStaleAllow {
		v.reason += signInAgain
	}
	return p.inEffects(v)
}

func remembers(who, did string) string {
	return cmp.Or(who, "a person") + " " + did + " it, and the answer was remembered"
}

// inEffects makes a rule's or a callback's objection to an effect say what the effect is.
func (p *part) inEffects(v verdict) verdict {
	if objects := v.result == Denied || v.result == AskUser; !objects || p.effect == "" || p.role != action {
		return v
	}
	isSaid := strings.HasPrefix(v.reason, "it "+effectVerbs[p.effect]+" ") || p.hold != nil && strings.HasPrefix(v.reason, p.hold.why)
	if !isSaid {
		v.reason = "it " + p.says() + ": " + v.reason
	}
	return v
}

func (p *part) whyNothingAllows() string {
	switch {
	case p.private:
		return "it is a private address, which needs an ALLOWED rule that names it"
	case p.hold != nil:
		return p.hold.why + ", which only a person can allow, and this caller asks nobody"
	case p.unclear != "":
		return "it is not understood: " + p.unclear
	case p.effect != "":
		return "it " + p.says() + ", and " + nothingAllows
	}
	return nothingAllows
}

func (e *evaluation) addStep(p *part, v verdict) {
	step := Step{Stage: v.stage, Part: shorten(p.text), Result: v.result, Reason: v.reason}
	if v.rule != nil {
		step.RuleID = v.rule.ID
	}
	couldBeEither := e.request.Access == AnyAccess || e.request.Type == CommandLine
	// To run a folder's code is not to write there.
	if p.access != AnyAccess && p.effect != program.Code && couldBeEither {
		step.Reason += " (" + strings.ToLower(string(p.access)) + ")"
	}
	e.trace = append(e.trace, step)
}

// explain records the verdict on p in the trace and in parts.
func (e *evaluation) explain(parts []Part, p *part, v verdict) []Part {
	e.addStep(p, v)
	shown := Part{Type: p.of, Text: shorten(p.text), Access: p.rememberedAccess(), Effect: p.says(), Result: v.result, Stage: v.stage}
	if n := len(parts) - 1; n >= 0 && p.access == Write && p.effect != program.Code {
		// Reading and writing show as one part when they agree.
		if last := parts[n]; last.Access == Read && last.Type == shown.Type && last.Text == shown.Text && last.Result == shown.Result && last.Stage == shown.Stage {
			if parts, shown.Access = parts[:n], AnyAccess; last.Effect != "" && shown.Effect != "" {
				shown.Effect = "reads and " + shown.Effect
			}
		}
	}
	if v.result == AskUser {
		shown.Suggestions = p.suggest(shown.Access, e.request.Cwd)
	}
	p.shown = len(parts) + 1
	return append(parts, shown)
}
