package audit

import (
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

var auditor = auth.Principal{UserID: "auditor", Role: auth.RoleAuditor}

func (c testChain) add(at time.Time, resource, result, caller string) {
	c.t.Helper()
	c.exec(strings.NewReplacer("'f' || n", "$3", "'DENIED'", "$4", "'agent'", "$5").Replace(addEntriesSQL), 1, at, resource, result, caller)
}

func (c testChain) startBlock() {
	c.exec("SELECT setval('audit_entries_id_seq', nextval('audit_entries_id_seq') + $1)", blockIDs)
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
		// Replicas' clocks differ, so blocks overlap in time, and some rows share a time.
		at := start.Add(time.Duration(i+random.IntN(4)-60*(random.IntN(50)/49)) * time.Second)
		c.add(at, words[random.IntN(len(words))]+words[random.IntN(len(words))], []string{"DENIED", "ALLOWED"}[random.IntN(10)/9],
			callers[random.IntN(len(callers))])
		if i < 190 && random.IntN(3) == 0 {
			require.NoError(t, c.Seal(t.Context()))
		}
		if random.IntN(4) == 0 {
			c.startBlock()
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
	require.NoError(t, c.RebuildSketches(t.Context()))
	compare()
	assert.Empty(t, c.report(Head{}).Problems)
}

func TestSketchesJoinEveryPairOfLettersInAFormatThatNeverChanges(t *testing.T) {
	var all strings.Builder
	for letter := range unicode.MaxRune {
		for _, lower := range []rune{unicode.ToLower(letter), unicode.TurkishCase.ToLower(letter)} {
			if foldCase(lower) != foldCase(letter) {
				t.Errorf("%U and %U are kept apart", letter, lower)
			}
		}
		all.WriteRune(foldCase(letter))
	}
	bits := []int{wordBit([]byte("DENIED"))}
	textBits("Git 密", func(bit int) { bits = append(bits, bit) })
	callerBits([]byte("agent"), func(bit int) { bits = append(bits, bit) })
	assert.Equal(t, "2662496390 [21945 13033 26459 19379 31738 19069 52209 59670]", fmt.Sprint(crc32.ChecksumIEEE([]byte(all.String())), bits))
}

func TestASearchPassesOverBlocksThatLackItsTerms(t *testing.T) {
	t.Parallel()
	c, start := newTestChain(t), time.Now().Add(-time.Hour)
	for i, resource := range []string{"first", "second", "third"} {
		c.add(start.Add(time.Duration(i)*time.Minute), resource, "DENIED", resource+" agent")
		require.NoError(t, c.Seal(t.Context()))
		c.startBlock()
	}
	// As an upgrade leaves the bits that older sketches lack.
	c.exec("UPDATE audit_sketches SET terms = terms | ~terms")
	require.NoError(t, c.RebuildSketches(t.Context()))
	var lately []map[string]any
	require.NoError(t, idsWith(c.db.DB, &Filter{Since: new(start.Add(90 * time.Second))}, 0).Scan(&lately).Error)
	assert.Len(t, lately, 2, "the third block, and the unsealed ids")
	for want, filters := range map[int][]Filter{
		0: {{ResourceContains: "fourth"}, {Result: policy.Allowed}, {PermissionType: new(policy.FileAccess)}, {DecidedBy: new(policy.Stage("CURATOR"))}, {CallerID: "idle"}},
		1: {{ResourceContains: "SECOND"}, {CallerID: "second agent"}},
		3: {{Result: policy.Denied, PermissionType: new(policy.Function), DecidedBy: new(policy.Stage("ACL"))}},
	} {
		for _, filter := range filters {
			var spans []string
			require.NoError(t, spansWith(c.db.DB, filter.bits()).Scan(&spans).Error)
			assert.Len(t, spans, want, filter)
			assert.Len(t, c.idsBy((*Log).Entries, filter), want, filter)
			var ids []map[string]any
			require.NoError(t, idsWith(c.db.DB, &filter, 0).Scan(&ids).Error)
			assert.Len(t, ids, want+1, "those, and the unsealed ids: %v", filter)
		}
	}

	require.NoError(t, c.RemoveBefore(t.Context(), time.Now()))
	var left int64
	require.NoError(t, c.db.Table("audit_sketches").Count(&left).Error)
	assert.EqualValues(t, 1, left, "only the last block can still grow")
}

func TestASearchStopsReadingOnceItsPageIsFull(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	c.exec(strings.NewReplacer("$2", "now() - n * interval '1s'", "'owner'", "'owner' || n % 10", "'agent'", "'agent' || n % 100").Replace(addEntriesSQL), 20_000)
	require.NoError(t, c.Seal(t.Context()))
	c.exec("ANALYZE audit_entries; CREATE SEQUENCE reads")
	filter := &Filter{UserID: "owner7", CallerID: "agent7", Result: policy.Denied}
	query, err := NewLog(c.db).matching(t.Context(), auditor, filter)
	require.NoError(t, err)

	found, err := page.NewestWithin(c.db.DB, query.Where("nextval('reads') > 0"), spansWith(c.db.DB, filter.bits()), page.Request{First: 10}, momentOf)
	require.NoError(t, err)
	assert.Len(t, found.Nodes, 10)
	var reads int
	require.NoError(t, c.db.Raw("SELECT last_value FROM reads").Scan(&reads).Error)
	assert.Less(t, reads, 50, "of 200 that match")
}

func TestAFeedPrefersANarrowIndexToTheSketches(t *testing.T) {
	assert.True(t, (&Filter{CallerID: "agent", UserID: "owner"}).feedsBySketch())
	for _, filter := range []Filter{{RunID: "r"}, {RequestID: "r"}, {AnsweredByUserID: "u"}, {ProjectID: "p"}} {
		filter.CallerID = "agent"
		assert.False(t, filter.feedsBySketch(), filter)
	}
}

func TestARebuildKeepsWhatItPutInABlockThatHasSinceGrown(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	for after, caller := range []string{"early", "late"} {
		c.add(time.Now(), "file", "DENIED", caller)
		require.NoError(t, c.Seal(t.Context()))
		require.NoError(t, c.locked(t.Context(), func(tx pgx.Tx) error {
			return rebuildSketch(t.Context(), tx, []int64{beforeAll, 1}[after], int64(after+1))
		}))
	}
	assert.Equal(t, []int64{1}, c.idsBy((*Log).Entries, Filter{CallerID: "early"}))
}

func TestACallersFeedShowsARowBelowTheFirstID(t *testing.T) {
	t.Parallel()
	c := newTestChain(t)
	c.addSealed(1, time.Now())
	c.exec(copyEntryTo("-5"))
	assert.Equal(t, []int64{-5, 1}, c.idsBy((*Log).Feed, Filter{CallerID: "agent"}))
}
