// Package run hosts agents: it queues a user's prompt, has a worker hold the
// turn with every action checked, streams its events, and writes one receipt
// however it ends. Only its user can read a run; admins see its audit entries.
//
// Locks are taken in one order: the user's run clock, a run, the request clock.
package run

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/internal/identity"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/jobs"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
	"github.com/gatehouse-agents/gatehouse/internal/profile/directory"
	"github.com/gatehouse-agents/gatehouse/internal/profile/skill"
	"github.com/gatehouse-agents/gatehouse/internal/run/egress"
	"github.com/gatehouse-agents/gatehouse/internal/run/gateway"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver/broker"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Config is what an operator chooses. The zero value is for a process that takes no runs.
type Config struct {
	Agents agent.Config
	// ModelURL and ModelKey lead to the model that Agents names.
	ModelURL, ModelKey string
	// ModelTimeout is how long the model may be silent. Zero is gateway.DefaultTimeout.
	ModelTimeout time.Duration
	// Workers is how many runs this process holds at once, and PerUser how many one user can have going.
	Workers, PerUser int
	TimeLimit        time.Duration
}

func (c Config) model() gateway.Model {
	return gateway.Model{URL: c.ModelURL, Name: c.Agents.Model, Key: c.ModelKey}
}

// Check says what is wrong with the settings of a process that takes runs.
func (c Config) Check() error {
	switch {
	case c.Workers < 0 || c.Workers > 1000:
		return errors.New("--max-runs must be from 0 to 1000")
	case c.PerUser < 1:
		return errors.New("--max-runs-per-user must be at least 1")
	case c.TimeLimit < time.Second || c.TimeLimit > 24*time.Hour:
		return errors.New("--run-timeout must be from 1s to 24h")
	case c.ModelTimeout != 0 && (c.ModelTimeout < time.Second || c.ModelTimeout > 24*time.Hour):
		return errors.New("--model-timeout must be from 1s to 24h")
	}
	return c.model().Check()
}

// Needs are the services that runs are built on.
type Needs struct {
	Gate        *gate.Gate
	Jobs        *jobs.Client
	Identity    *identity.Service
	Profiles    *profile.Service
	Skills      *skill.Service
	Directories *directory.Service
	Agents      *agent.Registry
	Broker      *broker.Broker
}

// Service starts, works and shows runs.
type Service struct {
	// OnReceipt, if set before the first run, is called in the transaction that writes a receipt.
	OnReceipt func(tx *gorm.DB, receipt *models.RunReceipt) error

	needs   Needs
	db      *postgres.DB
	config  Config
	network egress.Network
	hub     *hub
}

// New returns a Service, and registers its worker. Subscriptions and recovery need Run.
func New(needs Needs, listener *postgres.Listener, config Config) *Service {
	s := &Service{needs: needs, db: needs.Gate.DB, config: config, network: egress.System(), hub: newHub(needs.Gate.DB)}
	listener.Handle(channel, s.hub.ring)
	jobs.Register(needs.Jobs, queue, config.Workers, &worker{service: s})
	return s
}

// Run ends the runs of lost workers and backs up notifications, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() { postgres.Every(ctx, sweepInterval, "look for abandoned runs", s.sweep) })
	loops.Go(func() {
		postgres.Every(ctx, sweepInterval, "purge homes", func(ctx context.Context) error { return s.purgeHomes(ctx, "") })
	})
	postgres.Every(ctx, pollInterval, "look for news of runs", s.hub.poll)
	loops.Wait()
}

func (s *Service) stateDir(conversationID string) string {
	return filepath.Join(s.config.Agents.DataDir, "conversations", conversationID)
}

// Agent is a runtime that the server knows.
type Agent struct {
	agent.Info
	UnavailableReason *string
	ScriptedModel     bool
	// HasTools holds for all, since all get the built-in tools.
	HasTools bool
}

// Agents lists them. A process that works no runs cannot tell what its workers have, and assumes all.
func (s *Service) Agents(p auth.Principal) ([]*Agent, error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	var agents []*Agent
	for _, info := range s.needs.Agents.Agents() {
		listed := &Agent{Info: info, ScriptedModel: s.config.Agents.Model == scripted.Name, HasTools: true}
		if listed.Available = info.Available || s.config.Workers == 0; !listed.Available {
			listed.UnavailableReason = &info.Reason
		}
		agents = append(agents, listed)
	}
	return agents, nil
}
