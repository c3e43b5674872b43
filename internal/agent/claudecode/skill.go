package claudecode

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// maxInlineCommands is as many as one request can list.
const maxInlineCommands = 32

// skillChecks returns the checks for what loading a skill does, since its inline commands and the files
// that it mentions pass no hook. The skill's function is always among them, so that a rule can name it.
// It is marked as a mere load only if the other checks are sure to be all that happens.
func skillChecks(c agent.Call) ([]policy.Action, error) {
	args, err := toolcall.Parse(c.Input)
	if err != nil {
		return nil, err
	}
	l := newLoading(c)
	found := findSkill(skillName(args), l.session)
	l.addSkills(found, args.Text("args"))
	for _, skill := range found.skills {
		if skill.forks {
			l.addSubagent(cmp.Or(skill.subagent, "general-purpose"))
		}
	}
	checks, tool := l.checks(), ""
	if l.isSure {
		tool = policy.LoadSkill
	}
	return append(checks, toolcall.Function(skillFunction(args), tool)...), nil
}

// loading gathers what skills do as they load.
type loading struct {
	session
	cwd             string
	commands, files []string
	// isSure says that they do nothing else.
	isSure bool
}

func newLoading(c agent.Call) *loading {
	return &loading{session: sessionOf(c), cwd: c.Cwd, isSure: true}
}

// addSkills adds all that a search found, so that whichever of them Claude Code takes has been checked.
func (l *loading) addSkills(found *search, args string) {
	l.isSure = l.isSure && found.isComplete && found.isFound
	for _, skill := range found.skills {
		text := skill.render(args, l.variables)
		inline, exact := inlineCommands(text)
		l.commands, l.files = append(l.commands, inline...), append(l.files, mentionedFiles(text, l.cwd)...)
		// Claude Code keeps the text in memory, and may not have seen a change.
		isStale := !l.began.IsZero() && skill.changed.After(l.began)
		l.isSure = l.isSure && exact && skill.isPlain && !isStale
	}
	if len(l.commands) > maxInlineCommands {
		l.commands, l.isSure = []string{strings.Join(l.commands, "\n")}, false
	}
}

func (l *loading) checks() []policy.Action {
	commands := toolcall.Each(policy.Action{Type: policy.CommandLine, Tool: "shell:execute", Cwd: l.cwd}, l.commands)
	return append(commands, toolcall.Files(policy.Read, l.cwd, l.files...)...)
}

func skillName(args toolcall.Arguments) string {
	return strings.TrimPrefix(strings.TrimSpace(args.Text("skill")), "/")
}

func skillFunction(args toolcall.Arguments) string {
	return strings.TrimSuffix(ID+".Skill."+skillName(args), ".")
}

// mentionedFiles returns what Claude Code would attach for each @path. Most such words, as in @types/node, name no file.
func mentionedFiles(text, cwd string) (files []string) {
	home, _ := os.UserHomeDir() // Without one, ~ names nothing.
	for _, file := range mentions(text) {
		if rest, inHome := strings.CutPrefix(file, "~/"); inHome {
			file = home + "/" + rest
		} else if !filepath.IsAbs(file) {
			file = filepath.Join(cwd, file)
		}
		file = filepath.Clean(file)
		if _, err := os.Stat(file); err == nil {
			files = append(files, file)
		}
	}
	return files
}
