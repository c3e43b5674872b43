package audit

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/models"
)

func TestAReportReadsOnlyTheNewestOfVeryLargeEntries(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	c.exec(addEntriesSQL, 40, time.Now())
	c.exec("UPDATE audit_entries SET call_id = 'call', resource = repeat('x', $1)", 1<<20)
	report := &models.AuditEntry{Check: models.Check{UserID: "owner", CallerID: "agent"}, CallID: "call"}
	entries, err := similarTo(c.db.WithContext(t.Context()), report)
	require.NoError(t, err)
	require.Len(t, entries, maxSimilarBytes>>20)
	assert.EqualValues(t, 40, entries[len(entries)-1].ID)
}
