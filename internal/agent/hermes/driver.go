package hermes

import (
	"context"
	"io/fs"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

func (Agent) Traits() agent.Traits {
	return agent.Traits{
		Command: "hermes", Remedy: "Install hermes-agent with its acp extra, or name it with --hermes-command.",
		HomeParent: "profiles", // Under any other, a file can redirect its home.
		Editable:   true, FirstIDIsKnown: true, SkillKind: "HERMES_PROFILE",
		Transcripts: func(fs.FS, []string) ([]string, bool) { // One database has all sessions, and the logs quote prompts.
			return []string{"state.db", "state.db-wal", "state.db-shm", "state.db-journal", "sessions", "logs"}, false
		},
	}
}

func (Agent) Run(ctx context.Context, s *agent.Stage) (agent.Outcome, error) {
	if err := prepare(s); err != nil {
		return agent.Outcome{}, err
	}
	h := &hosted{Stage: s, folders: map[string][]string{}}
	return s.Converse(ctx, agent.Dialect{Hook: h.hook, Watch: h.watch, Actions: h.actions})
}
