package approval

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/audit"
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

// Open stores new requests. Their audit entries belong in the same transaction.
func Open(tx *gorm.DB, requests []*models.PermissionRequest) (err error) {
	defer fault.While("store requests", &err)
	l, err := openLedger(tx)
	if err != nil {
		return err
	}
	for _, request := range requests {
		request.CreatedRevision, request.Revision = l.revision, l.revision
	}
	return tx.Omit(clause.Associations).Create(requests).Error
}

// end moves a request, read as pending under the ledger, to its last status, and audits that.
func (l *ledger) end(request *models.PermissionRequest, status models.RequestStatus, ending models.Ending) error {
	request.Status, request.Revision, request.Ending = status, l.revision, ending
	request.EndedAt = &l.now
	entry := request.Standing().Entry(request.Check, l.now)
	if err := audit.Append(l.tx, entry); err != nil {
		return err
	}
	request.EndAuditID = entry.ID
	result := l.tx.Model(request).Where("status = ?", models.RequestPending).
		Select("status", "revision", "ended_at", "answered_by_user_id", "comment", "end_stage", "end_reason", "end_rule", "end_audit_id").
		Updates(request)
	if result.Error == nil && result.RowsAffected != 1 {
		return errAlreadyEnded(request)
	}
	return result.Error
}

func (l *ledger) pending(query any, args ...any) (requests []*models.PermissionRequest, err error) {
	err = withCaller(l.tx).Where(isPending).Where(query, args...).Order("id").Find(&requests).Error
	return requests, err
}

// isPending is a literal so that prepared statements can use the partial indexes.
const isPending = "status = 'PENDING'"

// endUnanswered ends the pending requests that match, never as a person's refusal.
func endUnanswered(tx *gorm.DB, status models.RequestStatus, reason string, query any, args ...any) (err error) {
	defer fault.While("end unanswered requests", &err)
	l, err := openLedger(tx)
	if err != nil {
		return err
	}
	requests, err := l.pending(query, args...)
	if err != nil {
		return err
	}
	for _, request := range requests {
		if err := l.end(request, status, models.Ending{EndStage: policy.StageUnanswered, EndReason: reason}); err != nil {
			return err
		}
	}
	return nil
}

const expiredReason = "nobody answered in time"

// CancelAll cancels the pending requests whose check has the fields that are set in like.
func CancelAll(tx *gorm.DB, like models.Check, why string) error {
	return endUnanswered(tx, models.RequestCancelled, "cancelled: "+why, &models.PermissionRequest{Check: like})
}

// Expire ends an overdue request, unless something else just did, and reloads it.
func Expire(tx *gorm.DB, request *models.PermissionRequest) (err error) {
	defer fault.While("expire a request", &err)
	if err := endUnanswered(tx, models.RequestExpired, expiredReason, "id = ?", request.ID); err != nil {
		return err
	}
	return withCaller(tx).Take(request).Error
}

// expireOverdue works in small transactions, since each holds up every other request.
func (s *Service) expireOverdue(ctx context.Context) error {
	const perTransaction = 100
	db := s.db.WithContext(ctx)
	for {
		var ids []string
		err := db.Model(&models.PermissionRequest{}).Where(isPending).Where("expires_at <= ?", time.Now()).Limit(perTransaction).Pluck("id", &ids).Error
		if err != nil || len(ids) == 0 {
			return err
		}
		err = db.Transaction(func(tx *gorm.DB) error {
			return endUnanswered(tx, models.RequestExpired, expiredReason, "id IN ?", ids)
		})
		if err != nil {
			return err
		}
	}
}

// CountPending returns how many of a caller's requests still wait for a person.
func CountPending(tx *gorm.DB, caller *models.Caller) (_ int, err error) {
	defer fault.While("count pending requests", &err)
	var count int64
	err = tx.Model(&models.PermissionRequest{}).Where(isPending).
		Where("user_id = ? AND caller_id = ? AND expires_at > ?", caller.OwnerUserID, caller.ID, time.Now()).Count(&count).Error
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
