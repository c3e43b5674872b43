package agent

import (
	"fmt"
	"strings"

	"github.com/gatehouse-agents/gatehouse/models"
)

// ReportSeconds is how long an agent waits for the hook that reports a call. That hook gives up sooner.
const ReportSeconds = 10

// Reporter is a Hook whose agent also runs it after a tool call.
type Reporter interface {
	Hook
	// Outcome says how a call ended, from what was Sent afterwards.
	Outcome(Call) models.ToolCallOutcome
}

// FailedIf is the outcome of a call whose end is known.
func FailedIf(failed bool) models.ToolCallOutcome {
	if failed {
		return models.OutcomeFailed
	}
	return models.OutcomeSucceeded
}

// ReportCommand turns the hook's command, as Command wraps it, into the one for after a call.
// That one is silent and ends well whatever happens, since agents pass a hook's complaints on to the model.
func (t Terms) ReportCommand(command string) string {
	before, after, _ := strings.Cut(fmt.Sprintf(t.Command, "\x00"), "\x00")
	return strings.TrimSuffix(strings.TrimPrefix(command, before), after) + " --report >/dev/null 2>&1 || exit 0"
}
