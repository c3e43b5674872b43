package audit

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

var auditor = auth.Principal{UserID: "auditor", Role: auth.RoleAuditor}

func (c testChain) add(at time.Time, resource, result, caller string) {
	c.t.Helper()
	c.exec(strings.NewReplacer("'f' || n", "$3", "'DENIED'", "$4", "'agent'", "$5").Replace(addEntriesSQL), 1, at, resource, result, caller)
}

type reader = func(*Log, context.Context, auth.Principal, *Filter, page.Request) (*page.Of[models.AuditEntry], error)

func (c testChain) idsBy(read reader, filter Filter) (ids []int64) {
	c.t.Helper()
	for request := (page.Request{First: 4}); ; {
		found, err := read(NewLog(c.db), c.t.Context(), auditor, &filter, request)
		require.NoError(c.t, err)
		for _, entry := range found.Nodes {
			ids = append(ids, entry.ID)
		}
		if !found.PageInfo.HasNextPage {
			return ids
		}
		request.After = *found.PageInfo.EndCursor
	}
}

func TestASearchFindsWhatAScanFinds(t *testing.T) {
	t.Parallel()
	c, random, start := newTestChain(t), rand.New(rand.NewPCG(1, 2)), time.Now().Add(-time.Hour)
	words := []string{"/srv/Notes.md", "git PUSH", "机密文件", "İstanbul", "ΟΔΟΣ", "ПАРОЛЬ", "100%_\\?", "\u212aelvin", "x"}
	callers := []string{"busy", "busy", "busy", "busy", "unregistered", "rare"}
	c.exec(`INSERT INTO users (id, name, email, role) VALUES ('owner', '', '', 'USER');
		INSERT INTO callers (id, owner_user_id, name, is_curator, use_default_callback, created_at)
		SELECT unnest('{busy, rare, idle}'::text[]), 'owner', '', false, true, now()`)
	for i := range 200 {
		// Replicas' clocks differ, so ids and times disagree, and some rows share a time.
		at := start.Add(time.Duration(i+random.IntN(4)-60*(random.IntN(50)/49)) * time.Second)
		c.add(at, words[random.IntN(len(words))]+words[random.IntN(len(words))], []string{"DENIED", "ALLOWED"}[random.IntN(10)/9],
			callers[random.IntN(len(callers))])
		if i < 190 && random.IntN(3) == 0 {
			require.NoError(t, c.Seal(t.Context()))
		}
	}
	compare := func() {
		for _, text := range append(words, "", "notes", "push机", "机", "stanbul", "istanbul", "οδος", "пароль", "kelvin", "nowhere", strings.Join(words, "")) {
			for _, result := range []policy.Result{"", policy.Allowed, policy.AskUser} {
				var want []int64
				require.NoError(t, c.db.Pool.QueryRow(t.Context(), `SELECT array_agg(id ORDER BY "timestamp" DESC, id DESC) FROM audit_entries
					WHERE strpos(lower(resource), lower($1)) > 0 AND $2 IN ('', result)`, text, result).Scan(&want))
				assert.Equal(t, want, c.idsBy((*Log).Entries, Filter{ResourceContains: text, Result: result}), "%q %s", text, result)
			}
		}
		for _, caller := range []string{"busy", "unregistered", "rare", "idle", "unknown"} {
			for _, text := range []string{"", "notes"} {
				var newest, written []int64
				require.NoError(t, c.db.Pool.QueryRow(t.Context(), `SELECT array_agg(id ORDER BY "timestamp" DESC, id DESC), array_agg(id ORDER BY id)
					FROM audit_entries WHERE caller_id = $1 AND strpos(lower(resource), $2) > 0`, caller, text).Scan(&newest, &written))
				filter := Filter{CallerID: caller, ResourceContains: text}
				assert.Equal(t, newest, c.idsBy((*Log).Entries, filter), filter)
				assert.Equal(t, written, c.idsBy((*Log).Feed, filter), filter)
			}
			var lately []int64
			filter := Filter{CallerID: caller, Since: new(start.Add(120 * time.Second)), Until: new(start.Add(170 * time.Second))}
			require.NoError(t, c.db.Pool.QueryRow(t.Context(), `SELECT array_agg(id ORDER BY id) FROM audit_entries
				WHERE caller_id = $1 AND "timestamp" >= $2 AND "timestamp" < $3`, caller, filter.Since, filter.Until).Scan(&lately))
			assert.Equal(t, lately, c.idsBy((*Log).Feed, filter), filter)
		}
	}
	compare()
	require.NoError(t, c.RemoveBefore(t.Context(), start.Add(100*time.Second)))
	compare()
	assert.Empty(t, c.report(Head{}).Problems)
}

func TestASearchThatRunsOutOfTimeSaysSo(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	c.addSealed(1, time.Now())
	blocker, err := c.db.Pool.Begin(t.Context())
	require.NoError(t, err)
	defer func() { require.NoError(t, blocker.Rollback(t.Context())) }()
	_, err = blocker.Exec(t.Context(), "LOCK audit_entries")
	require.NoError(t, err)

	log, filter := &Log{db: c.db, maxSearch: 50 * time.Millisecond}, &Filter{ResourceContains: "f1"}
	_, entries := log.Entries(t.Context(), auditor, filter, page.Request{First: 1})
	_, feed := log.Feed(t.Context(), auditor, filter, page.Request{First: 1})
	_, counts := log.Counts(t.Context(), auditor, filter, 3600)
	for _, err := range []error{entries, feed, counts} {
		assert.Equal(t, fault.LimitExceeded, fault.CodeOf(err))
		assert.ErrorContains(t, err, "narrow it with since and until")
	}
}

func TestACallersFeedShowsARowBelowTheFirstID(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	c.addSealed(1, time.Now())
	c.exec(copyEntryTo("-5"))
	assert.Equal(t, []int64{-5, 1}, c.idsBy((*Log).Feed, Filter{CallerID: "agent"}))
}

func TestConversationsAndFlagsAreFoundByIndex(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	c.exec(strings.Replace(addEntriesSQL, "'', '', 'DENIED'", "'c' || n / 20, '', 'DENIED'", 1), 20000, time.Now())
	c.exec("ANALYZE audit_entries")
	for index, filter := range map[string]*Filter{"audit_entries_conversation": {ConversationID: "c7"}, "audit_entries_flagged": {Flagged: true}} {
		for _, order := range []string{"id", `"timestamp" DESC, id DESC`} {
			query, err := NewLog(c.db).matching(t.Context(), auditor, filter)
			require.NoError(t, err)
			statement := query.ToSQL(func(tx *gorm.DB) *gorm.DB { return tx.Order(order).Limit(50).Find(&[]models.AuditEntry{}) })
			var plan []string
			require.NoError(t, c.db.Raw("EXPLAIN "+statement).Scan(&plan).Error)
			assert.Contains(t, strings.Join(plan, "\n"), index, statement)
		}
	}
}
