package audit

import (
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// repeatWindow is how long a report can be repeated when no key or call id shows that it is the same.
const repeatWindow = time.Minute

// call is the entries of one tool call: its check and, if that asked, those up to the request's end.
type call struct {
	entries  []*models.AuditEntry
	reported bool
}

func (c *call) last() *models.AuditEntry { return c.entries[len(c.entries)-1] }

func (c *call) hasID(id string) bool {
	return slices.ContainsFunc(c.entries, func(e *models.AuditEntry) bool { return e.CallID == id })
}

func (c *call) isNamed() bool {
	return slices.ContainsFunc(c.entries, func(e *models.AuditEntry) bool { return e.CallID != "" })
}

// history is what a caller did before a report, oldest first.
type history struct {
	calls   []*call
	reports []*models.AuditEntry
}

func historyOf(entries []*models.AuditEntry) (h history) {
	asking := map[string]*call{}
	for _, e := range entries {
		if e.Outcome != nil {
			h.reports = append(h.reports, e)
			continue
		}
		c := asking[e.RequestID]
		// An answer that came after the agent gave up belongs to no call.
		if c == nil && e.Result == policy.AskUser && e.AnsweredByUserID != "" {
			continue
		}
		if c == nil {
			c = &call{}
			h.calls = append(h.calls, c)
		}
		c.entries, c.reported = append(c.entries, e), c.reported || e.Report != nil
		if delete(asking, e.RequestID); e.Result == policy.AskUser {
			asking[e.RequestID] = c
		}
	}
	return h
}

// callOf returns the latest call that a report can be about, or nil. Some agents use an id again, so one
// that has the same actions goes first.
func (h history) callOf(report *models.AuditEntry) *call {
	named := func(c *call) bool { return report.CallID != "" && c.hasID(report.CallID) }
	same := func(c *call) bool { return covers(c.last(), report) }
	for _, fits := range []func(*call) bool{
		func(c *call) bool { return named(c) && same(c) },
		named,
		func(c *call) bool { return same(c) && (report.CallID == "" || !c.isNamed()) },
	} {
		if c := latest(h.calls, func(c *call) bool { return !c.reported && fits(c) }); c != nil {
			return c
		}
	}
	return nil
}

// repeatedBy returns the earlier report that this one repeats, or nil. own is the call that it would otherwise be about.
func (h history) repeatedBy(report *models.AuditEntry, own *call) *models.AuditEntry {
	key := report.ReportKey
	hasKey := func(r *models.AuditEntry) bool { return r.ReportKey != nil && *r.ReportKey == *key }
	if key != nil && report.CallID == "" {
		return latest(h.reports, hasKey)
	}
	first := latest(h.reports, func(r *models.AuditEntry) bool { return r.CallID == report.CallID && covers(r, report) })
	if first == nil || own != nil && own.entries[0].ID > first.ID && (report.CallID == "" || own.hasID(report.CallID)) {
		return nil // The call was checked anew since.
	}
	isLate := report.Timestamp.Sub(first.Timestamp) > repeatWindow
	if key != nil && !hasKey(first) && isLate {
		return nil // Two hooks may report one call, but not so far apart: the agent has used the id again.
	}
	if report.CallID != "" {
		return first
	}
	ranAlongside := own != nil && own.last().Result == policy.Allowed
	if ranAlongside || *first.Outcome != *report.Outcome || isLate {
		return nil
	}
	return first
}

func latest[T any](items []*T, fits func(*T) bool) *T {
	for _, item := range slices.Backward(items) {
		if fits(item) {
			return item
		}
	}
	return nil
}

// covers reports whether an entry has every action of a report. Folders are not compared, since a call may
// change the agent's. Arguments are compared as the log has them, and only where both sides give some.
func covers(e, report *models.AuditEntry) bool {
	bare := func(a policy.Action) policy.Action {
		a.Cwd, a.Arguments = "", ""
		return a
	}
	checked := map[policy.Action][]string{}
	for _, a := range e.Actions() {
		checked[bare(a)] = append(checked[bare(a)], a.Arguments)
	}
	return !slices.ContainsFunc(report.Actions(), func(a policy.Action) bool {
		return !slices.ContainsFunc(checked[bare(a)], func(arguments string) bool {
			return arguments == "" || a.Arguments == "" || policy.SameArguments(arguments, a.Arguments)
		})
	})
}
