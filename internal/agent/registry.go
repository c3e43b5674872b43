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
	// Commands replace the drivers' own, by agent id.
	Commands map[string]*string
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

// Command returns the program that the operator named for an agent, or "".
func (c Config) Command(id string) string { return *cmp.Or(c.Commands[id], new("")) }

// CopyHome makes a private copy of a profile's folder inside stateDir, and returns the copy.
type CopyHome func(ctx context.Context, home, stateDir string, withEnv bool) (string, error)

// Registry knows the agents and runs them.
type Registry struct {
	config   Config
	drivers  []Driver
	copyHome CopyHome
	gates    sync.Map // the token of a live run that has a hook → its *gate

	probeMu  sync.Mutex
	probedAt time.Time
	probeErr error

	skillsMu sync.Mutex
	skills   map[string]bundle
}

// NewRegistry starts nothing: an agent that is installed later becomes available by itself.
func NewRegistry(config Config, drivers []Driver, copyHome CopyHome) *Registry {
	config.ContextWindow = cmp.Or(config.ContextWindow, defaultContextWindow)
	for _, id := range slices.Sorted(maps.Keys(config.Programs)) {
		drivers = append(slices.Clip(drivers), programDriver{id, config.Programs[id]})
	}
	return &Registry{config: config, drivers: drivers, copyHome: copyHome, skills: map[string]bundle{}}
}

// Info describes an agent.
type Info struct {
	ID, Name  string
	Available bool
	// Reason says why the agent is not available, and the remedy. It is safe to show.
	Reason string
}

// IDs lists the agents: the built-in ones, then the operator's by id.
func (r *Registry) IDs() (ids []string) {
	for _, driver := range r.drivers {
		ids = append(ids, driver.ID())
	}
	return ids
}

// Traits returns an agent's, or none if there is no such agent.
func (r *Registry) Traits(id string) (none Traits) {
	if driver := Find(r.drivers, id); driver != nil {
		return driver.Traits()
	}
	return none
}

// Agents describes every agent.
func (r *Registry) Agents() (agents []Info) {
	for _, driver := range r.drivers {
		info := Info{ID: driver.ID(), Name: driver.Name(), Available: true}
		if err := r.Check(driver.ID()); err != nil {
			info.Available, info.Reason = false, Explain(err)
		}
		agents = append(agents, info)
	}
	return agents
}

// Explain says why an agent could not run, in words that are safe to show.
func Explain(err error) string {
	return fault.MessageOr(err, "The server could not run the agent. Its log has the details.")
}

// Check returns nil if the agent can run here, and otherwise a fault that names the remedy.
func (r *Registry) Check(id string) error {
	if Find(r.drivers, id) == nil {
		return fault.NotFound.New("There is no such agent. Choose one of: %s.", strings.Join(r.IDs(), ", "))
	}
	traits := r.Traits(id)
	if _, err := r.Executable(id); err != nil && !traits.InProcess {
		return err
	}
	if r.config.Model == "" && traits.NeedsModel {
		return fault.Unavailable.New("The server has no model. Start it with --model-url and --model.")
	}
	if traits.InProcess {
		return nil
	}
	return r.CheckSandbox()
}

// CheckSandbox probes the sandbox. A success is kept, and a failure for a few seconds.
func (r *Registry) CheckSandbox() error {
	r.probeMu.Lock()
	defer r.probeMu.Unlock()
	if failedLongAgo := r.probeErr != nil && time.Since(r.probedAt) > reprobeAfter; failedLongAgo || r.probedAt.IsZero() {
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
	traits := r.Traits(id)
	path, err := exec.LookPath(cmp.Or(r.config.Command(id), traits.Command))
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", fault.Unavailable.Wrap(err, "The program of the agent %s is not installed on the server. %s", id, traits.Remedy)
	}
	if traits.Native != nil {
		path = traits.Native(path)
	}
	return path, nil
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
	default:
		outcome, err = onStage(ctx, r, spec, host, Find(r.drivers, spec.Agent).Run)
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
