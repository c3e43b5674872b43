package policy

import (
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// span is a run of parts.
type span struct{ start, end int }

// describe appends the effects of each command that is in the program table.
// The first parts are the line's commands.
func (s *splitter) describe(line *shell.Line) {
	for i := range line.Commands {
		c := &line.Commands[i]
		onlyWraps := c.Wrapper && (c.Inner > 0 || c.Scripts != nil)
		if len(c.Words) == 0 || onlyWraps {
			continue
		}
		var d *program.Description
		if finder := c.Finder - 1; finder >= 0 {
			d = s.chain.Programs.table.DescribeFound(c.Words, line.Assigned, s.parts[finder].command, line.Commands[finder].Words)
		} else {
			d = s.chain.Programs.table.Describe(c.Words, line.Assigned)
		}
		if d == nil {
			continue
		}
		start := len(s.parts)
		s.parts[i].command, s.parts[i].runsCode = d, d.Does(program.Code)
		for _, effect := range d.Effects {
			if len(s.parts) <= maxArguments {
				s.effect(i, effect, c.Place)
			}
		}
		s.parts[i].effects = span{start, len(s.parts)}
		if !s.parts[i].isDescribed() || s.parts[i].role != action {
			for j := start; j < len(s.parts); j++ {
				s.parts[j].demote()
			}
		}
		s.holdIfDiscards(i)
	}
}

func (p *part) isDescribed() bool {
	return p.command != nil && p.command.Undescribed == "" && p.unclear == ""
}

func (s *splitter) effect(cause int, effect program.Effect, place shell.Place) {
	start := len(s.parts)
	switch effect.Kind {
	case program.Name, program.Select, program.Task:
		return
	case program.Restore:
		s.eachSpelling(effect.Target, place, func(as spelling) { s.restore(cause, as) })
	case program.Fetch, program.Send:
		p := networkPart(effect.Target)
		p.sends = effect.Kind == program.Send
		s.parts = append(s.parts, p)
	case program.Reads, program.Changes:
		p := namePart(DataAccess, match.Data, effect.Target)
		p.access, p.target.Open = accessOf(effect.Kind), true
		s.parts = append(s.parts, p)
	default:
		if effect.Held() {
			s.parts[cause].holdCommand(heldEffects[effect.Kind])
			return
		}
		s.eachSpelling(effect.Target, place, func(as spelling) { s.fileEffect(cause, effect, as) })
	}
	for i := start; i < len(s.parts); i++ {
		if s.parts[i].cause = cause; s.parts[i].effect == "" {
			s.parts[i].effect = effect.Kind
		}
	}
}

func (s *splitter) fileEffect(cause int, effect program.Effect, as spelling) {
	if len(effect.Target) > shell.MaxPath && s.parts[cause].isDescribed() {
		s.parts[cause].command.Undescribed = "a path is too long"
	}
	// A project's own program may be a link to the system's, as a virtual environment's python is.
	isProgram := effect.Kind == program.Code && effect.Target == s.parts[cause].target.Words[0].Text
	if isProgram && as.linked {
		as.linked, as.alias = false, true
	}
	p := s.file(as)
	p.effect, p.access = effect.Kind, accessOf(effect.Kind)
	p.bare = !looksLikePath(effect.Target) || effect.Target == "." || isProgram
	d := s.parts[cause].command
	p.receives, p.obeyed = d.Destinations[effect.Target], effect.Target == d.Obeyed
	if isGlob := p.unclear != "" && resource.HasWildcard(as.text) && !strings.Contains(as.text, resource.Expansion); isGlob {
		// A glob stays below the folders that it spells out.
		spelt := s.file(spelling{text: resource.Readable(as.text), dir: as.dir})
		p.unclear, p.text = spelt.unclear, spelt.text
	}
	if !as.needsAnAllow() || effect.Kind == program.Pathspec || effect.Kind == program.MayWrite {
		p.demote()
	} else {
		s.holdIfUnlisted(cause, &p, as.dir)
	}
	mayAlsoRead := effect.Kind == program.Code || d.Undescribed != "" && effect.Kind == program.Write
	// Code is read as it runs, and so may be whatever an undescribed command writes.
	if s.parts = append(s.parts, p); p.access == Write && mayAlsoRead {
		p.effect, p.access = program.Pathspec, Read
		p.demote()
		s.parts = append(s.parts, p)
	}
}

// restore handles a word that names a revision, unless the hook saw a file of that name.
func (s *splitter) restore(cause int, as spelling) {
	p := s.file(as)
	if p.role, p.bare = argument, !looksLikePath(as.text); s.seen.has(&p.target.Path) {
		s.parts[cause].holdCommand(heldEffects[program.Loses])
	}
	s.parts = withAccess(s.parts, p, AnyAccess)
}

func accessOf(kind program.Kind) Access {
	switch kind {
	case program.Pathspec, program.Read, program.List, program.Tree, program.All, program.Reads:
		return Read
	}
	return Write
}

// demote makes an effect a part that only must not be denied, as any argument of a command is.
func (p *part) demote() {
	p.role, p.bare = argument, p.bare || p.of == DataAccess
	if p.effect == program.Code && p.bare { // Code that a line names by its path may write there.
		p.access = Read
	}
}

// isOnTree reports whether an effect reaches all that is below its path.
func (p *part) isOnTree() bool {
	switch p.effect {
	case program.List, program.Tree, program.All, program.Rewrite, program.Move, program.Wipe, program.Unpack:
		return true
	}
	return p.effect != "" && p.of == FileAccess && strings.Contains(p.text, "**")
}

var effectVerbs = map[program.Kind]string{
	program.Read: "reads", program.Pathspec: "reads", program.List: "lists the files in", program.Tree: "reads the files in", program.All: "reads all of",
	program.Restore: "may restore", program.Write: "writes", program.MayWrite: "may write", program.Rewrite: "changes the files in", program.Move: "moves or replaces",
	program.Wipe: "deletes", program.Unpack: "adds files to", program.Code: "runs the code in",
	program.Fetch: "fetches", program.Send: "sends to", program.Reads: "reads the service", program.Changes: "changes the service",
}

// says puts an effect in words, such as "reads /etc/hosts". For a command it is what only a person can allow.
func (p *part) says() string {
	if p.effect == "" {
		return p.held
	}
	return effectVerbs[p.effect] + " " + shorten(p.text)
}

func (e *evaluation) effectsOf(command *part) []part {
	return e.parts[command.effects.start:command.effects.end]
}

// tasks are those of a command that are not routine.
func (p *part) tasks() (names []string) {
	for _, effect := range p.command.Effects {
		if effect.Kind == program.Task {
			names = append(names, effect.Target)
		}
	}
	return names
}
