package audit

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/gatehouse-agents/gatehouse/models"
)

// One statement compares versions and inserts, so that a check needs one round
// trip. It takes no row lock: a change that commits later was not yet
// acknowledged when these checks began. The entries' arrays are unnested in a
// select list, which streams them, where FROM would first store each one.
const insertFreshSQL = `
WITH fresh AS MATERIALIZED (
    SELECT nextval('audit_entries_id_seq') AS id, e.*
    FROM (SELECT generate_series(1, cardinality($4::int[])) AS place, unnest($4::int[]) AS submission, unnest($5::timestamptz[]) AS at,
                 unnest($6::text[]) AS user_id, unnest($7::text[]) AS caller_id, unnest($8::text[]) AS permission_type,
                 unnest($9::text[]) AS resource, unnest($10::text[]) AS access, unnest($11::text[]) AS tool, unnest($12::text[]) AS cwd,
                 unnest($13::text[]) AS project_id, unnest($14::text[]) AS conversation_id, unnest($15::text[]) AS run_id,
                 unnest($16::text[]) AS result, unnest($17::text[]) AS decided_by, unnest($18::text[]) AS reason, unnest($19::text[]) AS rule) e
    WHERE (SELECT array_agg(s.global_version = (SELECT version FROM policy_state)
                            AND s.user_version = (SELECT version FROM users WHERE users.id = s.user_id) ORDER BY s.number)
           FROM unnest($1::bigint[], $2::bigint[], $3::text[]) WITH ORDINALITY AS s(global_version, user_version, user_id, number))[e.submission]
), written AS (
    INSERT INTO audit_entries (id, "timestamp", user_id, caller_id, permission_type, resource, access, tool, cwd, project_id,
                               conversation_id, run_id, result, decided_by, reason, rule, answered_by_user_id, request_id)
    SELECT id, at, user_id, caller_id, permission_type, resource, access, tool, cwd, project_id,
           conversation_id, run_id, result, decided_by, reason, nullif(rule, ''), '', ''
    FROM fresh
)
SELECT array_agg(place), array_agg(id) FROM fresh`

// insertFresh writes the submissions whose versions hold, and sets the ids of their entries.
func (w *Writer) insertFresh(ctx context.Context, group []*submission) error {
	var entries []*models.AuditEntry
	var numbers []int32
	globalVersions, userVersions, userIDs := make([]int64, len(group)), make([]int64, len(group)), make([]string, len(group))
	for i, s := range group {
		globalVersions[i], userVersions[i], userIDs[i] = s.versions.Global, s.versions.User, s.versions.UserID
		for _, entry := range s.entries {
			entries, numbers = append(entries, entry), append(numbers, int32(i+1))
		}
	}
	const textColumns = 14
	count := len(entries)
	times, texts := make([]time.Time, count), make([]string, textColumns*count)
	for row, e := range entries {
		rule, err := w.rules.copyOf(e.Rule, globalVersions[numbers[row]-1])
		if err != nil {
			return err
		}
		times[row] = e.Timestamp
		for column, text := range [textColumns]string{
			e.UserID, e.CallerID, string(e.PermissionType), e.Resource, string(e.Access), e.Tool, e.Cwd,
			e.ProjectID, e.ConversationID, e.RunID, string(e.Result), string(e.DecidedBy), e.Reason, rule,
		} {
			texts[column*count+row] = text
		}
	}
	args := []any{globalVersions, userVersions, userIDs, numbers, times}
	for column := range slices.Chunk(texts, count) {
		args = append(args, column)
	}
	// Scan returns only once the statement has committed.
	var places []int32
	var ids []int64
	if err := w.db.Pool.QueryRow(ctx, insertFreshSQL, args...).Scan(&places, &ids); err != nil {
		return err
	}
	for i, place := range places {
		entries[place-1].ID = ids[i]
	}
	return nil
}

// ruleCopies keeps the JSON of each rule of the newest snapshot, since most checks meet the same few.
type ruleCopies struct {
	version int64
	texts   map[*models.ACLRule]string
}

func (c *ruleCopies) copyOf(rule *models.ACLRule, version int64) (string, error) {
	if version != c.version {
		*c = ruleCopies{version, map[*models.ACLRule]string{}}
	}
	if text, known := c.texts[rule]; known || rule == nil {
		return text, nil
	}
	text, err := json.Marshal(masked(rule))
	if err == nil {
		c.texts[rule] = string(text)
	}
	return c.texts[rule], err
}

// rejectsRow reports whether Postgres refused some row's content, and so wrote nothing.
func rejectsRow(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return false
	}
	// Bad data, a broken constraint, a size limit, or a trigger's exception.
	for _, class := range []string{"22", "23", "54", "P0"} {
		if strings.HasPrefix(refusal.Code, class) {
			return true
		}
	}
	return false
}
