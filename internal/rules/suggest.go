package rules

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/redact"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	defaultSuggestionSpan = 30 * 24 * time.Hour
	maxAnswersRead        = 5000
	maxSuggestions        = 100
)

// Suggestion is a rule that would have given the answer that people keep giving.
type Suggestion struct {
	models.RuleSpec
	Answers int
	users   map[string]bool
	// narrower are the suggestions that the same parts offered before this one.
	narrower map[*Suggestion]bool
}

// Users returns how many people gave the answers.
func (s *Suggestion) Users() int { return len(s.users) }

// answered is a request that a person approved or denied.
type answered struct {
	models.Check
	Status           models.RequestStatus
	AnsweredByUserID string
	Parts            []policy.Part `gorm:"serializer:json"`
}

func (a *answered) result() policy.Result {
	if a.Status == models.RequestApproved {
		return policy.Allowed
	}
	return policy.Denied
}

// supports returns the prefixes that the answer speaks for: for each part, the narrowest first.
func (a *answered) supports(programs policy.Programs) (byPart [][]policy.Prefix) {
	asked := slices.DeleteFunc(slices.Clone(a.Parts), func(part policy.Part) bool { return part.Result != policy.AskUser })
	if a.result() == policy.Denied {
		return [][]policy.Prefix{refused(asked)}
	}
	// People approved such a command with the effects that they saw. As an admin's rule, its prefix would allow any others too.
	coversEffects := func(p policy.Prefix) bool { return p.Type == policy.CommandLine && programs.Describes(p.Prefix) }
	for _, part := range asked {
		byPart = append(byPart, slices.DeleteFunc(slices.Clone(part.Suggestions), coversEffects))
	}
	return byPart
}

// refused returns the prefixes of what a denial meant, or none if it could have meant several things.
func refused(asked []policy.Part) []policy.Prefix {
	isNoEffect := func(part policy.Part) bool { return part.Effect == "" || part.Type == policy.CommandLine }
	if len(asked) == 0 || slices.ContainsFunc(asked[1:], isNoEffect) {
		return nil
	}
	meant, effects := asked[0], asked[1:]
	switch {
	case len(effects) == 0:
	case meant.Type != policy.CommandLine:
		return nil
	case len(effects) == 1 && meant.Effect == "" && len(effects[0].Suggestions) > 0: // To refuse "cat taxes.txt" is not to refuse cat.
		meant = effects[0]
	default:
		meant.Suggestions = nil
	}
	if len(meant.Suggestions) == 0 { // What is too risky to remember can still be denied.
		return []policy.Prefix{{Type: meant.Type, Prefix: meant.Text, Access: meant.Access}}
	}
	return meant.Suggestions
}

// requests returns the request, and each file that it asked about by itself, since only the hook's machine may have led there.
func (a *answered) requests() []policy.Request {
	requests := []policy.Request{a.Policy(models.Surroundings{})}
	for _, part := range a.Parts {
		if part.Type == policy.FileAccess && part.Result == policy.AskUser {
			requests = append(requests, policy.Request{Type: part.Type, Resource: part.Text, Access: part.Access})
		}
	}
	return requests
}

// Suggestions returns rules that at least minAnswers answers support and none
// contradicts, and that no saved rule hides, the best supported first.
func (s *Service) Suggestions(ctx context.Context, p auth.Principal, since *time.Time, minAnswers int) (_ []*Suggestion, err error) {
	defer fault.While("suggest rules", &err)
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	if minAnswers < 1 {
		return nil, fault.InvalidInput.New("minAnswers must be at least 1")
	}
	var answers []*answered
	// Revisions order the ends of requests, and have an index. No allow would stand in for a group.
	newest := s.db.Model(&models.PermissionRequest{}).Where("end_stage = ? AND required IS NULL", policy.StageUser).Order("revision DESC").Limit(maxAnswersRead)
	err = s.db.WithContext(ctx).Table("(?) AS newest", newest).
		Select("permission_type, resource, access, cwd, also, status, answered_by_user_id, explanation->'parts' AS parts").
		Where("ended_at >= ?", cmp.Or(since, new(time.Now().Add(-defaultSuggestionSpan)))).Find(&answers).Error
	if err != nil {
		return nil, err
	}
	view, err := s.snapshots.Current(ctx, p.UserID)
	if err != nil {
		return nil, err
	}
	return suggest(answers, minAnswers, view.Global.Rows, view.Global.Programs)
}

func suggest(answers []*answered, minAnswers int, saved []*models.ACLRule, programs policy.Programs) ([]*Suggestion, error) {
	var suggestions []*Suggestion
	for _, result := range []policy.Result{policy.Allowed, policy.Denied} {
		supported := slices.DeleteFunc(tallyAnswers(answers, result, programs), func(s *Suggestion) bool {
			rule := models.ACLRule{RuleSpec: s.RuleSpec}
			return s.Answers < minAnswers || s.addsNothing() || redact.Secrets(s.ResourcePrefix) != s.ResourcePrefix || rule.Policy().Validate() != nil
		})
		supported, err := uncontradicted(supported, answers, result, programs)
		if err != nil {
			return nil, err
		}
		suggestions = append(suggestions, supported...)
	}
	acl, err := snapshot.NewACL(slices.Concat(saved, numbered(suggestions)))
	if err != nil {
		return nil, err
	}
	var shown []*Suggestion
	for i, suggestion := range suggestions {
		earlier, hidden := acl.HiddenBy(strconv.Itoa(i))
		if _, err := strconv.Atoi(earlier.ID); !hidden || err == nil { // Another suggestion hides nothing.
			shown = append(shown, suggestion)
		}
	}
	slices.SortFunc(shown, func(a, b *Suggestion) int {
		return cmp.Or(b.Answers-a.Answers, cmp.Compare(a.ResourcePrefix, b.ResourcePrefix), cmp.Compare(a.Access, b.Access))
	})
	return shown[:min(len(shown), maxSuggestions)], nil
}

// addsNothing reports whether a narrower rule accounts for all of the answers.
func (s *Suggestion) addsNothing() bool {
	for narrower := range s.narrower {
		if narrower.Answers >= s.Answers {
			return true
		}
	}
	return false
}

// tallyAnswers counts each answer with this result once for each prefix that it supports.
func tallyAnswers(answers []*answered, result policy.Result, programs policy.Programs) []*Suggestion {
	byPrefix := map[policy.Prefix]*Suggestion{}
	for _, answer := range answers {
		if answer.result() != result {
			continue
		}
		counted := map[*Suggestion]bool{}
		for _, prefixes := range answer.supports(programs) {
			narrower := map[*Suggestion]bool{}
			for _, prefix := range prefixes {
				s := cmp.Or(byPrefix[prefix], newSuggestion(prefix, result))
				maps.Copy(s.narrower, narrower)
				byPrefix[prefix], narrower[s], counted[s] = s, true, true
			}
		}
		for s := range counted {
			s.Answers++
			s.users[answer.AnsweredByUserID] = true
		}
	}
	return slices.Collect(maps.Values(byPrefix))
}

func newSuggestion(prefix policy.Prefix, result policy.Result) *Suggestion {
	return &Suggestion{users: map[string]bool{}, narrower: map[*Suggestion]bool{}, RuleSpec: models.RuleSpec{
		PermissionType: prefix.Type, ResourcePrefix: prefix.Prefix, Access: prefix.Access, Result: result, IncludeCurators: true,
	}}
}

// uncontradicted drops the suggestions that match a request which got the other answer.
// Only the first match shows, so it goes on until none is left.
func uncontradicted(suggestions []*Suggestion, answers []*answered, result policy.Result, programs policy.Programs) ([]*Suggestion, error) {
	for {
		acl, err := snapshot.NewACL(numbered(suggestions))
		if err != nil {
			return nil, err
		}
		matched := map[string]bool{}
		for _, answer := range answers {
			if answer.result() == result {
				continue
			}
			for _, request := range answer.requests() {
				// A stored request was valid, and an invalid one matches nothing.
				decision, _ := policy.Chain{Programs: programs, Rules: acl.Rules}.Decide(request)
				for _, id := range decision.RuleIDs {
					matched[id] = true
				}
			}
		}
		if len(matched) == 0 {
			return suggestions, nil
		}
		var kept []*Suggestion
		for i, suggestion := range suggestions {
			if !matched[strconv.Itoa(i)] {
				kept = append(kept, suggestion)
			}
		}
		suggestions = kept
	}
}

// numbered returns suggestions as rules, each with its index for an id.
func numbered(suggestions []*Suggestion) []*models.ACLRule {
	rows := make([]*models.ACLRule, len(suggestions))
	for i, suggestion := range suggestions {
		rows[i] = &models.ACLRule{ID: strconv.Itoa(i), RuleSpec: suggestion.RuleSpec}
	}
	return rows
}
