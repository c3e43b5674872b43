// Package app builds the services from an operator's configuration, and runs their background work.
package app

import (
	"cmp"
	"context"
	"log/slog"
	"math"
	"strings"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported/hosted"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/gate/audit"
	"github.com/gatehouse-agents/gatehouse/internal/gate/limit"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/identity"
	"github.com/gatehouse-agents/gatehouse/internal/identity/coverage"
	"github.com/gatehouse-agents/gatehouse/internal/identity/device"
	"github.com/gatehouse-agents/gatehouse/internal/identity/oidc"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/jobs"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
	"github.com/gatehouse-agents/gatehouse/internal/profile/directory"
	"github.com/gatehouse-agents/gatehouse/internal/profile/skill"
	"github.com/gatehouse-agents/gatehouse/internal/project"
	"github.com/gatehouse-agents/gatehouse/internal/rules"
	"github.com/gatehouse-agents/gatehouse/internal/rules/toolperm"
	"github.com/gatehouse-agents/gatehouse/internal/run"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver/assertion"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver/broker"
	"github.com/gatehouse-agents/gatehouse/internal/webhook"
	"github.com/gatehouse-agents/gatehouse/internal/webhook/slack"
)

// App is every service, ready for a transport or a command.
type App struct {
	Config Config
	DB     *postgres.DB
	JWT    *auth.JWT
	// Issuer is nil without company sign-in.
	Issuer    *oidc.Issuer
	Snapshots *snapshot.Store
	Jobs      *jobs.Client

	Identity  *identity.Service
	Devices   *device.Service
	Coverage  *coverage.Service
	Gate      *gate.Gate
	Approvals *approval.Service
	Audit     *audit.Log
	Chain     *audit.Chain
	Rules     *rules.Service
	Webhooks  *webhook.Service
	Slack     *slack.Service

	Projects        *project.Service
	ToolPermissions *toolperm.Service

	Profiles    *profile.Service
	Skills      *skill.Service
	Directories *directory.Service
	Runs        *run.Service
	ToolServers *toolserver.Service
	Broker      *broker.Broker

	// Subscriptions has a slot for each that is open.
	Subscriptions *limit.Slots

	probing singleflight.Group
	private *postgres.Private
	loops   []func(context.Context)
	stop    context.CancelFunc
	running sync.WaitGroup
}

func open(ctx context.Context, config Config, how opening) (*App, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	a := &App{Config: config, stop: func() {}}
	err := a.connect(ctx, how)
	if err == nil {
		err = a.build(ctx)
	}
	if err != nil {
		a.Close()
		return nil, err
	}
	// Background work outlives ctx, since requests that are draining still need it.
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	a.stop = stop
	for _, loop := range a.loops {
		a.running.Go(func() { loop(background) })
	}
	return a, nil
}

func (a *App) build(ctx context.Context) (err error) {
	listener := postgres.NewListener(a.DB)
	if a.Jobs, err = jobs.New(a.DB); err != nil {
		return err
	}
	a.Snapshots = snapshot.NewStore(a.DB)
	a.Identity = identity.New(a.DB, listener, a.Snapshots, a.JWT)
	if a.Approvals, err = approval.New(ctx, a.DB, listener, a.Snapshots); err != nil {
		return err
	}
	writer, hits := audit.NewWriter(a.DB), rules.NewHits(a.DB)
	a.Audit, a.Chain = audit.NewLog(a.DB), audit.NewChain(a.DB)
	a.loops = append(a.loops, a.Chain.Run)
	if a.Config.RetentionDays > 0 {
		a.loops = append(a.loops, a.retain)
	}
	a.Subscriptions = limit.NewSlots(cmp.Or(a.Config.MaxSubscriptions, math.MaxInt), "a user can have %d subscriptions open; close some")
	a.Rules = rules.New(a.DB, a.Snapshots, hits)
	a.Projects = project.New(a.DB)
	a.ToolPermissions = toolperm.New(a.DB, a.Snapshots, a.Projects)
	a.Devices = &device.Service{DB: a.DB, Snapshots: a.Snapshots, Identity: a.Identity, Approvals: a.Approvals}
	sightings := coverage.NewSightings(a.DB)
	a.Coverage, a.loops = &coverage.Service{DB: a.DB, Sightings: sightings}, append(a.loops, sightings.Run)
	a.Gate = &gate.Gate{
		DB: a.DB, Snapshots: a.Snapshots, Audit: writer, Approvals: a.Approvals, Hits: hits, Sightings: sightings,
		AskTimeout: a.Config.AskTimeout, MaxPending: a.Config.MaxPending, Limits: &limit.Checks{PerSecond: a.Config.CallerRate},
	}
	if a.Config.Runs.Agents, err = a.Config.Agents(); err != nil {
		return err
	}
	agents := hosted.NewRegistry(a.Config.Runs.Agents)
	a.Profiles = profile.New(a.DB, agents, a.Config.DataDir, a.Config.TemplateDir)
	a.Skills = skill.New(a.DB, a.Snapshots, a.Profiles, agents)
	if a.Directories, err = directory.New(a.DB, a.Snapshots, a.Config.DataDir, a.Config.TemplateDir); err != nil {
		return err
	}
	a.Webhooks = webhook.New(a.DB, listener, a.Jobs, strings.TrimRight(a.Config.PublicURL, "/"))
	a.Slack = slack.New(a.DB, listener, a.Approvals, a.Config.Slack, strings.TrimRight(a.Config.PublicURL, "/"))
	a.ToolServers = toolserver.New(a.DB, a.Snapshots)
	a.Broker = &broker.Broker{Servers: a.ToolServers, Snapshots: a.Snapshots, Assertions: assertion.NewSigner(a.DB)}
	a.loops = append(a.loops, a.ToolServers.Run)
	a.Runs = run.New(run.Needs{
		Gate: a.Gate, Jobs: a.Jobs, Identity: a.Identity, Profiles: a.Profiles, Skills: a.Skills, Directories: a.Directories, Agents: agents, Broker: a.Broker,
	}, listener, a.Config.Runs)
	a.Runs.OnReceipt = a.Webhooks.ReceiptIssued
	a.loops = append(a.loops, a.Runs.Run, a.Webhooks.Run, a.Slack.Run, listener.Run, writer.Run, hits.Run, a.Identity.Run, a.Approvals.Run)
	return nil
}

// Close ends the background work, then the database.
func (a *App) Close() {
	a.stop()
	a.running.Wait()
	if a.DB != nil {
		a.DB.Close()
	}
	if a.private != nil {
		if err := a.private.Stop(); err != nil {
			slog.Warn("could not stop the private Postgres", "error", err)
		}
	}
}
