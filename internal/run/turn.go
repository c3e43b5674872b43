package run

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
	"github.com/gatehouse-agents/gatehouse/internal/run/egress"
	"github.com/gatehouse-agents/gatehouse/internal/run/gateway"
	"github.com/gatehouse-agents/gatehouse/internal/run/tools"
	"github.com/gatehouse-agents/gatehouse/internal/safefs/roots"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver/broker"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// turn is a run in the hands of a worker.
type turn struct {
	*Service
	run    *models.Run
	events *recorder
	passes passes
	// builtins are the built-in skills that were on when the run started.
	builtins []string
}

// work holds the run from its claim to its receipt. The end of job interrupts it.
func (t *turn) work(job context.Context) error {
	lasting := context.WithoutCancel(job)
	runnable, refusal := t.prepare(job)
	if job.Err() != nil || postgres.IsOutage(job, refusal) {
		return refusal // It stays queued, and is offered again.
	}
	if refusal != nil {
		// A right that was lost a moment ago, as with a profile whose files are gone, is the better reason.
		refusal = cmp.Or(asWithdrawal(t.permitted(job)), asWithdrawal(refusal), refusal)
		return t.finish(lasting, endedBy(stopOf(job, t.run.ID, refusal)), models.RunQueued)
	}
	_ = t.purgeHomes(job, t.run.Home) // Runs back to back would leave the sweep no gap. It reports a failure.
	if claimed, err := t.claim(job, t.run); !claimed {
		return err
	}

	ctx, halt := context.WithCancelCause(lasting)
	defer halt(nil)
	defer context.AfterFunc(job, func() { halt(errWorkerStopped) })()
	defer time.AfterFunc(t.config.TimeLimit, func() { halt(errTimedOut) }).Stop()
	defer t.supervise(lasting, halt)()
	t.events = newRecorder(lasting, t.db, t.run.ID, halt)

	survey := roots.NewSurvey(ctx, t.run.WritableRoots())
	outcome, err := t.converse(ctx, runnable)
	last := t.events.close()
	how := ending{RunEnding: models.RunEnding{Status: models.RunCompleted}}
	if err := cmp.Or(context.Cause(ctx), err); err != nil {
		how = endedBy(stopOf(ctx, t.run.ID, err))
	}
	how.FilesChanged, how.FilesChangedComplete = survey.Changed(lasting)
	how.events, how.sessionID = last, outcome.SessionID
	if outcome.StopReason != "" {
		how.StopReason = &outcome.StopReason
	}
	if usage := outcome.Usage; usage != (agent.Usage{}) {
		how.InputTokens, how.OutputTokens = tokenCount(usage.InputTokens), tokenCount(usage.OutputTokens)
	}
	return t.finish(lasting, how, models.RunRunning)
}

// tokenCount bounds a number that the agent chose.
func tokenCount(reported int64) *int { return new(int(min(max(reported, 0), math.MaxInt32))) }

// prepare finds out whether the run may still start, and with which memory and skills.
func (t *turn) prepare(ctx context.Context) (*profile.Runnable, error) {
	if err := t.permitted(ctx); err != nil {
		return nil, err
	}
	runnable, err := t.needs.Profiles.Resolve(ctx, t.run.User(), t.run.AgentID, t.run.Profile.ProfileID)
	if err != nil {
		return nil, err
	}
	if t.run.MemoryPolicy.Enabled { // Its user may have turned it off while the run waited.
		if t.run.MemoryPolicy, err = t.memoryPolicy(ctx, t.run.User(), runnable); err != nil {
			return nil, err
		}
	}
	skills, err := t.needs.Skills.List(ctx, t.run.User(), &runnable.ID)
	for _, skill := range skills {
		if skill.Enabled {
			t.run.Skills = append(t.run.Skills, skill.Name)
		}
		if skill.Enabled && skill.Builtin() {
			t.builtins = append(t.builtins, skill.Name)
		}
	}
	return runnable, err
}

// converse returns once the agent, all that it started and all of its requests have ended.
func (t *turn) converse(ctx context.Context, runnable *profile.Runnable) (agent.Outcome, error) {
	spec, err := t.spec(ctx, runnable)
	if err != nil {
		return agent.Outcome{}, err
	}
	refused, err := t.earlierRefusals(ctx)
	if err != nil {
		return agent.Outcome{}, err
	}
	guard := &egress.Guard{Network: t.network, Permit: t.permitConnection}
	session := &tools.Session{
		Skills: t.builtins, Roots: t.run.Roots, Pages: t.run.Pages,
		Web: guard.Transport(tools.WebTool), Check: t.checkCall, Evaluate: t.evaluate,
		Apps: &broker.Agent{Broker: t.needs.Broker, Caller: t.run.Caller(), ConversationID: t.run.ConversationID, Skills: t.builtins, Prefixed: true},
	}
	if spec.Tools, err = session.Offered(ctx); err != nil {
		return agent.Outcome{}, err
	}
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	model := &gateway.Relay{Model: t.config.model(), Timeout: t.config.ModelTimeout, Notice: t.events.notice, GiveUp: giveUp}
	socket, err := gateway.Open(ctx, gateway.Routes{Model: model, Tools: session, Hook: http.HandlerFunc(t.needs.Agents.ServeHook), Proxy: guard})
	if err != nil {
		return agent.Outcome{}, err
	}
	defer socket.Close()
	spec.Socket, spec.Token = socket.Socket, socket.Token
	spec.Prompt, spec.PromptWithoutTools = refused+promptOf(t.run, spec.Tools), refused+promptOf(t.run, nil)
	outcome, err := t.needs.Agents.Run(ctx, spec, agent.Host{
		Event: t.events.observe, Permit: t.permit, Question: t.question, Refused: func(call agent.RefusedCall) { t.passOn(model, call) },
	})
	outcome.StopReason = model.StopReason(outcome.StopReason)
	return outcome, errors.Join(model.Failure(), err) // The first is shown.
}

func (t *turn) spec(ctx context.Context, runnable *profile.Runnable) (agent.Spec, error) {
	run, db := t.run, t.db.WithContext(ctx)
	spec := agent.Spec{
		Agent: run.AgentID, Home: runnable.Home.Dir(), StateDir: t.stateDir(run.ConversationID),
		Shared: runnable.AsShared, WithoutEnv: runnable.WithoutEnv, Memory: run.MemoryPolicy.Enabled,
	}
	for _, root := range run.Roots {
		spec.Roots = append(spec.Roots, agent.Root{Path: root.Path, Writable: root.Access == policy.Write})
	}
	// A root inside another must be mounted after it.
	slices.SortFunc(spec.Roots, func(a, b agent.Root) int { return strings.Compare(a.Path, b.Path) })
	if t.needs.Agents.Traits(run.AgentID).InProcess {
		preferences, err := t.needs.Profiles.Preferences(ctx, run.User(), run.UserID)
		if err != nil {
			return spec, err
		}
		spec.Instructions = preferences.ChatInstructions
	}
	history, err := t.history(ctx, run.ConversationID)
	spec.History = history
	// An agent's session holds the memories that it began with, so it goes on only under the same policy.
	return spec, errors.Join(err, db.Raw("SELECT session_id FROM conversations WHERE id = ? AND session_memory = ?", run.ConversationID, spec.Memory).Scan(&spec.SessionID).Error)
}

// finish ends the run if it still has this status. It outlasts a short loss of the database; after a long one, the sweep ends the run.
func (t *turn) finish(ctx context.Context, how ending, from models.RunStatus) error {
	ctx, cancel := context.WithTimeout(ctx, lease)
	defer cancel()
	for {
		err := t.locked(ctx, t.run.UserID, func(tx *gorm.DB) error { return t.end(tx, t.run.ID, from, how) })
		if !postgres.IsOutage(ctx, err) || ctx.Err() != nil {
			return err
		}
		time.Sleep(pollInterval)
	}
}
