package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

func deleteConversationOf(owner *Client, run *Run) {
	owner.Do(`mutation($id: ID!) {conversationDelete(id: $id) {id}}`, Vars{"id": run.ConversationID})
}

func firstHome(t *testing.T, server *Server, owner *Client, agentID string) string {
	return profileHome(t, server, owner.Do(`query($agent: ID) {agentProfiles(agentId: $agent) {profileId}}`, Vars{"agent": agentID}).Get("0.profileId").Str)
}

// filesWith names the files whose path or content has the text.
func filesWith(t *testing.T, dir, text string) (names []string) {
	for name, content := range filesIn(t, dir) {
		if strings.Contains(name+content, text) {
			names = append(names, name)
		}
	}
	return names
}

func TestADeletedConversationLeavesTheReasonixHome(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	owner := server.User("owner")
	home := firstHome(t, server, owner, "reasonix")
	memory := plant(t, home+"/memory/global/bird.md", "A fact.")
	say := func(prompt string, more ...Vars) (run *Run, session string) {
		model.Play(scripted.Steps(scripted.Say("Noted.")))
		run = owner.StartRun("reasonix", prompt, more...)
		run.Complete()
		require.NoError(t, server.Postgres().QueryRow(t.Context(), "SELECT session_id FROM conversations WHERE id = $1", run.ConversationID).Scan(&session))
		return run, session
	}
	kept, keptSession := say("KEPT-TEXT")
	goOn := Vars{"conversationId": kept.ConversationID}

	// Reasonix keeps a long message apart from its session.
	for _, prompt := range []string{"GONE-TEXT", strings.Repeat("GONE-TEXT ", 20_000)} {
		gone, session := say(prompt)
		require.NotEmpty(t, filesWith(t, home, "GONE-TEXT"))
		deleteConversationOf(owner, gone)
		assert.Empty(t, filesWith(t, home, "GONE-TEXT"))
		assert.Empty(t, filesWith(t, home, session), "its log is compressed, so no text shows it")
		assert.FileExists(t, memory)

		_, session = say("Go on.", goOn)
		assert.Contains(t, model.Transcript(), "KEPT-TEXT")
		assert.Equal(t, prompt == "GONE-TEXT", session == keptSession, "the other session is spared where it can be")
	}
}

func TestAHermesHomeIsPurgedOnceNoRunUsesIt(t *testing.T) {
	t.Parallel()
	server, model := hostingHermes(t)
	model.Play(holding(nil))
	owner := server.User("owner")
	waiting := func() *Run {
		run := owner.StartRun("hermes", "wait")
		run.Await("STARTED")
		return run
	}
	home := firstHome(t, server, owner, "hermes")
	gone := waiting()
	gone.Cancel()
	gone.Receipt()
	for _, name := range []string{"state.db", "state.db-wal", "sessions/a.json", "logs/agent.log", "cache/delegation/a.txt"} {
		plant(t, home+"/"+name, "GONE-TEXT")
	}
	memory := plant(t, home+"/memories/MEMORY.md", "A fact.")

	busy := waiting()
	deleteConversationOf(owner, gone)
	assert.FileExists(t, home+"/state.db", "the running agent has it open")
	busy.Cancel()
	require.Eventually(t, func() bool {
		var marked int
		return server.Postgres().QueryRow(t.Context(), "SELECT count(*) FROM homes_to_purge").Scan(&marked) == nil && marked == 0
	}, Patience, 10*Tick)
	assert.Empty(t, filesWith(t, home, "GONE-TEXT"))
	assert.FileExists(t, memory)
	assert.FileExists(t, home+"/SOUL.md")
}
