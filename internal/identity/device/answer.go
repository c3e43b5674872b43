package device

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// collectWithin is the least time that a machine has to come for a confirmed request.
const collectWithin = time.Minute

// Request returns what the machine with this code asks for, and what would keep p from confirming it.
func (s *Service) Request(ctx context.Context, p auth.Principal, code string) (_ *models.ConnectRequest, err error) {
	defer fault.While("look up a code", &err)
	request, err := s.find(ctx, p, code)
	if err != nil || request.Status != models.ConnectPending {
		return request, err
	}
	view, err := s.Snapshots.Current(ctx, p.UserID)
	if err != nil {
		return nil, err
	}
	request.Obstacle = fault.MessageOr(admit(view, request), "")
	return request, nil
}

// Confirm lets the machine collect callers of p's. projectID is for a request that named no project.
func (s *Service) Confirm(ctx context.Context, p auth.Principal, code, projectID string) (_ *models.ConnectRequest, err error) {
	defer fault.While("confirm a code", &err)
	request, err := s.find(ctx, p, code)
	if err != nil {
		return nil, err
	}
	view, err := s.Snapshots.Current(ctx, p.UserID)
	if err != nil {
		return nil, err
	}
	if err := admit(view, request); err != nil {
		return nil, err
	}
	if request.ProjectID = cmp.Or(request.ProjectID, projectID); request.ProjectID != cmp.Or(projectID, request.ProjectID) {
		return nil, fault.InvalidInput.New("the machine named its project; leave projectId out")
	}
	if needsCaller(request) {
		caller := &models.Caller{OwnerUserID: p.UserID, ProjectID: request.ProjectID}
		_, err := view.ToolPolicies(caller, caller.ProjectID)
		if err := cmp.Or(err, view.RequireBound(caller, caller.ProjectID)); err != nil {
			return nil, err
		}
	}
	return request, s.answer(ctx, p, request, models.ConnectConfirmed, "connect.confirm")
}

// Refuse ends the request with nothing.
func (s *Service) Refuse(ctx context.Context, p auth.Principal, code string) (_ *models.ConnectRequest, err error) {
	defer fault.While("refuse a code", &err)
	request, err := s.find(ctx, p, code)
	if err != nil {
		return nil, err
	}
	return request, s.answer(ctx, p, request, models.ConnectRefused, "connect.refuse")
}

func (s *Service) answer(ctx context.Context, p auth.Principal, request *models.ConnectRequest, status models.ConnectStatus, action string) error {
	return change.Plain(ctx, s.DB.DB, p.UserID, func(tx change.Tx) error {
		now := time.Now()
		answered := tx.Model(&models.ConnectRequest{}).Where("code = ? AND status = 'PENDING' AND expires_at > ?", request.Code, now).Updates(map[string]any{
			"status": status, "user_id": p.UserID, "project_id": request.ProjectID, "expires_at": gorm.Expr("greatest(expires_at, ?)", now.Add(collectWithin)),
		})
		if answered.Error == nil && answered.RowsAffected == 0 {
			return fault.Conflict.New("this code has expired or has been answered; run `gatehouse connect` again for a new one")
		}
		request.Status = status
		return tx.RecordAfter(answered, action, request.Machine, nil, map[string]any{
			"machine": request.Machine, "address": request.Address, "agents": request.Agents, "trust": request.Trust, "projectId": request.ProjectID,
		})
	})
}

func needsCaller(request *models.ConnectRequest) bool {
	return slices.ContainsFunc(request.Agents, func(agent models.ConnectAgent) bool { return !agent.Connected() })
}

// admit says why the view's user cannot have what the request asks for, and sets its ProjectID.
func admit(view snapshot.View, request *models.ConnectRequest) (err error) {
	if request.ProjectID, err = projectNamed(view, request.Project); err != nil {
		return err
	}
	for _, agent := range request.Agents {
		switch caller := view.User.Callers[agent.CallerID]; {
		case !agent.Connected():
		case caller == nil:
			return connectedOtherwise(agent, "as another user")
		case cmp.Or(request.ProjectID, caller.ProjectID) != caller.ProjectID:
			return connectedOtherwise(agent, "with another project, or none")
		}
	}
	if !view.User.CanCreateCurators && (needsCaller(request) || len(request.Trust) > 0) {
		return fault.Forbidden.New("an admin has withdrawn your right to make curators, so you cannot connect an agent that asks you, or trust a folder")
	}
	return nil
}

// projectNamed finds one of the user's projects by its id, or by its name in any letter case.
func projectNamed(view snapshot.View, named string) (string, error) {
	if named == "" {
		return "", nil
	}
	var ids []string
	for id, project := range view.Global.Projects {
		if id == named || strings.EqualFold(strings.TrimSpace(project.Name), strings.TrimSpace(named)) {
			if _, notMember := view.ToolPolicies(&models.Caller{}, id); notMember == nil {
				ids = append(ids, id)
			}
		}
	}
	switch len(ids) {
	case 0:
		return "", fault.NotFound.New("none of your projects has the name or id %q", named)
	case 1:
		return ids[0], nil
	}
	slices.Sort(ids)
	return "", fault.InvalidInput.New("several of your projects are called %q; give --project one of the ids %s", named, strings.Join(ids, ", "))
}
