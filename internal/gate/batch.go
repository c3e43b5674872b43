package gate

import (
	"slices"

	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// item is one input on its way to an answer.
type item struct {
	in       *Input
	caller   *models.Caller
	check    models.Check
	subject  *snapshot.Case
	decision *models.Decision
	ruleIDs  []string
	entry    *models.AuditEntry
}

func (it *item) key() approval.Key {
	return approval.Key{CallerID: it.caller.ID, Name: it.in.IdempotencyKey}
}

type batch []*item

func (b batch) until(last func(*models.Decision) bool) batch {
	if i := slices.IndexFunc(b, func(it *item) bool { return last(it.decision) }); i >= 0 {
		return b[:i+1]
	}
	return b
}

func (b batch) asks() bool {
	return slices.ContainsFunc(b, func(it *item) bool { return it.decision.Result == policy.AskUser })
}

func (b batch) keys() (keys []approval.Key) {
	for _, it := range b {
		if it.in.IdempotencyKey != "" {
			keys = append(keys, it.key())
		}
	}
	return keys
}

func (b batch) entries() []*models.AuditEntry {
	entries := make([]*models.AuditEntry, len(b))
	for i, it := range b {
		it.entry = it.decision.Entry(it.check, it.subject.Request.Now)
		it.entry.CallID, entries[i] = it.in.CallID, it.entry
	}
	return entries
}
