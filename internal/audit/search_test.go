package audit

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/page"
	"github.com/gatehouse-agents/gatehouse/policy"
)

var auditor = auth.Principal{UserID: "auditor", Role: auth.RoleAuditor}

func (c testChain) add(at time.Time, resource, result string) {
	c.t.Helper()
	c.exec(strings.NewReplacer("'f' || n", "$3", "'DENIED'", "$4").Replace(addEntriesSQL), 1, at, resource, result)
}

func (c testChain) startBlock() {
	c.exec("SELECT setval('audit_entries_id_seq', nextval('audit_entries_id_seq') + $1)", blockIDs)
}

func (c testChain) search(filter Filter) (ids []int64) {
	c.t.Helper()
	for request := (page.Request{First: 4}); ; {
		found, err := NewLog(c.db).Entries(c.t.Context(), auditor, &filter, request)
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
	for i := range 200 {
		// Replicas' clocks differ, so blocks overlap in time, and some rows share a time.
		at := start.Add(time.Duration(i+random.IntN(4)-60*(random.IntN(50)/49)) * time.Second)
		c.add(at, words[random.IntN(len(words))]+words[random.IntN(len(words))], []string{"DENIED", "ALLOWED"}[random.IntN(10)/9])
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
				assert.Equal(t, want, c.search(Filter{ResourceContains: text, Result: result}), "%q %s", text, result)
			}
		}
	}
	compare()
	require.NoError(t, c.RemoveBefore(t.Context(), start.Add(100*time.Second)))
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
	assert.Equal(t, "2662496390 [21945 13033 26459 19379 31738 19069]", fmt.Sprint(crc32.ChecksumIEEE([]byte(all.String())), bits))
}

func TestASearchPassesOverBlocksThatLackItsTerms(t *testing.T) {
	t.Parallel()
	c, start := newTestChain(t), time.Now().Add(-time.Hour)
	for i, resource := range []string{"first", "second", "third"} {
		c.add(start.Add(time.Duration(i)*time.Minute), resource, "DENIED")
		require.NoError(t, c.Seal(t.Context()))
		c.startBlock()
	}
	for want, filters := range map[int][]Filter{
		0: {{ResourceContains: "fourth"}, {Result: policy.Allowed}, {PermissionType: new(policy.FileAccess)}, {DecidedBy: new(policy.Stage("CURATOR"))}},
		1: {{ResourceContains: "SECOND"}},
		3: {{Result: policy.Denied, PermissionType: new(policy.Function), DecidedBy: new(policy.Stage("ACL"))}},
	} {
		for _, filter := range filters {
			var spans []string
			require.NoError(t, spansWith(c.db.DB, filter.bits()).Scan(&spans).Error)
			assert.Len(t, spans, want, filter)
			assert.Len(t, c.search(filter), want, filter)
		}
	}

	require.NoError(t, c.RemoveBefore(t.Context(), time.Now()))
	var left int64
	require.NoError(t, c.db.Table("audit_sketches").Count(&left).Error)
	assert.EqualValues(t, 1, left, "only the last block can still grow")
}
