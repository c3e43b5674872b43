package audit

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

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
    WHERE (SELECT array_agg(s.global_version = (SELECT version FROM policy_state) AND s.user_version = users.version ORDER BY s.number)
           FROM unnest($1::bigint[], $2::bigint[], $3::text[]) WITH ORDINALITY AS s(global_version, user_version, user_id, number)
           LEFT JOIN users ON users.id = s.user_id)[e.submission]
), written AS (
    INSERT INTO audit_entries (id, "timestamp", user_id, caller_id, permission_type, resource, access, tool, cwd, project_id,
                               conversation_id, run_id, result, decided_by, reason, rule, answered_by_user_id, request_id)
    SELECT id, at, user_id, caller_id, permission_type, resource, access, tool, cwd, project_id,
           conversation_id, run_id, result, decided_by, reason, nullif(rule, ''), '', ''
    FROM fresh
)
SELECT array_agg(place), array_agg(id) FROM fresh`

// insertFresh writes the submissions whose versions hold, and sets the ids of their entries.
func (l *lane) insertFresh(ctx context.Context, group []*submission) error {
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
		rule, err := l.rules.copyOf(e.Rule, globalVersions[numbers[row]-1])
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
	var places []int32
	var ids []int64
	if err := l.db.Pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error { return l.query(ctx, conn.Conn(), args, &places, &ids) }); err != nil {
		return err
	}
	for i, place := range places {
		entries[place-1].ID = ids[i]
	}
	return nil
}

// query is QueryRow with buffers that last, where pgx would grow new ones for each group. It returns once the statement has committed.
func (l *lane) query(ctx context.Context, conn *pgx.Conn, args []any, results ...any) error {
	statement, err := conn.Prepare(ctx, "audit_insert", insertFreshSQL)
	if err != nil {
		return err
	}
	if l.buffers == nil {
		l.buffers = make([][]byte, len(args))
	}
	for i, arg := range args {
		if cap(l.buffers[i]) > maxKeptBuffer {
			l.buffers[i] = nil
		}
		if l.buffers[i], err = conn.TypeMap().Encode(statement.ParamOIDs[i], pgx.BinaryFormatCode, arg, l.buffers[i][:0]); err != nil {
			return err
		}
	}
	binary := []int16{pgx.BinaryFormatCode}
	result := conn.PgConn().ExecPrepared(ctx, statement.Name, l.buffers, binary, binary).Read()
	if result.Err != nil {
		return result.Err
	}
	return pgx.ScanRow(conn.TypeMap(), result.FieldDescriptions, result.Rows[0], results...)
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
