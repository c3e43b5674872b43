// Package coverage shows whose agents are checking with Gatehouse, and whose have gone quiet.
package coverage

import (
	"cmp"
	"context"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	maxQuietDays   = 3650
	callersPerUser = 50
)

// Service reads what Sightings has noted.
type Service struct {
	DB        *postgres.DB
	Sightings *Sightings
}

// Filter chooses users. An empty Search or State leaves none out.
type Filter struct {
	Search    string
	State     models.CoverageState
	QuietDays int
}

// LastSeen is nil for a caller that has made no check. Whoever was given the caller may know.
func (s *Service) LastSeen(ctx context.Context, caller *models.Caller) (at *time.Time, err error) {
	defer fault.While("read when a caller was last seen", &err)
	if err := s.Sightings.save(ctx); err != nil {
		return nil, err
	}
	err = s.DB.Pool.QueryRow(ctx, "SELECT max(last_seen_at) FROM caller_sightings WHERE caller_id = $1", caller.ID).Scan(&at)
	return at, err
}

// List is for admins and auditors.
func (s *Service) List(ctx context.Context, p auth.Principal, filter Filter, request page.Request) (_ *page.Of[models.UserCoverage], err error) {
	defer fault.While("read the coverage", &err)
	callers, err := s.callers(ctx, p, filter.QuietDays)
	if err := cmp.Or(err, input.Text("search", filter.Search, input.MaxName)); err != nil {
		return nil, err
	}
	query := s.users(ctx, callers).Where(`strpos(lower(concat_ws(' ', name, email, id) COLLATE "default"), lower(?)) > 0`, strings.TrimSpace(filter.Search))
	if filter.State != "" {
		query = query.Where("state = ?", filter.State)
	}
	users, err := page.Up(query, request, "id", func(u *models.UserCoverage) string { return u.User.ID })
	if err != nil {
		return nil, err
	}
	return users, s.addCallers(ctx, callers, users.Nodes)
}

// Totals is for admins and auditors.
func (s *Service) Totals(ctx context.Context, p auth.Principal, quietDays int) (_ *models.CoverageTotals, err error) {
	defer fault.While("count the coverage", &err)
	callers, err := s.callers(ctx, p, quietDays)
	if err != nil {
		return nil, err
	}
	totals := &models.CoverageTotals{}
	return totals, s.users(ctx, callers).Select(`count(*) FILTER (WHERE state = 'COVERED') AS covered,
		count(*) FILTER (WHERE state = 'QUIET') AS quiet, count(*) FILTER (WHERE state = 'NO_CALLER') AS no_caller`).Scan(totals).Error
}

// callers is the subquery of those whose token works. A hosted caller has none, and gates nobody's machine.
func (s *Service) callers(ctx context.Context, p auth.Principal, quietDays int) (*gorm.DB, error) {
	if err := p.RequireRole(auth.RoleAuditor); err != nil {
		return nil, err
	}
	if quietDays < 1 || quietDays > maxQuietDays {
		return nil, fault.InvalidInput.New("quietDays must be from 1 to %d", maxQuietDays)
	}
	now := time.Now()
	return s.DB.Raw(`
		SELECT id, owner_user_id, name, coalesce(agent, '') AS agent, coalesce(hook_version, '') AS hook_version, last_seen_at,
			coalesce(last_seen_at, created_at) < ? AS quiet
		FROM callers LEFT JOIN caller_sightings ON caller_id = id
		WHERE token_hash IS NOT NULL AND (expires_at IS NULL OR expires_at > ?)`, now.AddDate(0, 0, -quietDays), now), s.Sightings.save(ctx)
}

func (s *Service) users(ctx context.Context, callers *gorm.DB) *gorm.DB {
	return s.DB.WithContext(ctx).Table(`(
		SELECT users.*, own.* FROM users, LATERAL (
			SELECT count(*) AS caller_count, CASE WHEN count(*) = 0 THEN 'NO_CALLER' WHEN bool_or(quiet) THEN 'QUIET' ELSE 'COVERED' END AS state
			FROM (?) AS live WHERE owner_user_id = users.id) AS own
		WHERE NOT disabled) AS covered_users`, callers)
}

func (s *Service) addCallers(ctx context.Context, callers *gorm.DB, users []*models.UserCoverage) error {
	ids, byID := []string{}, map[string]*models.UserCoverage{}
	for _, user := range users {
		ids, byID[user.User.ID] = append(ids, user.User.ID), user
	}
	var rows []models.CallerCoverage
	err := s.DB.WithContext(ctx).Raw(`
		SELECT own.* FROM users, LATERAL (
			SELECT * FROM (?) AS live WHERE owner_user_id = users.id ORDER BY quiet DESC, last_seen_at NULLS FIRST, live.id LIMIT ?) AS own
		WHERE users.id IN ? ORDER BY quiet DESC, last_seen_at NULLS FIRST, own.id`, callers, callersPerUser, ids).Scan(&rows).Error
	for _, row := range rows {
		owner := byID[row.OwnerUserID]
		owner.Callers = append(owner.Callers, row)
	}
	return err
}
