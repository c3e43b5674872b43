package claudecode

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// plainBundled come with Claude Code and only load text. Its other skills run commands, or may.
var plainBundled = []string{
	"claude-api", "code-review", "dataviz", "fewer-permission-prompts", "init", "keybindings-help",
	"loop", "run", "simplify", "update-config", "workflow-authoring",
}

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
	name := skillName(args)
	s := sessionOf(c)
	search := findSkill(name, s)
	sure := search.isComplete && (search.isFound || slices.Contains(plainBundled, name))
	var commands, files []string
	for _, skill := range search.skills { // Whichever of them Claude Code takes, it has been checked.
		text := skill.render(args.Text("args"), s.variables)
		inline, exact := inlineCommands(text)
		commands, files = append(commands, inline...), append(files, mentionedFiles(text, c.Cwd)...)
		// Claude Code keeps the text in memory, and may not have seen a change.
		isStale := !s.began.IsZero() && skill.changed.After(s.began)
		sure = sure && exact && skill.isPlain && !isStale
	}
	if len(commands) > maxInlineCommands {
		commands, sure = []string{strings.Join(commands, "\n")}, false
	}
	tool := ""
	if sure {
		tool = policy.LoadSkill
	}
	return slices.Concat(
		toolcall.Each(policy.Action{Type: policy.CommandLine, Tool: "shell:execute", Cwd: c.Cwd}, commands),
		toolcall.Files(policy.Read, c.Cwd, files...),
		toolcall.Function(skillFunction(args), tool),
	), nil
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
