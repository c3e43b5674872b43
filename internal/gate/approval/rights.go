package approval

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
)

// A group's people see and can refuse its requests for as long as groups give rights,
// which is longer than they can approve, so that they learn that they must sign in.

// visibleTo is mayRead as a query.
func visibleTo(db *gorm.DB, p auth.Principal) *gorm.DB {
	db = toShow(db)
	switch {
	case p.IsCaller():
		return db.Where("user_id = ? AND caller_id = ?", p.UserID, p.CallerID)
	case p.ReadsAll():
		return db
	}
	return db.Where(`user_id = ? OR project_id IN (SELECT project_id FROM project_rights WHERE user_id = ? AND approver) OR required @> ANY (ARRAY(
		SELECT jsonb_build_array(jsonb_build_object('group', own)) FROM users, jsonb_array_elements(users.groups) AS own WHERE users.id = ? AND groups_at > ?))`,
		p.UserID, p.UserID, p.UserID, time.Now().Add(-models.GroupsAllowFor))
}

// mayRead asks the database each time, since a token or a role may end during a wait.
func (s *Service) mayRead(ctx context.Context, p auth.Principal, request *models.PermissionRequest) error {
	view, err := s.snapshots.Confirm(ctx, p)
	if err != nil {
		return err
	}
	return concerns(p, view, request)
}

func concerns(p auth.Principal, view snapshot.View, request *models.PermissionRequest) error {
	_, wasApprover := view.Lapsed(request.ProjectID)
	switch {
	case p.IsCaller():
		if p.CallerID == request.CallerID {
			return nil
		}
	case p.ReadsAll(), hasOwnRight(p, view, request), len(request.Among(view.User.GroupsWithin(models.GroupsAllowFor, time.Now()))) > 0:
		return nil
	case wasApprover:
		return snapshot.ErrGroupsLapsed
	case request.NeedsGroup():
		if err := whyNotAMember(&view.User.User, request); err != nil {
			return err
		}
	}
	return fault.Forbidden.New("this request is for its caller's owner, an admin, an approver of its project, or a group that must approve it")
}

// hasOwnRight reports whether p, whose view this is, could answer the request if no group had to.
func hasOwnRight(p auth.Principal, view snapshot.View, request *models.PermissionRequest) bool {
	_, isApprover := view.RightsIn(request.ProjectID, time.Now())
	return p.IsAdmin() || p.UserID == request.UserID || isApprover
}

// mayAnswer returns p's view. It also admits a group that a rule has named since the request was made.
func (s *Service) mayAnswer(ctx context.Context, p auth.Principal, request *models.PermissionRequest) (snapshot.View, error) {
	view, err := s.snapshots.Confirm(ctx, p)
	if err != nil {
		return view, err
	}
	refusal := concerns(p, view, request)
	if refusal == nil || !request.Open() {
		return view, refusal
	}
	owner, err := s.snapshots.Current(ctx, request.UserID)
	if err != nil {
		return view, err
	}
	asItIsNow := *request
	asItIsNow.Required = redecide(owner, request, time.Now()).Required
	return view, concerns(p, view, &asItIsNow)
}

// mayVote says why a user's approval of a request that needs a group would not count.
func mayVote(user *models.User, request *models.PermissionRequest, now time.Time) error {
	groups := strings.Join(request.Groups(), " or ")
	switch {
	case user.ID == request.UserID:
		return fault.Forbidden.New("this needs the approval of someone else in %s; a caller's owner can only refuse it", groups)
	case len(request.Among(user.GroupsWithin(models.GroupsApproveFor, now))) > 0:
		return nil
	}
	if err := whyNotAMember(user, request); err != nil {
		return err
	}
	return fault.Forbidden.New("only people of %s can approve this, though you can refuse it; if you have joined, sign in again", groups)
}

// whyNotAMember speaks to a user whose groups do not count, but look as if they should.
func whyNotAMember(user *models.User, request *models.PermissionRequest) error {
	if stale := request.Among(user.Groups); len(stale) > 0 {
		return fault.Forbidden.New("you were last known to be in %s over a day ago; sign in again, then answer", stale[0])
	}
	for _, group := range request.Groups() {
		if i := slices.IndexFunc(user.Groups, func(own string) bool { return strings.EqualFold(own, group) }); i >= 0 {
			return fault.Forbidden.New("the rule names the group %q and you are in %q, whose letter case differs; ask an admin", group, user.Groups[i])
		}
	}
	return nil
}

// Can tells which answers p could give to a request that a service has handed out.
func (s *Service) Can(ctx context.Context, p auth.Principal, request *models.PermissionRequest) (approve, deny bool, err error) {
	if isAnswerer := p.RequireWriter() == nil; !isAnswerer || !request.Open() {
		return false, false, nil
	}
	view, err := s.snapshots.Current(ctx, p.UserID)
	if err != nil {
		return false, false, err
	}
	deny = concerns(p, view, request) == nil
	if !request.NeedsGroup() {
		return deny, deny, nil
	}
	return mayVote(&view.User.User, request, time.Now()) == nil && awaits(request, p.UserID), deny, nil
}

// awaits reports whether an approval by this user would change something. A lowered count can leave only a repeat to give.
func awaits(request *models.PermissionRequest, userID string) bool {
	return request.Lacks() == 0 || !slices.Contains(request.Voters(), userID)
}

// Answerer is someone whom a request is put to. All can refuse it.
type Answerer struct {
	User *models.User
	// CanApprove also holds for one who must first sign in again.
	CanApprove bool
}

// Answerers returns the caller's owner, the project's approvers, and the people of the groups that must approve.
func (s *Service) Answerers(ctx context.Context, request *models.PermissionRequest) (answerers []Answerer, err error) {
	defer fault.While("find who may answer", &err)
	db := s.db.WithContext(ctx)
	ids, err := othersConcerned(db, request)
	if err != nil {
		return nil, err
	}
	var users []*models.User
	if err := db.Order("id").Find(&users, "id IN ? AND NOT disabled AND role <> ?", append(ids, request.UserID), auth.RoleAuditor).Error; err != nil {
		return nil, err
	}
	for _, user := range users {
		isOfGroup := user.ID != request.UserID && len(request.Among(user.GroupsWithin(models.GroupsAllowFor, time.Now()))) > 0
		answerers = append(answerers, Answerer{user, !request.NeedsGroup() || isOfGroup && awaits(request, user.ID)})
	}
	return answerers, nil
}

// othersConcerned returns the project's approvers and the groups' people, each once.
func othersConcerned(db *gorm.DB, request *models.PermissionRequest) (ids []string, err error) {
	if request.ProjectID != "" {
		err = db.Model(&models.ProjectRight{}).Where("project_id = ? AND approver", request.ProjectID).Pluck("user_id", &ids).Error
	}
	for _, group := range request.Groups() {
		var members []string
		if err == nil {
			err = db.Model(&models.User{}).Where("groups @> to_jsonb(?::text) AND groups_at > ?", group, time.Now().Add(-models.GroupsAllowFor)).Pluck("id", &members).Error
		}
		ids = append(ids, members...)
	}
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// Approvers names users whom a request has named, in the order given.
func (s *Service) Approvers(ctx context.Context, userIDs []string) ([]*models.Approver, error) {
	var users []*models.User
	if len(userIDs) > 0 {
		if err := s.db.WithContext(ctx).Select("id", "name").Find(&users, "id IN ? AND name <> ''", userIDs).Error; err != nil {
			return nil, fmt.Errorf("read who answered: %w", err)
		}
	}
	approvers := make([]*models.Approver, len(userIDs))
	for i, id := range userIDs {
		approvers[i] = &models.Approver{ID: id}
		if at := slices.IndexFunc(users, func(user *models.User) bool { return user.ID == id }); at >= 0 {
			approvers[i].Name = &users[at].Name
		}
	}
	return approvers, nil
}

func findUser(db *gorm.DB, id string) (*models.User, error) {
	return postgres.ByID[models.User](db, "user", id)
}
