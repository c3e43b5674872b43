package tools

import (
	"context"
	"net/http"
	"strings"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/internal/identity"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver/broker"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// conversationHeader lets a client name its conversation, as a check's conversationId does.
const conversationHeader = "Gatehouse-Conversation"

// Callers serves agents that run elsewhere, which show a caller's token. They get the
// tools of the tool server in the path's {name}, or without one, the permission tool.
type Callers struct {
	Identity *identity.Service
	Gate     *gate.Gate
	Broker   *broker.Broker

	running running
}

func (c *Callers) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx := r.Context()
	caller, err := c.Identity.AuthenticateForCheck(ctx, auth.BearerToken(r.Header.Get("Authorization")))
	if err == nil && !caller.IsCaller() {
		err = fault.Unauthenticated.New("send a caller's token, from callerCreate, not a user's")
	}
	if err != nil {
		refuse(w, public.Error(ctx, err))
		return
	}
	m, ok := readMessage(w, r, caller.CallerID)
	if !ok {
		return
	}
	server, conversation := strings.ToLower(r.PathValue("name")), r.Header.Get(conversationHeader)
	err = input.Text(conversationHeader, conversation, input.MaxName)
	if err == nil && (m.method != methodCall || server == "") { // The broker confirms a call, at no cost if it is allowed.
		err = c.confirm(ctx, caller, server)
	}
	if err == nil && m.cancels != "" && !c.running.cancel(m.cancels) {
		err = c.withdrawElsewhere(ctx, caller, m.cancels)
	}
	if err != nil {
		refuse(w, public.Error(ctx, err))
		return
	}
	c.session(caller, server, conversation).serve(w, r, m, &c.running)
}

// confirm asks the database whether the token still holds, and the server is there.
func (c *Callers) confirm(ctx context.Context, caller auth.Principal, server string) error {
	view, err := c.Gate.Snapshots.Confirm(ctx, caller)
	if err == nil && server != "" && !view.Global.HasToolServer(server) {
		return fault.NotFound.New("there is no tool server %.60q", server)
	}
	return err
}

// withdrawElsewhere ends the wait of a call that another replica holds. Its audit entry leads to its request.
func (c *Callers) withdrawElsewhere(ctx context.Context, caller auth.Principal, callID string) (err error) {
	defer fault.While("find the request of a cancelled call", &err)
	var ids []string
	err = c.Gate.DB.WithContext(ctx).Raw(`
		SELECT id FROM permission_requests r WHERE user_id = ? AND caller_id = ? AND status = 'PENDING'
		AND EXISTS (SELECT FROM audit_entries WHERE request_id = r.id AND request_id <> '' AND call_id = ?)`,
		caller.UserID, caller.CallerID, callID).Scan(&ids).Error
	for _, id := range ids {
		withdraw(ctx, c.Gate.Approvals, caller, id)
	}
	return err
}

func (c *Callers) session(caller auth.Principal, server, conversation string) *Session {
	s := &Session{
		Check: func(ctx context.Context, in gate.Input) (*models.Decision, error) {
			in.ConversationID = conversation
			decision, err := c.Gate.Check(ctx, caller, in, 0)
			if err != nil || decision.Result != policy.AskUser {
				return decision, err
			}
			return Await(ctx, c.Gate.Approvals, caller, decision)
		},
		Evaluate: func(ctx context.Context, in gate.Input) (*models.Decision, error) {
			in.ConversationID = conversation
			return c.Gate.Evaluate(ctx, caller, in)
		},
	}
	if server == "" {
		s.Skills = []string{"permission"}
	} else {
		s.Apps = &broker.Agent{Broker: c.Broker, Caller: caller, ConversationID: conversation, Skills: []string{server}}
	}
	return s
}

func refuse(w http.ResponseWriter, shown *fault.Error) {
	status := http.StatusServiceUnavailable
	switch shown.Code {
	case fault.Unauthenticated:
		w.Header().Set("WWW-Authenticate", "Bearer")
		status = http.StatusUnauthorized
	case fault.NotFound:
		status = http.StatusNotFound
	case fault.InvalidInput, fault.LimitExceeded:
		status = http.StatusBadRequest
	}
	if shown.Passing {
		status = http.StatusTooManyRequests
	}
	http.Error(w, shown.Message, status)
}
