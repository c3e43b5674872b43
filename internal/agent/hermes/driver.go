package hermes

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

const installRemedy = "Install it in a virtual environment (pip install 'hermes-agent[acp,mcp]>=0.19')"

func (Agent) Traits() agent.Traits {
	return agent.Traits{
		Command: "hermes", Remedy: installRemedy + ", or name it with --hermes-command.",
		HomeParent: "profiles", // Under any other, a file can redirect its home.
		Editable:   true, FirstIDIsKnown: true, SkillKind: "HERMES_PROFILE",
		Transcripts: func(home fs.FS, _ []string) ([]string, bool) { // One database has all sessions, and the logs quote prompts.
			database, _ := fs.Glob(home, "state.db*") // with its journals, and the copies that a repair leaves
			return slices.Concat(database, []string{"state.db", "sessions", "logs"}, savedInHome), false
		},
	}
}

func (Agent) Run(ctx context.Context, s *agent.Stage) (agent.Outcome, error) {
	if err := prepare(s); err != nil {
		return agent.Outcome{}, err
	}
	key, err := sessionKeyOf(s)
	if err != nil {
		return agent.Outcome{}, err
	}
	s.Spec.SessionID = key.open(s.Spec.SessionID)

	h := &hosted{Stage: s, saved: keepOutput(s)}
	ctx, h.stop = context.WithCancelCause(ctx)
	defer h.stop(nil)
	outcome, err := s.Converse(ctx, agent.Dialect{Hook: h.hook, Ready: h.ready, Watch: h.watch, Actions: h.actions, TakesHTTPTools: true})
	outcome.SessionID = key.seal(outcome.SessionID)
	return outcome, err
}

// runHome is the home that the run uses, which may be a private copy.
func runHome(s *agent.Stage) Home {
	return Home{Store: filepath.Dir(s.HomeDir), Path: filepath.Base(s.HomeDir)}
}
