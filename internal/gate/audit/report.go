package audit

import (
	"cmp"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// A report's check is looked for this far back, so that the search costs the same in a log of any size.
const (
	maxSearched     = 10000
	maxSimilar      = 500
	maxSimilarBytes = 16 << 20
)

// Record appends a report, flagged unless a check allowed its call, and returns it or the one that it repeats.
// tx must keep out the caller's other reports.
func Record(tx *gorm.DB, report *models.AuditEntry) (*models.AuditEntry, error) {
	maskAll([]*models.AuditEntry{report}) // Its check is stored masked.
	similar, err := similarTo(tx, report)
	if err != nil {
		return nil, fmt.Errorf("find a report's check: %w", err)
	}
	past := historyOf(similar)
	own := past.callOf(report)
	if first := past.repeatedBy(report, own); first != nil {
		return first, nil
	}
	judge(report, own)
	return report, Append(tx, report)
}

// similarTo returns the caller's latest entries that may be about the same call, oldest first.
func similarTo(tx *gorm.DB, report *models.AuditEntry) (entries []*models.AuditEntry, err error) {
	latest := tx.Model(&models.AuditEntry{}).Where("user_id = ?", report.UserID).Order(`"timestamp" DESC`).Limit(maxSearched)
	if report.ConversationID != "" {
		latest = inConversation(latest, report.ConversationID)
	}
	similar := tx.Table("(?) AS audit_entries", latest).Where("caller_id = ?", report.CallerID).
		Where("call_id = nullif(?, '') OR (conversation_id = ? AND resource = ?)", report.CallID, report.ConversationID, report.Resource).
		Select("*, sum(octet_length(resource) + coalesce(octet_length(also::text), 0) + coalesce(octet_length(arguments), 0)) OVER (ORDER BY id DESC) AS bytes").
		Order("id DESC").Limit(maxSimilar)
	err = tx.Table("(?) AS audit_entries", similar).Where("bytes <= ?", maxSimilarBytes).Omit("rule", "reason").Order("id DESC").Find(&entries).Error
	if err != nil {
		return nil, err
	}
	slices.Reverse(entries)
	return entries, attachReports(tx.Select("check_id"), entries) // A check's report need not be like this one.
}

// judge gives a report what was said of its call, which is nil if nothing was.
func judge(report *models.AuditEntry, own *call) {
	report.Result, report.DecidedBy = policy.Denied, policy.StageDefaultDeny
	if own == nil {
		report.Flag, report.Reason = new(models.FlagUnchecked), "it ran with no check"
		return
	}
	last := own.last()
	report.CheckID, report.RequestID = &last.ID, last.RequestID
	report.ProjectID, report.ConversationID = cmp.Or(last.ProjectID, report.ProjectID), last.ConversationID
	if !covers(last, report) {
		report.Flag, report.Reason = new(models.FlagChanged), "what ran is not what was checked"
		return
	}
	report.Result, report.DecidedBy = last.Result, last.DecidedBy
	switch {
	case last.Result == policy.Allowed:
		report.Reason = "it ran as allowed"
	case last.Result == policy.AskUser:
		report.Flag, report.Reason = new(models.FlagUnanswered), "it ran while its request was pending"
	case last.DecidedBy == policy.StageUnanswered:
		report.Flag, report.Reason = new(models.FlagUnanswered), "it ran after its request had expired or was cancelled"
	default:
		report.Flag, report.Reason = new(models.FlagDenied), "it ran after a denial"
	}
}

// attachReports gives each check the report of its call.
func attachReports(db *gorm.DB, entries []*models.AuditEntry) error {
	byID, ids := map[int64]*models.AuditEntry{}, []int64{}
	for _, entry := range entries {
		byID[entry.ID], ids = entry, append(ids, entry.ID)
	}
	var reports []*models.AuditEntry
	if err := db.Find(&reports, "check_id IN ?", ids).Error; err != nil {
		return fmt.Errorf("read the reports of checks: %w", err)
	}
	for _, report := range reports {
		check := byID[*report.CheckID]
		check.Report, report.Caller = report, check.Caller
	}
	return nil
}
