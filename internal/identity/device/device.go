// Package device gives a machine its callers without a user's token ever reaching it. As in RFC 8628,
// the machine starts a request and polls, while a person confirms its code in the console.
package device

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/netip"
	"path"
	"slices"
	"time"

	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/identity"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Lifetime is how long a person has to confirm a code.
const Lifetime = 10 * time.Minute

const (
	intervalSeconds = 2
	maxAgents       = 20
	maxFolders      = 50
	maxFolderBytes  = 4096
	// Anyone can start a request, so those that nobody has answered are bounded. An office may share one address.
	maxWaitingPerNetwork = 100
	maxWaiting           = 5000
)

// Service keeps its requests in the database, so each step may reach another replica.
type Service struct {
	DB        *postgres.DB
	Snapshots *snapshot.Store
	Identity  *identity.Service
	Approvals *approval.Service
}

// Wish is what a machine asks for.
type Wish struct {
	Machine string
	Agents  []Agent
	Trust   []string
	// Name and Project are those of the callers. Either may be empty.
	Name, Project string
}

// Agent is one agent of a Wish.
type Agent struct {
	ID, Name       string
	TimeoutSeconds int
	// Token is that of the caller that it has already, if any.
	Token string
}

// Started has the only copy of the code that the machine polls with.
type Started struct {
	Request    *models.ConnectRequest
	DeviceCode string
}

// Start needs no principal: a request is worth nothing until a person confirms it.
func (s *Service) Start(ctx context.Context, from netip.Addr, wish Wish) (_ *Started, err error) {
	defer fault.While("start to connect a machine", &err)
	if err := wish.check(); err != nil {
		return nil, err
	}
	deviceCode := rand.Text() + rand.Text()
	request := &models.ConnectRequest{
		DeviceCodeHash: hashOf(deviceCode), Status: models.ConnectPending, Machine: wish.Machine, Address: from.String(), Network: networkOf(from),
		Trust: slices.Compact(slices.Sorted(slices.Values(wish.Trust))), Project: wish.Project,
		IntervalSeconds: intervalSeconds, ExpiresAt: time.Now().Add(Lifetime),
	}
	if err := s.makeRoom(ctx, request.Network); err != nil {
		return nil, err
	}
	for _, agent := range wish.Agents {
		described, err := s.describe(ctx, wish, agent)
		if err != nil {
			return nil, err
		}
		request.Agents = append(request.Agents, described)
	}
	for { // Until the code is nobody else's.
		request.Code = newCode()
		if stored := s.DB.WithContext(ctx).Clauses(clause.OnConflict{DoNothing: true}).Create(request); stored.Error != nil || stored.RowsAffected > 0 {
			return &Started{Request: request, DeviceCode: deviceCode}, stored.Error
		}
	}
}

func (w Wish) check() error {
	if len(w.Agents) == 0 || len(w.Agents) > maxAgents || len(w.Trust) > maxFolders {
		return fault.InvalidInput.New("name from 1 to %d agents, and at most %d folders to trust", maxAgents, maxFolders)
	}
	err := cmp.Or(input.Name("the machine's name", w.Machine), input.Text("the project", w.Project, input.MaxName))
	for i, agent := range w.Agents {
		err = cmp.Or(err, input.Name("an agent's id", agent.ID), input.Name("an agent's name", agent.Name), approval.CheckTimeout(&agent.TimeoutSeconds))
		if slices.ContainsFunc(w.Agents[:i], func(earlier Agent) bool { return earlier.ID == agent.ID }) {
			err = cmp.Or(err, fault.InvalidInput.New("the agent %q is named twice", agent.ID))
		}
	}
	for _, folder := range w.Trust {
		err = cmp.Or(err, input.Text("a folder to trust", folder, maxFolderBytes))
		// The person must be able to read off which folder it is.
		if !path.IsAbs(folder) || path.Clean(folder) != folder || folder == "/" {
			err = cmp.Or(err, fault.InvalidInput.New("%.200q is not the plain, absolute path of a project's folder", folder))
		}
	}
	return err
}

// networkOf counts an IPv6 /64 as one, since a single machine may hold all of it.
func networkOf(address netip.Addr) string {
	network, _ := address.Prefix(min(address.BitLen(), 64)) // The length fits the address.
	return network.String()
}

// makeRoom keeps an expired request for a while, so that its code is called expired and not wrong.
// Starts that race may pass a limit by a few.
func (s *Service) makeRoom(ctx context.Context, network string) error {
	var here, anywhere int
	now := time.Now()
	err := s.DB.Pool.QueryRow(ctx, `
		WITH removed AS (DELETE FROM connect_requests WHERE code IN (SELECT code FROM connect_requests WHERE expires_at < $3 FOR UPDATE SKIP LOCKED))
		SELECT count(*) FILTER (WHERE network = $1), count(*) FROM connect_requests WHERE status = 'PENDING' AND expires_at > $2`,
		network, now, now.Add(-Lifetime)).Scan(&here, &anywhere)
	if err == nil && (here >= maxWaitingPerNetwork || anywhere >= maxWaiting) {
		return fault.Busy("too many machines are waiting to be confirmed; try again in ten minutes")
	}
	return err
}

// describe lets an agent keep the caller whose token it shows.
func (s *Service) describe(ctx context.Context, wish Wish, agent Agent) (models.ConnectAgent, error) {
	described := models.ConnectAgent{
		ID: agent.ID, Name: agent.Name, CallerName: cmp.Or(wish.Name, agent.Name+" on "+wish.Machine), TimeoutSeconds: agent.TimeoutSeconds,
	}
	if agent.Token == "" {
		return described, input.Name("the caller's name", described.CallerName)
	}
	p, err := s.Identity.Authenticate(ctx, agent.Token)
	if err != nil {
		return described, err
	}
	if !p.IsCaller() {
		return described, fault.InvalidInput.New("an agent's token must be a caller's")
	}
	caller, err := postgres.ByID[models.Caller](s.DB.WithContext(ctx), "caller", p.CallerID)
	if err != nil {
		return described, err
	}
	described.CallerID, described.CallerName = caller.ID, caller.Name
	if cmp.Or(wish.Name, caller.Name) != caller.Name {
		return described, connectedOtherwise(described, "with another name")
	}
	return described, nil
}

func connectedOtherwise(agent models.ConnectAgent, how string) error {
	return fault.Conflict.New("%s is connected %s; run `gatehouse connect %s --remove` first", agent.Name, how, agent.ID)
}
