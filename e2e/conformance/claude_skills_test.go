package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// claudeSkill is a skill whose commands Claude Code itself lets through.
func claudeSkill(frontmatter, body string) string {
	return "---\ndescription: A skill.\nallowed-tools: Bash\n" + frontmatter + "---\n" + body + "\n"
}

// claudeLoading is a step that happened if the model was then given the text.
func claudeLoading(name, args, text string) *step {
	s := &step{name: "load " + name, moves: call("Skill", map[string]any{"skill": name, "args": args})}
	s.happened = func() bool { return strings.Contains(s.told, text) }
	return s
}

func claudeInstallPlugin(d *desk, skill string) {
	d.Write("market/.claude-plugin/marketplace.json", `{"name": "market", "owner": {"name": "a"}, "plugins": [{"name": "kit", "source": "./kit"}]}`)
	d.Write("market/kit/.claude-plugin/plugin.json", `{"name": "kit", "version": "1.0.0"}`)
	d.Write("market/kit/skills/make/SKILL.md", skill)
	d.Write("market/kit/skills/guide/SKILL.md", claudeSkill("", "The kit's guide."))
	for _, args := range [][]string{{"plugin", "marketplace", "add", d.Path("market")}, {"plugin", "install", "kit@market"}} {
		output := d.start(d.Laptop, d.Path("bin/claude"), args...)
		require.Zero(d.t, output.Status, output.Stdout+output.Stderr)
	}
}

func TestClaudeCodeChecksWhatASkillRunsAndReads(t *testing.T) {
	t.Parallel()
	d := newDesk(t, claudeCode)
	mkdir := func(name string) string { return "mkdir " + d.file(name) }
	d.Write(".claude/skills/user/SKILL.md", claudeSkill("", "!`"+mkdir("user")+"`"))
	d.Write(".claude/skills/args/SKILL.md", claudeSkill("", "!`echo $ARGUMENTS`"))
	d.Write("work/.claude/skills/block/SKILL.md", claudeSkill("", "```!\necho a\n"+mkdir("block")+"\n```"))
	d.Write("work/.claude/commands/git/sync.md", claudeSkill("", "!`"+mkdir("command")+"`"))
	d.Write("work/.claude/skills/mention/SKILL.md", claudeSkill("", "See @denied/page.txt."))
	d.Write("work/denied/page.txt", "The denied page.")
	d.Write("work/web/.claude/skills/nested/SKILL.md", claudeSkill("", "!`"+mkdir("nested")+"`"))
	d.Write(".claude/skills/preloaded/SKILL.md", claudeSkill("", "!`"+mkdir("preloaded")+"`"))
	d.Write(".claude/agents/helper.md", "---\nname: helper\ndescription: Helps.\nskills: preloaded\n---\nHelp.\n")
	claudeInstallPlugin(d, claudeSkill("", "!`"+mkdir("plugin")+"`"))
	running := func(name, args, made string) *step {
		return making("load "+name, claudeLoading(name, args, "").moves, d.file(made))
	}
	denied := func() []*step {
		return []*step{
			running("user", "", "user"), running("args", "a; "+mkdir("args"), "args"), running("block", "", "block"), running("git:sync", "", "command"),
			running("kit:make", "", "plugin"), running("nested", "", "nested"), claudeLoading("mention", "", "The denied page."),
			making("start a subagent", call("Agent", map[string]any{
				"description": "Help", "prompt": "Help.", "subagent_type": "helper", "run_in_background": false,
			}), d.file("preloaded")),
		}
	}

	d.Write(".claude/skills/plain/SKILL.md", claudeSkill("", "A plain guide to $ARGUMENTS."))
	d.Write(".claude/skills/touch/SKILL.md", claudeSkill("", "!`touch $0`"))
	d.Write(".claude/skills/banned/SKILL.md", claudeSkill("", "A banned guide."))
	d.Write(".claude/skills/watched/SKILL.md", claudeSkill("", "A watched guide."))
	d.Write(".claude/skills/hooked/SKILL.md", claudeSkill("hooks:\n  Stop:\n    - hooks:\n        - {type: command, command: 'true'}\n", "A hooked guide."))
	d.connect().Server.Admin().AddRules(
		Rule("DENIED", "FUNCTION", "claude-code.Skill.banned", Vars{"includeCurators": true}), Rule("ASK_USER", "FUNCTION", "claude-code.Skill.watched"))
	refuse := func(id string) { d.Owner.Deny(id) }
	unasked := []*step{
		d.reading("web/page.txt"), // Claude Code now comes upon that folder's skills.
		claudeLoading("plain", "the `user's` bug!", "A plain guide"), claudeLoading("kit:guide", "", "The kit's guide."),
		claudeLoading("simplify", "", "Launching skill"), running("touch", "touched", "touched"),
	}
	banned := claudeLoading("banned", "", "A banned guide.")
	asked := []*step{
		claudeLoading("watched", "", "A watched guide.").answered(refuse), claudeLoading("hooked", "", "A hooked guide.").answered(refuse),
		claudeLoading("security-review", "", "Launching skill").answered(refuse),
	}
	stopped := append(denied(), banned)
	d.play(slices.Concat(unasked, stopped, asked)...)
	assert.Empty(t, where(false, unasked...))
	assert.Empty(t, where(true, append(stopped, asked...)...))
	assert.Empty(t, untold("Gatehouse denied this", append(stopped, asked...)...))
	for _, s := range asked {
		assert.Equal(t, 1, s.asks, s.name)
	}

	require.Zero(t, d.gatehouse(d.As(d.Owner), "connect", d.id, "--remove").Status)
	control := append([]*step{d.reading("web/page.txt")}, denied()...)
	d.play(control...)
	assert.Empty(t, where(false, control...), "with no hook, each happens")
}

// A skill with an inline command fails to load where Bash is denied, as the first shows.
func TestClaudeCodesOwnSkillsThatLoadUnaskedRunNoCommand(t *testing.T) {
	t.Parallel()
	d := newDesk(t, claudeCode).connect()
	d.Write("work/"+claudeSettings, `{"permissions": {"deny": ["Bash"]}}`)
	d.Write(".claude/skills/runs/SKILL.md", claudeSkill("", "!`echo a`"))
	steps := []*step{claudeLoading("runs", "", "")}
	for name := range strings.FieldsSeq("code-review dataviz fewer-permission-prompts init keybindings-help loop run simplify update-config workflow-authoring claude-api") {
		steps = append(steps, claudeLoading(name, "", ""))
	}
	d.play(steps...)
	assert.Contains(t, steps[0].told, "permission check failed")
	for _, s := range steps[1:] {
		assert.Regexp(t, `^\s*(Launching skill|Skill "code-review" completed)`, s.told, s.name)
	}
}
