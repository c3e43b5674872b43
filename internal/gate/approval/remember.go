package approval

import (
	"reflect"
	"slices"
	"time"

	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/redact"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	maxRemembered = 30 * 24 * time.Hour
	maxPrefixes   = 100
	// maxArguments is small, since every answer is kept in memory. Its digest is of all of them.
	maxArguments = 2 << 10
)

// Remember says for how long, for whom and how widely an answer holds.
type Remember = models.Remember

// answers returns the rows that remember p's answer to request. A nil Remember gives none.
// ownRight is false if p answers only as one of a group.
func answers(p auth.Principal, ownRight bool, owner snapshot.View, r *Remember, request *models.PermissionRequest, result policy.Result) ([]*models.RememberedAnswer, error) {
	if r == nil {
		return nil, nil
	}
	if len(r.Prefixes) > maxPrefixes {
		return nil, fault.LimitExceeded.New("an answer can remember at most %d prefixes", maxPrefixes)
	}
	base, err := newAnswer(p, request.UserID, result, r.Seconds)
	if err != nil {
		return nil, err
	}
	base.AskedBy = request.Explanation.AskedBy
	isForAnother := p.RequireOwner(request.UserID) != nil
	if isForAnother && ownRight {
		base.ProjectID = request.ProjectID
	}
	switch r.Scope {
	case models.ScopeConversation:
		if request.ConversationID == "" {
			return nil, fault.InvalidInput.New("this request belongs to no conversation; remember it for the caller instead")
		}
		base.CallerID, base.ConversationID = request.CallerID, request.ConversationID
	case models.ScopeUser:
		if isForAnother {
			return nil, fault.Forbidden.New("only the owner or an admin can remember an answer for all of the owner's callers")
		}
	default:
		base.CallerID = request.CallerID
	}
	answers := request.Policy(request.Surroundings).Exactly(request.Explanation.Asking, result)
	if len(r.Prefixes) > 0 {
		if answers, err = forPrefixes(owner, request, r.Prefixes, result); err != nil {
			return nil, err
		}
	}
	rows := make([]*models.RememberedAnswer, len(answers))
	for i, a := range answers {
		row := *base
		row.ID, row.PermissionType, row.Resource, row.Access, row.Cwd, row.Exact = models.NewID(), a.Type, a.Resource, a.Access, a.Cwd, a.Exact
		row.ArgumentsDigest = a.ArgumentsDigest
		row.Arguments, _ = redact.JSON(a.Arguments, maxArguments)
		if err := row.Policy().Validate(); err != nil {
			return nil, snapshot.Refusal(err)
		}
		rows[i] = &row
	}
	return rows, nil
}

// forPrefixes returns an answer for each chosen prefix, and for the effects of its commands that ask.
func forPrefixes(owner snapshot.View, request *models.PermissionRequest, prefixes []policy.Prefix, result policy.Result) (answers []policy.Answer, _ error) {
	c, err := owner.Case(request.Check, request.Surroundings, time.Now())
	if err != nil { // Its caller or project is gone, so no effect of it asks any more.
		c = &snapshot.Case{Request: request.Policy(request.Surroundings)}
	}
	for _, chosen := range prefixes {
		kept, err := c.Chain.Remember(c.Request, chosen, result)
		if err != nil {
			return nil, snapshot.Refusal(err)
		}
		for _, answer := range kept {
			if !slices.ContainsFunc(answers, func(other policy.Answer) bool { return reflect.DeepEqual(other, answer) }) {
				answers = append(answers, answer)
			}
		}
		if len(answers) > maxPrefixes {
			return nil, fault.LimitExceeded.New("an answer can remember at most %d prefixes and effects; choose a folder, or remember the exact request", maxPrefixes)
		}
	}
	return answers, nil
}

func newAnswer(p auth.Principal, userID string, result policy.Result, seconds int) (*models.RememberedAnswer, error) {
	if result != policy.Allowed && result != policy.Denied {
		return nil, fault.InvalidInput.New("a remembered answer is ALLOWED or DENIED")
	}
	if err := input.Seconds("seconds", seconds, time.Second, maxRemembered); err != nil {
		return nil, err
	}
	now := time.Now()
	return &models.RememberedAnswer{
		ID: models.NewID(), UserID: userID, Result: result, AnsweredByUserID: p.UserID,
		CreatedAt: now, ExpiresAt: now.Add(time.Duration(seconds) * time.Second),
	}, nil
}

// remember stores one user's answers, and settles the pending requests that they cover.
func remember(tx change.Tx, l *ledger, before snapshot.View, answers []*models.RememberedAnswer) error {
	if len(answers) == 0 {
		return nil
	}
	if err := narrow(tx, answers); err != nil {
		return err
	}
	userID := before.User.ID
	if err := tx.Outdate(userID); err != nil {
		return err
	}
	if err := tx.Delete(&models.RememberedAnswer{}, "user_id = ? AND expires_at <= ?", userID, l.now).Error; err != nil {
		return err
	}
	if err := admit(tx.DB, answers); err != nil {
		return err
	}
	if err := tx.Omit(clause.Associations).Create(answers).Error; err != nil {
		return err
	}
	for _, answer := range answers {
		answer.Caller = before.User.Callers[answer.CallerID]
		if err := tx.Record("rememberedAnswer.create", answer.ID, nil, answer); err != nil {
			return err
		}
	}
	return settle(tx, l, before)
}

// narrow refuses a trust that is too wide, and limits the answers of a person
// who may not make curators to what asked them.
func narrow(tx change.Tx, answers []*models.RememberedAnswer) error {
	answerer, err := findUser(tx.DB, tx.ActorUserID)
	if err != nil {
		return err
	}
	for _, answer := range answers {
		trusts := answer.Result == policy.Allowed && !answer.Exact
		if trusts && (policy.Prefix{Type: answer.PermissionType, Prefix: answer.Resource}).CoversAHome() {
			return fault.InvalidInput.New("%q is a whole home folder, or holds one, so it cannot be trusted: choose a project's folder", answer.Resource)
		}
		answer.Limited = !answerer.CanCreateCurators
	}
	return nil
}

func settle(tx change.Tx, l *ledger, before snapshot.View) error {
	pending, err := l.find(isPending, "user_id = ? AND expires_at > ?", before.User.ID, l.now)
	if err != nil || len(pending) == 0 {
		return err
	}
	after := before
	if after.User, err = snapshot.LoadUser(tx.DB, before.User.ID); err != nil {
		return err
	}
	for _, request := range pending {
		is := redecide(after, request, l.now)
		// A request that something other than these answers would now settle is left to its person.
		if is.Result == policy.AskUser || is.Result == redecide(before, request, l.now).Result {
			continue
		}
		ending := models.Ending{AnsweredByUserID: tx.ActorUserID, EndStage: policy.StageRemembered, EndReason: is.Reason}
		if err := l.answer(request, is.Result, ending); err != nil {
			return err
		}
	}
	return nil
}

// redecide leaves a request that can no longer be decided as it is.
func redecide(view snapshot.View, request *models.PermissionRequest, now time.Time) policy.Decision {
	if c, err := view.Case(request.Check, request.Surroundings, now); err == nil {
		if decision, err := c.Chain.Decide(c.Request); err == nil {
			return decision
		}
	}
	standing := request.Standing()
	return policy.Decision{Result: standing.Result, Stage: standing.DecidedBy, Reason: standing.Reason, Required: request.Required}
}
