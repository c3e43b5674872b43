// Package broker stands between agents and tool servers: it says which tools an agent is offered,
// and sends on the calls that a check allows. It knows nothing of how the agent reached it.
package broker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"reflect"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/internal/gate/limit"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver/assertion"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// How old a reading of a server's tools may be.
const (
	Fresh  time.Duration = 0
	AnyAge time.Duration = math.MaxInt64
)

// Broker is shared by all agents.
type Broker struct {
	Servers    *toolserver.Service
	Snapshots  *snapshot.Store
	Assertions *assertion.Signer

	// turns keeps one caller's validations from taking all the cores.
	turns limit.Checks
}

// Agent is one caller's way to some tool servers.
type Agent struct {
	*Broker
	Caller         auth.Principal
	ConversationID string
	// Skills name the servers. Those that name none are passed over.
	Skills []string
	// Prefixed has each tool named after its server too, so that several can be offered together.
	Prefixed bool
}

// Require checks an action, waiting for a person if it must, and fails unless it is allowed.
type Require func(context.Context, gate.Input) (*models.Decision, error)

// offer is a tool, and its server as it was then.
type offer struct {
	server *models.ToolServer
	tool   *toolserver.Tool
}

// Tools lists the accepted and unchanged tools of the skills that are on.
func (a *Agent) Tools(ctx context.Context, maxAge time.Duration) ([]*mcp.Tool, error) {
	view, err := a.Snapshots.Confirm(ctx, a.Caller)
	if err != nil {
		return nil, err
	}
	lists := make([][]*mcp.Tool, len(a.Skills))
	var readings errgroup.Group // side by side, so that slow servers cost one wait
	for i, name := range a.Skills {
		if !view.Global.HasToolServer(name) || !view.SkillEnabled(name) {
			continue
		}
		readings.Go(func() error {
			_, tools, err := a.Servers.Offered(ctx, name, maxAge)
			for _, tool := range tools {
				named := *tool.Tool
				named.Name = a.nameOf(name, tool.Name)
				lists[i] = append(lists[i], &named)
			}
			return unlessGone(err)
		})
	}
	err = readings.Wait()
	return slices.Concat(lists...), err
}

// ErrNotOffered is the answer to a call of a tool that the agent does not have.
var ErrNotOffered = errors.New("there is no such tool, or it is new or changed and an admin has yet to accept it")

// Call checks one call, and if it is allowed, sends these arguments once.
func (a *Agent) Call(ctx context.Context, name string, arguments json.RawMessage, require Require) (*mcp.CallToolResult, error) {
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = json.RawMessage("{}")
	}
	asked, err := a.admit(ctx, name, arguments)
	if err != nil {
		return nil, err
	}
	decision, err := require(ctx, gate.Input{
		Action: policy.Action{Type: policy.Function, Resource: asked.server.Function(asked.tool.Name), Arguments: string(arguments)},
	})
	if err == nil && decision.Request != nil {
		err = a.stillOffered(ctx, name, asked)
	}
	if err != nil {
		return nil, err
	}
	signed, err := a.Assertions.Sign(ctx, assertion.Call{
		Server: asked.server.Name, Tool: asked.tool.Name,
		UserID: a.Caller.UserID, CallerID: a.Caller.CallerID, ConversationID: a.ConversationID, AuditID: decision.AuditID,
	})
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return a.Servers.Call(ctx, asked.server, a.Caller.UserID, asked.tool.Name, arguments, http.Header{assertion.Header: {signed}})
}

// admit finds a tool that takes the arguments. It trusts the snapshot in memory to let a call
// on to its check, which proves it current, but reads the database before it refuses.
func (a *Agent) admit(ctx context.Context, name string, arguments json.RawMessage) (found offer, err error) {
	view, err := a.Snapshots.Cached(ctx, a.Caller.UserID)
	if err != nil {
		return found, err
	}
	cached, refusal := a.find(ctx, view, name)
	if refusal == nil {
		if refusal = a.fit(ctx, cached.tool, arguments); refusal == nil {
			return cached, nil
		}
	}
	if found, err = a.findCurrent(ctx, name); err != nil || found.tool == cached.tool {
		return found, cmp.Or(err, refusal)
	}
	return found, a.fit(ctx, found.tool, arguments)
}

// fit refuses arguments that the tool does not take, or that two readers could read differently.
func (a *Agent) fit(ctx context.Context, tool *toolserver.Tool, arguments json.RawMessage) error {
	turn, err := a.turns.Enter(ctx, a.Caller, 1, len(arguments))
	if err != nil {
		return err
	}
	defer turn.End()
	turn.Compute(func() {
		if err = snapshot.Refusal(policy.CheckArguments(string(arguments))); err == nil {
			err = tool.Schema.Check(arguments)
		}
	})
	return err
}

// stillOffered refuses a call whose tool is no longer the one that a person approved.
func (a *Agent) stillOffered(ctx context.Context, name string, asked offer) error {
	now, err := a.findCurrent(ctx, name)
	if err != nil && !errors.Is(err, ErrNotOffered) {
		return err
	}
	if err != nil || now.server.ID != asked.server.ID || now.server.URL != asked.server.URL || !reflect.DeepEqual(now.tool.Tool, asked.tool.Tool) {
		return fault.Conflict.New("the call was not sent: while it waited for approval, the tool or its server changed; list the tools again")
	}
	return nil
}

func (a *Agent) findCurrent(ctx context.Context, name string) (offer, error) {
	view, err := a.Snapshots.Confirm(ctx, a.Caller)
	if err != nil {
		return offer{}, err
	}
	found, err := a.find(ctx, view, name)
	if err == nil && !view.SkillEnabled(found.server.Name) {
		err = fault.Forbidden.New("denied: the built-in skill %s is switched off", found.server.Name)
	}
	return found, err
}

func (a *Agent) find(ctx context.Context, view snapshot.View, name string) (offer, error) {
	for _, skill := range a.Skills {
		if !view.Global.HasToolServer(skill) || !a.couldBeOf(skill, name) {
			continue
		}
		server, tools, err := a.Servers.Offered(ctx, skill, toolserver.Recent)
		if err := unlessGone(err); err != nil {
			return offer{}, err
		}
		if i := slices.IndexFunc(tools, func(tool *toolserver.Tool) bool { return a.nameOf(skill, tool.Name) == name }); i >= 0 {
			return offer{server, tools[i]}, nil
		}
	}
	return offer{}, ErrNotOffered
}

// unlessGone passes over a server that was deleted a moment ago.
func unlessGone(err error) error {
	if err != nil && fault.CodeOf(err) == fault.NotFound {
		return nil
	}
	return err
}
