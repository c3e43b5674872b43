package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent/reasonix"
	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	defaultContextWindow = 128_000
	probeTimeout         = 30 * time.Second
	reprobeAfter         = 10 * time.Second
)

// Config is what the operator chose.
type Config struct {
	// The commands default to "hermes" and "reasonix", on PATH.
	HermesCommand, ReasonixCommand string
	// Programs are the other ACP programs, by agent id. See LoadPrograms.
	Programs map[string]Program
	// Paths are folders outside the system's that agents need in order to run. They are mounted read-only.
	Paths []string
	// Model is the name of the model behind /v1, or empty if the server has none.
	Model         string
	ContextWindow int
	Unsandboxed   bool
	Limits        sandbox.Limits
	// DataDir is the server's data folder.
	DataDir string
	// StartTimeout bounds the time until an agent has a session. The default is a minute.
	StartTimeout time.Duration
}

// Registry knows the agents and runs them.
type Registry struct {
	config Config
	gates  sync.Map // the token of a live Hermes run → its *gate

	probeMu  sync.Mutex
	probedAt time.Time
	probeErr error

	skillsMu       sync.Mutex
	skills         []reasonix.Skill
	skillsFailedAt time.Time
}

// NewRegistry starts nothing: an agent that is installed later becomes available by itself.
func NewRegistry(config Config) *Registry {
	config.ContextWindow = cmp.Or(config.ContextWindow, defaultContextWindow)
	return &Registry{config: config}
}

// Info describes an agent.
type Info struct {
	ID, Name            string
	HasTools, Available bool
	// Reason says why the agent is not available, and the remedy. It is safe to show.
	Reason string
}

// IDs lists the agents: the built-in ones, then the operator's by id.
func (r *Registry) IDs() []string {
	return append([]string{Hermes, Reasonix, Chat}, slices.Sorted(maps.Keys(r.config.Programs))...)
}

// Agents describes every agent.
func (r *Registry) Agents() []Info {
	names := map[string]string{Hermes: "Hermes", Reasonix: "Reasonix", Chat: "Chat"}
	var agents []Info
	for _, id := range r.IDs() {
		err := r.Check(id)
		agents = append(agents, Info{
			ID: id, Name: cmp.Or(names[id], r.config.Programs[id].Name, id),
			HasTools: id != Chat, Available: err == nil, Reason: causeOf(err),
		})
	}
	return agents
}

// Check returns nil if the agent can run here, and otherwise a fault that names the remedy.
func (r *Registry) Check(id string) error {
	if !slices.Contains(r.IDs(), id) {
		return fault.NotFound.New("There is no such agent. Choose one of: %s.", strings.Join(r.IDs(), ", "))
	}
	if id != Chat {
		if _, err := r.Executable(id); err != nil {
			return err
		}
	}
	if r.config.Model == "" && (id == Chat || id == Reasonix || r.config.Programs[id].UsesModel()) {
		return fault.Unavailable.New("The server has no model. Start it with --model-url and --model.")
	}
	if id == Chat {
		return nil
	}
	return r.CheckSandbox()
}

// CheckSandbox probes the sandbox. A success is kept, and a failure for a few seconds.
func (r *Registry) CheckSandbox() error {
	r.probeMu.Lock()
	defer r.probeMu.Unlock()
	if r.probedAt.IsZero() || r.probeErr != nil && time.Since(r.probedAt) > reprobeAfter {
		ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
		defer cancel()
		r.probeErr, r.probedAt = sandbox.Probe(ctx, r.sandboxConfig()), time.Now()
	}
	return r.probeErr
}

func (r *Registry) sandboxConfig() sandbox.Config {
	return sandbox.Config{Unsandboxed: r.config.Unsandboxed, DataDir: r.config.DataDir, Limits: r.config.Limits}
}

// Executable finds an agent's program.
func (r *Registry) Executable(id string) (string, error) {
	var command, remedy string
	switch id {
	case Hermes:
		command, remedy = cmp.Or(r.config.HermesCommand, "hermes"), "Install hermes-agent with its acp extra, or name it with --hermes-command."
	case Reasonix:
		command, remedy = cmp.Or(r.config.ReasonixCommand, "reasonix"), "Run npm install -g reasonix@1.38.11, or name it with --reasonix-command."
	default:
		command, remedy = r.config.Programs[id].Command, "Install it, or correct its command in the agents file."
	}
	path, err := exec.LookPath(command)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", fault.Unavailable.Wrap(err, "The program of the agent %s is not installed on the server. %s", id, remedy)
	}
	return reasonix.Native(path), nil
}

// Run holds one turn. When ctx ends it stops the agent and all that it started,
// and returns ctx's error. Any other error is a fault if its cause is safe to show.
func (r *Registry) Run(ctx context.Context, spec Spec, host Host) (Outcome, error) {
	spec.Memory = spec.Memory && !spec.Shared
	var outcome Outcome
	err := r.Check(spec.Agent)
	switch {
	case err != nil:
	case spec.Socket == "" || spec.Token == "":
		err = errors.New("a run needs a socket and a token")
	case spec.Agent == Chat:
		outcome, err = r.chat(ctx, spec, host)
	default:
		outcome, err = r.runProgram(ctx, spec, host)
	}
	if err != nil && ctx.Err() != nil {
		outcome.StopReason = "cancelled"
		return outcome, ctx.Err()
	}
	if err != nil {
		err = fmt.Errorf("agent %s: %w", spec.Agent, err)
	}
	return outcome, err
}

func causeOf(err error) string {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known.Message
	}
	if err != nil {
		return "The server could not run the agent. Its log has the details."
	}
	return ""
}
