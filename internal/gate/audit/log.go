package audit

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	maxBuckets = 1000
	isNoReport = "outcome IS NULL"
)

// Log reads the audit log.
type Log struct {
	db        *postgres.DB
	maxSearch time.Duration
}

// NewLog returns a Log.
func NewLog(db *postgres.DB) *Log { return &Log{db: db, maxSearch: maxSearch} }

// Filter keeps the entries that meet every field that is set.
type Filter struct {
	UserID           string
	CallerID         string
	AnsweredByUserID string
	ProjectID        string
	RunID            string
	RequestID        string
	ConversationID   string
	IncludeReports   bool
	Flagged          bool
	PermissionType   *policy.Type
	ResourceContains string
	Result           policy.Result
	DecidedBy        *policy.Stage
	Since            *time.Time
	Until            *time.Time
}

// Entries returns what p may see, newest first. A nil filter keeps everything.
func (l *Log) Entries(ctx context.Context, p auth.Principal, filter *Filter, request page.Request) (*entryPage, error) {
	query, err := l.matchingByTime(ctx, p, filter)
	if err != nil {
		return nil, err
	}
	return search(ctx, l.maxSearch, func(ctx context.Context) (*entryPage, error) {
		return l.read(ctx, page.Newest, query, request)
	})
}

type entryPage = page.Of[models.AuditEntry]

// order is page.Newest or page.InOrderWritten.
type order func(*gorm.DB, page.Request, func(*models.AuditEntry) page.Moment) (*entryPage, error)

// read returns a page of entries, each with its caller and its report.
func (l *Log) read(ctx context.Context, inOrder order, query *gorm.DB, request page.Request) (*entryPage, error) {
	entries, err := inOrder(query.WithContext(ctx).Preload("Caller.Owner"), request, momentOf)
	if err != nil {
		return nil, err
	}
	return entries, attachReports(l.db.WithContext(ctx), entries.Nodes)
}

func momentOf(e *models.AuditEntry) page.Moment { return page.Moment{Timestamp: e.Timestamp, ID: e.ID} }

// Count is the decisions in one span of time.
type Count struct {
	Start                  time.Time
	Allowed, Denied, Asked int
}

// Counts groups the entries that p may see into spans of bucketSeconds.
func (l *Log) Counts(ctx context.Context, p auth.Principal, filter *Filter, bucketSeconds int) ([]*Count, error) {
	if err := input.Seconds("bucketSeconds", bucketSeconds, time.Second, 366*24*time.Hour); err != nil {
		return nil, err
	}
	bounded, until := Filter{}, time.Now()
	if filter != nil {
		bounded = *filter
	}
	if bounded.Until != nil {
		until = *bounded.Until
	}
	if bounded.Since == nil {
		bounded.Since = new(until.Add(-24 * time.Hour))
	}
	if until.Sub(*bounded.Since).Seconds() > float64(bucketSeconds)*maxBuckets {
		return nil, fault.LimitExceeded.New("that is more than %d spans; raise bucketSeconds or narrow the filter", maxBuckets)
	}
	query, err := l.matchingByTime(ctx, p, &bounded)
	if err != nil {
		return nil, err
	}
	return search(ctx, l.maxSearch, func(ctx context.Context) (counts []*Count, err error) {
		err = query.WithContext(ctx).Where(isNoReport).Select(`date_bin(make_interval(secs => ?), "timestamp", 'epoch') AS start,
			count(*) FILTER (WHERE result = 'ALLOWED') AS allowed,
			count(*) FILTER (WHERE result = 'DENIED') AS denied,
			count(*) FILTER (WHERE result = 'ASK_USER') AS asked`, bucketSeconds).Group("start").Order("start").Scan(&counts).Error
		return counts, err
	})
}

// matchingByTime names a caller's owner too, whose index then serves. A caller keeps its owner, and is never deleted.
func (l *Log) matchingByTime(ctx context.Context, p auth.Principal, filter *Filter) (*gorm.DB, error) {
	query, err := l.matching(ctx, p, filter)
	if err != nil || filter == nil || filter.CallerID == "" {
		return query, err
	}
	var owner string
	// Not a subquery: the planner must see whose entries they are.
	if err := l.db.WithContext(ctx).Model(&models.Caller{}).Where("id = ?", filter.CallerID).Pluck("owner_user_id", &owner).Error; err != nil {
		return nil, fmt.Errorf("find the caller's owner: %w", err)
	}
	return query.Where(&models.AuditEntry{Check: models.Check{UserID: owner}}), nil
}

func (l *Log) matching(ctx context.Context, p auth.Principal, filter *Filter) (*gorm.DB, error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	query := l.db.WithContext(ctx).Model(&models.AuditEntry{})
	if !p.ReadsAll() {
		query = query.Where("user_id = ?", p.UserID)
	}
	filter = cmp.Or(filter, &Filter{})
	// A report decides nothing, so it has no result or stage to search by.
	if wanted := filter.IncludeReports || filter.Flagged; !wanted || filter.Result != policy.NoOpinion || filter.DecidedBy != nil {
		query = query.Where(isNoReport)
	}
	if filter.Flagged {
		query = query.Where("flag IS NOT NULL")
	}
	if filter.ConversationID != "" {
		query = inConversation(query, filter.ConversationID)
	}
	// gorm leaves a struct's empty fields out of the condition.
	query = query.Where(&models.AuditEntry{
		Check:  models.Check{UserID: filter.UserID, CallerID: filter.CallerID, ProjectID: filter.ProjectID, RunID: filter.RunID},
		Result: filter.Result, AnsweredByUserID: filter.AnsweredByUserID, RequestID: filter.RequestID,
	})
	if filter.PermissionType != nil {
		query = query.Where(ofAnyAction("permission_type = @type", "a->>'permissionType' = @type"), sql.Named("type", *filter.PermissionType))
	}
	if filter.DecidedBy != nil {
		query = query.Where("decided_by = ?", *filter.DecidedBy)
	}
	if filter.ResourceContains != "" {
		query = query.Where(ofAnyAction("strpos(lower(resource), lower(@text)) > 0", "strpos(lower(a->>'resource'), lower(@text)) > 0"),
			sql.Named("text", filter.ResourceContains))
	}
	return between(query, filter.Since, filter.Until), nil
}

// inConversation repeats the index's condition, so that a prepared statement can use it.
func inConversation(query *gorm.DB, id string) *gorm.DB {
	return query.Where("conversation_id <> '' AND conversation_id = ?", id)
}

// ofAnyAction is a condition that an entry's own action meets, or a further action a.
func ofAnyAction(own, further string) string {
	return "(" + own + " OR (also IS NOT NULL AND EXISTS (SELECT FROM json_array_elements(also) a WHERE " + further + ")))"
}

func between(query *gorm.DB, since, until *time.Time) *gorm.DB {
	if since != nil {
		query = query.Where(`"timestamp" >= ?`, *since)
	}
	if until != nil {
		query = query.Where(`"timestamp" < ?`, *until)
	}
	return query
}
