package audit

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const addEntriesSQL = `INSERT INTO audit_entries ("timestamp", user_id, caller_id, permission_type, resource, access, tool, cwd, project_id,
	conversation_id, run_id, result, decided_by, reason, answered_by_user_id, request_id)
	SELECT $2, 'owner', 'agent', 'FUNCTION', 'f' || n, '', '', '', '', '', '', 'DENIED', 'ACL', 'why', '', '' FROM generate_series(1, $1::int) n`

type testChain struct {
	*Chain
	t *testing.T
}

func newTestChain(t *testing.T) testChain { return testChain{NewChain(pgtest.Open(t)), t} }

func (c testChain) exec(statement string, args ...any) {
	c.t.Helper()
	_, err := c.db.Pool.Exec(c.t.Context(), statement, args...)
	require.NoError(c.t, err)
}

func (c testChain) addSealed(count int, at time.Time) {
	c.t.Helper()
	c.exec(addEntriesSQL, count, at)
	require.NoError(c.t, c.Seal(c.t.Context()))
}

func (c testChain) report(kept Head) *Report {
	c.t.Helper()
	report, err := c.Verify(c.t.Context(), kept)
	require.NoError(c.t, err)
	return report
}

func copyEntryTo(id string) string {
	return "CREATE TEMP TABLE copied AS SELECT * FROM audit_entries ORDER BY id LIMIT 1; UPDATE copied SET id = " + id + "; INSERT INTO audit_entries TABLE copied"
}

func TestTheChainCoversFurtherActions(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	c.exec(addEntriesSQL, 3, time.Now())
	c.exec(`UPDATE audit_entries SET also = '[{"resource": "a"}]'`)
	require.NoError(t, c.Seal(t.Context()))
	c.exec(`UPDATE audit_entries SET also = NULL WHERE id = 1; UPDATE audit_entries SET also = '[{"resource": "b"}]' WHERE id = 2`)
	assert.Equal(t, []string{"audit entry 1 was edited", "audit entry 2 was edited"}, c.report(Head{}).Problems)
}

func TestVerifyNamesWhatWasChanged(t *testing.T) {
	t.Parallel()
	for statement, want := range map[string]string{
		"SELECT": "",
		"UPDATE audit_entries SET result = 'ALLOWED' WHERE id = 2":                        "audit entry 2 was edited",
		"UPDATE audit_entries SET also = '[]' WHERE id = 2":                               "audit entry 2 was edited",
		"UPDATE audit_entries SET rule = 'null' WHERE id = 2":                             "audit entry 2 was edited",
		"UPDATE audit_entries SET resource = 'f', access = '2' WHERE id = 2":              "audit entry 2 was edited",
		`UPDATE audit_entries SET "timestamp" = "timestamp" + '1 microsecond' WHERE id=1`: "audit entry 1 was edited",
		"DELETE FROM audit_entries WHERE id = 1":                                          "audit entry 1 is missing",
		"DELETE FROM audit_entries WHERE id = 7":                                          "audit entry 7 is missing",
		copyEntryTo("4"):                                                                  "audit entry 4 was inserted",
		copyEntryTo("-5"):                                                                 "audit entry -5 was inserted",
		copyEntryTo("1000"):                                                               "audit entry 1000 was inserted",
		"UPDATE admin_events SET before = ''":                                             "admin event 1 was edited",
		"DELETE FROM admin_events":                                                        "admin event 1 is missing",
		"UPDATE audit_links SET newest = 'epoch' WHERE number = 1":                        "link 1 of the chain was edited, or the one before it",
		"DELETE FROM audit_links WHERE number = 2; DELETE FROM admin_events":              "the chain lacks links 2 to 2",
		"DELETE FROM audit_links WHERE number = 3; DELETE FROM audit_entries WHERE id > 3": "the chain ends at link 2, before the kept head: " +
			"it was cut short, or restored from an older backup",
		"INSERT INTO audit_links VALUES (0, 'removal', 3, 3, now(), now(), '', '', '', 3); DELETE FROM audit_entries WHERE id <= 3": "a removal " +
			"of the audit entries up to 3 is not part of the chain",
	} {
		c := newTestChain(t)
		c.exec(`INSERT INTO admin_events ("timestamp", actor_user_id, action, target) VALUES (now(), 'admin', 'rule.create', 'r')`)
		c.addSealed(3, time.Now())
		c.exec("SELECT nextval('audit_entries_id_seq')")
		c.addSealed(3, time.Now())
		kept := c.report(Head{}).Head
		c.exec(statement)
		assert.Equal(t, want, strings.Join(c.report(kept).Problems, "\n"), statement)
	}
}

func TestTheChainCoversEveryColumn(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	for _, table := range tables {
		var columns []string
		require.NoError(t, c.db.Pool.QueryRow(t.Context(),
			"SELECT array_agg(column_name::text) FROM information_schema.columns WHERE table_name = $1", table.name).Scan(&columns))
		assert.ElementsMatch(t, columns, strings.Fields(strings.NewReplacer(",", " ", `"`, "").Replace(table.columns)))
	}
}

func TestSealingWaitsForAnEarlierIDAndHoldsUpNoWriter(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	slow, err := c.db.Pool.Begin(t.Context())
	require.NoError(t, err)
	_, err = slow.Exec(t.Context(), addEntriesSQL, 1, time.Now())
	require.NoError(t, err)
	c.exec(addEntriesSQL, 1, time.Now())
	require.ErrorContains(t, c.Seal(t.Context()), "still being written")
	require.NoError(t, slow.Commit(t.Context()))

	c.addSealed(0, time.Now())
	report := c.report(Head{})
	assert.Empty(t, report.Problems)
	assert.EqualValues(t, 2, report.Entries)
}

func TestReplicasSealAndRemoveAtOnce(t *testing.T) {
	t.Parallel()
	c, cutoff := newTestChain(t), time.Now()
	var replicas sync.WaitGroup
	for range 4 {
		replicas.Go(func() {
			for range 5 {
				_, err := c.db.Pool.Exec(t.Context(), addEntriesSQL, 600, cutoff.Add(-time.Hour))
				assert.NoError(t, err)
				assert.NoError(t, c.Seal(t.Context()))
				assert.NoError(t, c.RemoveBefore(t.Context(), cutoff))
			}
		})
	}
	replicas.Wait()
	report := c.report(Head{})
	assert.Empty(t, report.Problems)
	assert.EqualValues(t, 4*5*600, report.Removed)
}

func TestRetentionKeepsTheChainVerifiableAndKeepsEvidence(t *testing.T) {
	t.Parallel()
	c, old := newTestChain(t), time.Now().Add(-time.Hour).Truncate(time.Second).UTC()
	c.addSealed(2*linkRows+1, old)
	kept := c.report(Head{}).Head
	c.addSealed(1, old.Add(time.Minute))
	c.addSealed(1, time.Now())
	require.NoError(t, c.RemoveBefore(t.Context(), old.Add(time.Second)))
	report := c.report(kept)
	assert.Equal(t, &Report{Head: report.Head, Entries: 2, Removed: 2*linkRows + 1, RemovedUntil: old}, report)

	c.exec("UPDATE audit_entries SET reason = '' WHERE id = 10002")
	require.ErrorContains(t, c.RemoveBefore(t.Context(), time.Now()), "differ from their seal")
	c.exec(copyEntryTo("7"))
	assert.Equal(t, []string{"audit entry 10002 was edited", "audit entry 7 was inserted"}, c.report(kept).Problems)
}

func BenchmarkSeal(b *testing.B) {
	chain := NewChain(pgtest.Open(b))
	for b.Loop() {
		b.StopTimer()
		_, err := chain.db.Pool.Exec(b.Context(), addEntriesSQL, linkRows, time.Now())
		require.NoError(b, err)
		b.StartTimer()
		require.NoError(b, chain.Seal(b.Context()))
	}
	b.ReportMetric(float64(b.N*linkRows)/b.Elapsed().Seconds(), "rows/s")
}

func TestTheChainCoversReports(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	c.exec(addEntriesSQL, 4, time.Now())
	c.exec(`UPDATE audit_entries SET outcome = 'FAILED', flag = 'DENIED' WHERE id < 4`)
	require.NoError(t, c.Seal(t.Context()))
	c.exec(`UPDATE audit_entries SET flag = NULL WHERE id = 1; UPDATE audit_entries SET call_id = outcome, outcome = flag, flag = NULL WHERE id = 2;
		UPDATE audit_entries SET check_id = 1 WHERE id = 4`)
	assert.Equal(t, []string{"audit entry 1 was edited", "audit entry 2 was edited", "audit entry 4 was edited"}, c.report(Head{}).Problems)
}

func TestAnOlderServerCannotSealRowsThatItSeesInPart(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	for format, refusal := range map[string]string{"": `"format"`, ", 2": "older than the database"} {
		_, err := c.db.Pool.Exec(t.Context(), "INSERT INTO audit_links VALUES (1, 'entries', 1, 1, now(), now(), '', '', ''"+format+")")
		require.ErrorContains(t, err, refusal)
	}
}

func TestTheChainCoversArguments(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	c.exec(addEntriesSQL, 4, time.Now())
	c.exec(`UPDATE audit_entries SET arguments = '{"id":1}' WHERE id < 3`)
	require.NoError(t, c.Seal(t.Context()))
	c.exec(`UPDATE audit_entries SET arguments = NULL WHERE id = 1; UPDATE audit_entries SET arguments = '{"id":2}' WHERE id IN (2, 3)`)
	assert.Equal(t, []string{"audit entry 1 was edited", "audit entry 2 was edited", "audit entry 3 was edited"}, c.report(Head{}).Problems)
}
