package e2e

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/agenttest"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// hostingHermes is hosting with the real Hermes too. It takes seconds to start, so each run shows several things.
func hostingHermes(t *testing.T, args ...string) (*Server, *scripted.Model) {
	return hosting(t, append(args, "--hermes-command", agenttest.Hermes(t))...)
}

func TestHermesIsAskedAboutRefusedAndReceipted(t *testing.T) {
	t.Parallel()
	server, model := hostingHermes(t)
	owner := server.User("owner")
	workspace := owner.Workspace()
	server.Admin().AddRules(Rule("DENIED", "COMMAND_LINE", "touch"))
	outside := func(path string) scripted.Reply {
		return scripted.Call("mcp__gatehouse__notes_read", Vars{"path": path})
	}
	model.Play(scripted.Steps(
		scripted.Call("terminal", Vars{"command": "touch " + workspace + "/denied"}),
		writeFile(workspace+"/refused.md", "REFUSED-TEXT"), writeFile(workspace+"/AGENTS.md", "NOTE-TEXT"),
		outside("/a"), outside("/b"), outside("/c"), // Hermes must not take these for a server that is down.
		scripted.Call("mcp__gatehouse__notes_search", Vars{"query": "note"}), scripted.Call("mcp__gatehouse__page_read", Vars{"ref": "page-1"}),
		scripted.Say("All done."),
	))
	run := owner.StartRun("hermes", "/reset", Vars{"contextRefs": []Vars{{"kind": "PAGE", "ref": "page-1", "content": "PAGE-TEXT"}}})
	ask := run.Await("ASK").Get("request")
	assert.Contains(t, ask.Get("diff").Str, "+REFUSED-TEXT")
	assert.Empty(t, filesIn(t, workspace))
	owner.Deny(ask.Get("id").Str)
	receipt := run.Complete()

	assert.Equal(t, []string{
		"DENIED ENFORCED_RULE", "ASK_USER USER", "DENIED USER", "ASK_USER USER", "ALLOWED USER",
		"DENIED ALLOWED_ROOTS", "DENIED ALLOWED_ROOTS", "DENIED ALLOWED_ROOTS", "ALLOWED CALLBACK", "ALLOWED CALLBACK",
	}, Decisions(receipt))
	results := toolResults(model)
	require.Len(t, results, 8)
	for i, want := range []string{"rule", "denied", "AGENTS.md", "denied", "denied", "denied", "AGENTS.md:1: NOTE-TEXT", "PAGE-TEXT"} {
		assert.Contains(t, results[i], want)
	}
	assert.Equal(t, map[string]string{"AGENTS.md": "NOTE-TEXT"}, filesIn(t, workspace))
	assert.Equal(t, []string{workspace + "/AGENTS.md"}, Strings(receipt.Get("filesChanged")))
	assert.EqualValues(t, len(model.Requests())*scripted.InputTokens, receipt.Get("inputTokens").Int())
	assert.True(t, receipt.Get("sandboxed").Bool())
	assert.Contains(t, run.Get("output").Get("output").Str, "All done.")
	assert.Equal(t, "Bearer "+ModelKey, model.Requests()[0].Authorization)
}

func TestAHermesConversationFollowsItsSkillsAndSoul(t *testing.T) {
	t.Parallel()
	server, model := hostingHermes(t)
	owner := server.User("owner")
	profile := Vars{"id": "owner_default", "name": "heron"}
	setSoul := func(soul string) { owner.Do(configOp, Vars{"input": Vars{"profileId": "owner_default", "soul": soul}}) }
	owner.Do(saveSkillOp, With(profile, Vars{"content": "---\nname: heron\ndescription: SKILL-SUMMARY\n---\nSKILL-BODY\n"}))
	setSoul("OLD-SOUL")
	view := scripted.Call("skill_view", Vars{"name": "heron"})

	model.Play(scripted.Steps(view, scripted.Say("FIRST-REPLY")))
	first := owner.StartRun("hermes", "Begin.")
	assert.Contains(t, Strings(first.Complete().Get("skills")), "heron")
	for _, text := range []string{"SKILL-SUMMARY", "SKILL-BODY", "OLD-SOUL", "mcp__gatehouse__notes_read"} {
		assert.Contains(t, model.Transcript(), text)
	}
	goOn := Vars{"conversationId": first.ConversationID}

	owner.Do(switchSkillOp, With(profile, Vars{"on": false}))
	switchBuiltin(owner, "notes-read", false)
	model.Play(scripted.Steps(view, scripted.Call("skills_list", nil),
		scripted.Call("skill_view", Vars{"name": "heron/"}), scripted.Call("skill_view", Vars{"name": "heron/SKILL"}),
		scripted.Call("skill_view", Vars{"name": "writer", "file_path": "../heron/SKILL.md"})))
	assert.NotContains(t, Strings(owner.StartRun("hermes", "Go on.", goOn).Complete().Get("skills")), "heron")
	assert.Contains(t, toolResults(model)[1], "writer")
	assert.Contains(t, model.Transcript(), "FIRST-REPLY")
	assert.NotRegexp(t, `SKILL-(SUMMARY|BODY)|mcp__gatehouse__notes_read`, model.Transcript())

	setSoul("NEW-SOUL")
	model.Play(scripted.Steps())
	owner.StartRun("hermes", "Go on.", goOn).Complete()
	assert.Contains(t, model.Transcript(), "NEW-SOUL")
	assert.NotContains(t, model.Transcript(), "OLD-SOUL")

	home := profileHome(t, server, "owner_default")
	require.NotEmpty(t, filesWith(t, home, "FIRST-REPLY"))
	deleteConversationOf(owner, first)
	assert.Empty(t, filesWith(t, server.DataDir+"/homes", "FIRST-REPLY"))
}

func TestHermesRemembersForAProfilesOwnerAlone(t *testing.T) {
	t.Parallel()
	server, model := hostingHermes(t)
	owner, stranger := server.User("owner"), server.User("stranger")
	lite := Vars{"profileId": "shared_lite"}
	remember := func(fact string) scripted.Reply {
		return scripted.Call("memory", Vars{"action": "add", "target": "memory", "content": fact})
	}
	// recall returns the facts that reach the model in a new conversation.
	recall := func(as *Client, more ...Vars) []string {
		model.Play(scripted.Steps(
			scripted.Call("session_search", Vars{"query": "Remember"}), scripted.Call("session_search", Vars{"profile": "mnote-u-owner-default"}),
			scripted.Call("terminal", Vars{"command": "printenv"})))
		as.StartRun("hermes", "Recall.", more...).Complete()
		facts := regexp.MustCompile(`[A-Z]+-(FACT|CHAT)`).FindAllString(model.Transcript(), -1)
		slices.Sort(facts)
		return slices.Compact(facts)
	}

	plant(t, firstHome(t, server, owner, "hermes")+"/.env", "OWN_NAME=ENV-FACT\n")
	model.Play(scripted.Steps(remember("OWN-FACT")))
	owner.StartRun("hermes", "Remember OWN-CHAT.").Complete()
	model.Play(scripted.Steps(remember("SHARED-FACT")))
	assert.JSONEq(t, `{"enabled": false, "source": "shared_profile"}`, owner.StartRun("hermes", "Remember SHARED-CHAT.", lite).Complete().Get("memoryPolicy").Raw)
	assert.Contains(t, toolResults(model)[0], "no long-term memory")
	assert.Empty(t, filesWith(t, server.DataDir+"/homes", "SHARED-"))

	assert.Empty(t, recall(stranger))
	assert.Empty(t, recall(stranger, lite))
	assert.Empty(t, recall(server.Admin(), Vars{"profileId": "owner_default"}))
	assert.Equal(t, []string{"ENV-FACT", "OWN-CHAT", "OWN-FACT"}, recall(owner))
}

func TestDoctorSaysWhyAHermesCannotBeGated(t *testing.T) {
	t.Parallel()
	// Python runs sitecustomize first, which makes this Hermes look older.
	shim := plant(t, t.TempDir()+"/hermes", `#!/bin/sh
echo 'import hermes_cli; hermes_cli.__version__ = "0.18.2"' > /tmp/sitecustomize.py
PYTHONPATH=/tmp exec "`+agenttest.Hermes(t)+`" "$@"
`)
	require.NoError(t, os.Chmod(shim, 0o700))
	report := Finish(t, New(t).Command("doctor", "--hermes-command", shim))
	assert.Equal(t, 1, report.Status)
	assert.Regexp(t, `(?m)^FAILED +hermes .*0\.18\.2 cannot be gated.*hermes-agent\[acp,mcp\]`, report.Stdout)
}
