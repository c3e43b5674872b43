package audit

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func TestAGroupLosesOnlyItsStaleAndBadSubmissions(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	c.exec("INSERT INTO users (id, version) VALUES ('a', 2), ('B', 3), ('é', 4); UPDATE policy_state SET version = 7")
	submit := func(user string, version, global int64, resources ...string) *submission {
		s := &submission{versions: snapshot.Versions{UserID: user, User: version, Global: global}, done: make(chan error, 1)}
		for _, resource := range resources {
			s.entries = append(s.entries, &models.AuditEntry{Timestamp: time.Now(), Check: models.Check{UserID: user, Action: policy.Action{Resource: resource}}})
		}
		return s
	}
	for name, odd := range map[string]*submission{
		"an old version of a user who is also fresh": submit("a", 1, 7, "x"),
		"another user's version":                     submit("B", 2, 7, "x"),
		"an old shared version":                      submit("a", 2, 6, "x"),
		"a user who is gone":                         submit("c", 4, 7, "x"),
		"bad text":                                   submit("a", 2, 7, "x", "\xff"),
	} {
		c.exec("TRUNCATE audit_entries")
		good := []*submission{submit("é", 4, 7, "1", "2"), submit("a", 2, 7, "3"), submit("B", 3, 7, "4"), submit("a", 2, 7, "5")}
		(&lane{db: c.db}).commit(t.Context(), []*submission{good[0], good[1], odd, good[2], good[3]})

		if err := <-odd.done; name == "bad text" {
			assert.Equal(t, fault.Unavailable, fault.CodeOf(err))
		} else {
			require.ErrorIs(t, err, snapshot.ErrStale, name)
		}
		var want, rows []*models.AuditEntry
		for _, s := range good {
			require.NoError(t, <-s.done, name)
			for _, entry := range s.entries {
				want = append(want, &models.AuditEntry{ID: entry.ID, Check: entry.Check})
			}
		}
		require.NoError(t, c.db.Select("id", "user_id", "resource", "rule").Order("resource").Find(&rows).Error)
		assert.Equal(t, want, rows, name)
	}
}

func TestRowsThatFailOnlyAtCommitAreNotAnswered(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	c.exec(`INSERT INTO users (id, version) VALUES ('a', 2); UPDATE policy_state SET version = 7;
		CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'no'; END$$;
		CREATE CONSTRAINT TRIGGER refuse AFTER INSERT ON audit_entries INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse()`)
	entry := &models.AuditEntry{Timestamp: time.Now(), Check: models.Check{UserID: "a"}}
	s := &submission{versions: snapshot.Versions{UserID: "a", User: 2, Global: 7}, entries: []*models.AuditEntry{entry}, done: make(chan error, 1)}

	(&lane{db: c.db}).commit(t.Context(), []*submission{s})

	assert.Equal(t, fault.Unavailable, fault.CodeOf(<-s.done))
	assert.Zero(t, entry.ID)
}

func TestAGroupReadsOnlyItsOwnUsers(t *testing.T) {
	t.Parallel()
	for statement, parameters := range map[string]int{insertFreshSQL: 21, currentVersionsSQL: 1} {
		c := newTestChain(t)
		c.exec("INSERT INTO users (id) SELECT 'user-' || n FROM generate_series(1, 1000) n; ANALYZE users")
		assert.Contains(t, pgtest.GenericPlan(t, c.db, statement, parameters), "Index Scan using users_pkey")
	}
}
