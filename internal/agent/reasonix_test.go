package agent_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/reasonix"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func bash(command string) scripted.Reply { return scripted.Call("bash", args{"command": command}) }

func unsandboxed(config *agent.Config) { config.Unsandboxed = true }

func TestReasonixWritesOnlyWhatIsAllowed(t *testing.T) {
	for name, change := range map[string]func(*agent.Config){"sandboxed": func(*agent.Config) {}, "unsandboxed": unsandboxed} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, reasonix.ID, change)
			byTool, byShell := filepath.Join(w.root, "tool.md"), filepath.Join(w.root, "shell.md")
			script := []scripted.Reply{
				scripted.Call("write_file", args{"path": byTool, "content": "one\n"}), bash("echo two > " + byShell), scripted.Say("All done."),
			}
			w.allow = false
			w.run(script...)
			assert.Len(t, w.requests, 2)
			assert.NoFileExists(t, byTool)
			assert.NoFileExists(t, byShell)

			w.allow = true
			outcome := w.run(script...)
			assert.Equal(t, "one\n", w.read(byTool))
			assert.Equal(t, "two\n", w.read(byShell))
			require.Len(t, w.checks(), 2)
			cwd := w.checks()[0].Cwd
			assert.Equal(t, []policy.Action{
				{Type: policy.FileAccess, Resource: byTool, Access: policy.Write, Tool: "disk:write", Cwd: cwd},
				{Type: policy.CommandLine, Resource: "echo two > " + byShell, Tool: "shell:execute", Cwd: cwd},
			}, w.checks())
			assert.Contains(t, w.requests[0].Diff, "+one")
			assert.Equal(t, "All done.", w.text())
			assert.Equal(t, "end_turn", outcome.StopReason)
			assert.Equal(t, agent.Usage{InputTokens: 3 * scripted.InputTokens, OutputTokens: 3 * scripted.OutputTokens}, outcome.Usage)
			assert.Equal(t, "Bearer "+w.spec.Token, w.model.Requests()[0].Authorization)
		})
	}
}

func TestReasonixContinuesItsSession(t *testing.T) {
	w := newWorld(t, reasonix.ID)
	first := w.run(scripted.Say("The word is heron."))

	w.spec.SessionID, w.allow = first.SessionID, false
	second := w.run(bash("touch "+w.root+"/x"), scripted.Say("Again."))
	assert.Equal(t, first.SessionID, second.SessionID)
	assert.Contains(t, w.model.Transcript(), "The word is heron.")
	assert.Equal(t, "Again.", w.text(), "the replay is not streamed")
	assert.Len(t, w.requests, 1, "a loaded session still asks")
	assert.EqualValues(t, 2*scripted.InputTokens, second.Usage.InputTokens)

	w.spec.SessionID, w.spec.History = "lost", []agent.Message{{Role: "user", Content: "The word is egret."}}
	third := w.run()
	assert.NotEqual(t, "lost", third.SessionID)
	assert.Contains(t, w.model.Transcript(), "The word is egret.")
}

func TestReasonixAsksItsUser(t *testing.T) {
	w := newWorld(t, reasonix.ID)
	question := scripted.Call("ask", args{"questions": []args{{"header": "Colour", "question": "Which?", "options": []args{{"label": "Red"}, {"label": "Blue"}}}}})
	assert.Equal(t, "cancelled", w.run(question).StopReason)
	assert.NotContains(t, w.model.Transcript(), "The user answered")

	w.host.Question = func(_ context.Context, asked agent.Question) (string, error) {
		assert.Equal(t, agent.Question{Text: "Which?", Options: []agent.Option{{ID: "1", Label: "Red"}, {ID: "2", Label: "Blue"}}}, asked)
		return "2", nil
	}
	w.run(question)
	assert.Contains(t, w.lastInput(), "Colour: Blue")
	assert.Empty(t, w.requests)
}

func TestReasonixReportsAModelError(t *testing.T) {
	w := newWorld(t, reasonix.ID)
	w.model.Play(func(scripted.Request) scripted.Reply {
		return scripted.Reply{Status: http.StatusBadRequest, Text: "no such model"}
	})
	_, err := w.registry.Run(t.Context(), w.spec, w.host)
	require.Error(t, err)
	assert.Contains(t, cause(err), "400")
}

func TestReasonixMemory(t *testing.T) {
	w := newWorld(t, reasonix.ID)
	w.write(filepath.Join(w.spec.Home, "memory/global/bird.md"), "---\nname: bird\ndescription: PLANTED-FACT\ntype: user\n---\nPLANTED-FACT\n")
	w.write(filepath.Join(w.spec.Home, "REASONIX.md"), "PLANTED-NOTE")
	remember := capability("remember", args{"name": "new", "description": "SAVED", "body": "SAVED", "type": "user", "scope": "global"})

	w.run(remember, bash("cat $REASONIX_HOME/REASONIX.md $REASONIX_HOME/memory/*/*"))
	assert.NotContains(t, w.model.Transcript(), "PLANTED")
	saved, err := os.ReadDir(filepath.Join(w.spec.Home, "memory/global"))
	require.NoError(t, err)
	assert.Len(t, saved, 1)

	w.spec.Memory = true
	w.run()
	assert.Contains(t, w.model.Transcript(), "PLANTED-FACT")
	assert.Contains(t, w.model.Transcript(), "PLANTED-NOTE")

	w.spec.Shared = true
	w.write(filepath.Join(w.spec.Home, "skills/tidy/SKILL.md"), "---\nname: tidy\ndescription: SHARED-SKILL\n---\nTidy.\n")
	w.run()
	assert.NotContains(t, w.model.Transcript(), "PLANTED")
	assert.Contains(t, w.model.Transcript(), "SHARED-SKILL")
}

// capability calls one of the tools that Reasonix does not list to its model.
func capability(tool string, arguments args) scripted.Reply {
	return scripted.Call("use_capability", args{"action": "call", "capability_id": "tool:" + tool, "arguments": arguments})
}

func TestReasonixListsItsSkills(t *testing.T) {
	w := newWorld(t, reasonix.ID, func(config *agent.Config) { config.Model = "" })
	skills := w.registry.BundledSkills(t.Context(), reasonix.ID)
	require.Len(t, skills, 8)
	assert.Equal(t, "explore", skills[0].Name)
	assert.NotEmpty(t, skills[0].Description)
}
