package approval

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/audit"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// ledger is the one way to change requests. It holds the request clock until
// its transaction ends, so what it reads stays true and revisions commit in
// order. NOTIFY makes commits take turns anyway, so the lock costs little.
type ledger struct {
	tx       *gorm.DB
	revision int64
	now      time.Time
}

func openLedger(tx *gorm.DB) (*ledger, error) {
	l := &ledger{tx: tx}
	if err := tx.Raw("UPDATE request_clock SET revision = revision + 1 RETURNING revision").Row().Scan(&l.revision); err != nil {
		return nil, err
	}
	l.now = tx.NowFunc()
	return l, postgres.Notify(tx, RequestsChannel, "")
}

// Revision returns the number of the last change of a request that db can see.
func Revision(db *gorm.DB) (revision int64, err error) {
	defer fault.While("read the request clock", &err)
	err = db.Raw("SELECT revision FROM request_clock").Row().Scan(&revision)
	return revision, err
}

// ChangedAfter narrows db to the requests that changed after a revision. The upper bound drops no row.
// Without it, a prepared plan expects a third of the table, and reads all of it for each change.
func ChangedAfter(db *gorm.DB, revision int64) *gorm.DB {
	return db.Where("revision > ? AND revision <= (SELECT revision FROM request_clock)", revision)
}

// Store saves new requests, and those that Resume took up. Their audit entries belong in the same transaction.
func Store(tx *gorm.DB, opened, resumed []*models.PermissionRequest) (err error) {
	defer fault.While("store requests", &err)
	l, err := openLedger(tx)
	if err != nil {
		return err
	}
	for _, request := range resumed {
		if request.EndedAt != nil {
			request.EndedRevision = l.revision
		}
		err := l.save(request, "idempotency_key", "conversation_id", "run_id", "machine", "confinement", "warning", "explanation", "expires_at")
		if err != nil {
			return err
		}
	}
	if len(opened) == 0 {
		return nil
	}
	for _, request := range opened {
		request.CreatedRevision, request.Revision = l.revision, l.revision
	}
	return tx.Omit(clause.Associations).Create(opened).Error
}

// answer closes an open request with a person's result.
func (l *ledger) answer(request *models.PermissionRequest, result policy.Result, ending models.Ending) error {
	request.AnswerableUntil = nil
	switch {
	case request.Status != models.RequestPending:
		return l.answerLate(request, result, ending)
	case result == policy.Allowed:
		return l.end(request, models.RequestApproved, ending)
	}
	return l.end(request, models.RequestDenied, ending)
}

// end gives a pending request its outcome, and audits that.
func (l *ledger) end(request *models.PermissionRequest, status models.RequestStatus, ending models.Ending) error {
	request.Status, request.Ending = status, ending
	request.EndedAt, request.EndedRevision = &l.now, l.revision
	entry := request.Standing().Entry(request.Check, l.now)
	if err := audit.AppendLater(l.tx, entry); err != nil {
		return err
	}
	request.EndAuditID = entry.ID
	return l.save(request)
}

// note saves and audits a change that leaves a request's status as it is.
func (l *ledger) note(request *models.PermissionRequest, said models.Decision, byUserID string) error {
	said.Request = request
	entry := said.Entry(request.Check, l.now)
	entry.AnsweredByUserID = byUserID
	if err := audit.AppendLater(l.tx, entry); err != nil {
		return err
	}
	return l.save(request)
}

// save writes what can change in a request. If it has changed since it was read, the error is snapshot.ErrStale.
func (l *ledger) save(request *models.PermissionRequest, further ...string) error {
	read := request.Revision
	request.Revision = l.revision
	result := l.tx.Model(request).Where("revision = ?", read).Select(append(further,
		"status", "revision", "reason", "required", "votes", "answerable_until", "late_result", "repeat_until",
		"ended_at", "ended_revision", "answered_by_user_id", "comment", "end_stage", "end_reason", "end_rule", "end_audit_id",
	)).Updates(request)
	if result.Error == nil && result.RowsAffected != 1 {
		return snapshot.ErrStale
	}
	return result.Error
}

func (l *ledger) find(state string, query any, args ...any) (requests []*models.PermissionRequest, err error) {
	err = withCaller(l.tx).Where(state).Where(query, args...).Order("id").Find(&requests).Error
	return requests, err
}

// These are literals so that prepared statements can use the partial indexes.
const (
	isPending = "status = 'PENDING'"
	// IsOpen is PermissionRequest.Open as a condition.
	IsOpen = isPending + " OR answerable_until IS NOT NULL"
	// isLive adds those whose late approval is still unused.
	isLive = IsOpen + " OR repeat_until > now()"
)

// CountOpen returns how many of a caller's requests still wait for a person. Those that it gave up on count, or it could flood a group.
func CountOpen(tx *gorm.DB, caller *models.Caller) (_ int, err error) {
	defer fault.While("count open requests", &err)
	var count int64
	now := time.Now()
	err = tx.Model(&models.PermissionRequest{}).Where(isPending+" AND expires_at > ? OR answerable_until > ?", now, now).
		Where("user_id = ? AND caller_id = ?", caller.OwnerUserID, caller.ID).Count(&count).Error
	return int(count), err
}

// Key is an idempotency key, which belongs to its caller.
type Key struct{ CallerID, Name string }

// WithKeys returns the requests that were made with these keys.
func WithKeys(db *gorm.DB, keys []Key) (_ map[Key]*models.PermissionRequest, err error) {
	defer fault.While("find requests by their keys", &err)
	found := map[Key]*models.PermissionRequest{}
	if len(keys) == 0 {
		return found, nil
	}
	pairs := make([][]any, len(keys))
	for i, key := range keys {
		pairs[i] = []any{key.CallerID, key.Name}
	}
	var requests []*models.PermissionRequest
	err = withCaller(db).Find(&requests, "idempotency_key <> '' AND (caller_id, idempotency_key) IN ?", pairs).Error
	for _, request := range requests {
		found[Key{request.CallerID, request.IdempotencyKey}] = request
	}
	return found, err
}
