package audit

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
)

// One statement compares versions and inserts, so that a check needs one round
// trip. It takes no row lock: a change that commits later was not yet
// acknowledged when these checks began. Postgres sets a plan up anew for each
// group, which costs as much as 40 rows, so the plan is kept small: it writes all or nothing.
// The LIMIT drops no row. It makes Postgres use the index, where it would compare each of a thousand users with each id.
const insertFreshSQL = `
WITH written AS (
    INSERT INTO audit_entries ("timestamp", user_id, caller_id, permission_type, resource, access, tool, cwd, project_id,
                               conversation_id, run_id, result, decided_by, reason, call_id, answered_by_user_id, rule, also, request_id)
    SELECT unnest($4::timestamptz[]), unnest($5::text[]), unnest($6::text[]), unnest($7::text[]), unnest($8::text[]),
           unnest($9::text[]), unnest($10::text[]), unnest($11::text[]), unnest($12::text[]), unnest($13::text[]),
           unnest($14::text[]), unnest($15::text[]), unnest($16::text[]), unnest($17::text[]), unnest($18::text[]),
           unnest($19::text[]), unnest($20::text[]), unnest($21::text[])::json, ''
    WHERE (SELECT version FROM policy_state) = ALL ($1::bigint[])
      AND ARRAY(SELECT version FROM users WHERE id = ANY ($2::text[]) ORDER BY id LIMIT cardinality($2)) = $3::bigint[]
    RETURNING id
)
SELECT array_agg(id) FROM written`

// insertArgumentsSQL has one more column, which a group with no arguments is spared.
var insertArgumentsSQL = strings.NewReplacer("request_id)", "request_id, arguments)", "::json, ''", "::json, '', unnest($22::text[])").Replace(insertFreshSQL)

// insertFresh writes the group and sets the ids of its entries, or returns snapshot.ErrStale if any of its versions is.
func (l *lane) insertFresh(ctx context.Context, group []*submission) error {
	rows, statement := 0, insertFreshSQL
	for _, s := range group {
		rows += len(s.entries)
	}
	args, err := l.parameters(group, rows)
	if err != nil {
		return err
	}
	if arguments := argumentsOf(group, rows); arguments != nil {
		statement, args = insertArgumentsSQL, append(args, arguments)
	}
	var ids []int64
	// Scan returns once the statement has committed.
	if err := l.db.Pool.QueryRow(ctx, statement, args...).Scan(&ids); err != nil {
		return err
	}
	if len(ids) == 0 {
		return snapshot.ErrStale
	}
	if len(ids) != rows {
		return errors.New("the database dropped some of the rows")
	}
	slices.Sort(ids) // They were drawn in the order of the rows.
	for _, s := range group {
		for _, entry := range s.entries {
			entry.ID, ids = ids[0], ids[1:]
		}
	}
	return nil
}

func (l *lane) parameters(group []*submission, count int) ([]any, error) {
	versions := make([]snapshot.Versions, len(group))
	for i, s := range group {
		versions[i] = s.versions
	}
	// As the statement lists them. A user who is left here twice has two versions, which fails it.
	slices.SortFunc(versions, func(a, b snapshot.Versions) int { return strings.Compare(a.UserID, b.UserID) })
	versions = slices.Compact(versions)
	globalVersions, userIDs, userVersions := make([]int64, len(versions)), make([]string, len(versions)), make([]int64, len(versions))
	for i, v := range versions {
		globalVersions[i], userIDs[i], userVersions[i] = v.Global, v.UserID, v.User
	}

	times, rules := make([]time.Time, 0, count), make([]pgtype.Text, 0, count)
	also := make([]pgtype.Text, 0, count)
	var columns [textColumns][]string
	for i := range columns {
		columns[i] = make([]string, 0, count)
	}
	for _, s := range group {
		for _, e := range s.entries {
			rule, err := l.rules.copyOf(e.Rule, s.versions.Global)
			if err != nil {
				return nil, err
			}
			times, rules = append(times, e.Timestamp), append(rules, pgtype.Text{String: rule, Valid: rule != ""})
			also = append(also, alsoOf(e))
			for i, text := range textsOf(e) {
				columns[i] = append(columns[i], text)
			}
		}
	}
	args := []any{globalVersions, userIDs, userVersions, times}
	for _, column := range columns {
		args = append(args, column)
	}
	return append(args, rules, also), nil
}

const textColumns = 15

// textsOf lists the columns between the time and the rule, as the statement does.
func textsOf(e *models.AuditEntry) [textColumns]string {
	return [...]string{
		e.UserID, e.CallerID, string(e.Type), e.Resource, string(e.Access), e.Tool, e.Cwd,
		e.ProjectID, e.ConversationID, e.RunID, string(e.Result), string(e.DecidedBy), e.Reason, e.CallID, e.AnsweredByUserID,
	}
}

// argumentsOf is nil if no entry has any.
func argumentsOf(group []*submission, count int) (column []pgtype.Text) {
	row := 0
	for _, s := range group {
		for _, e := range s.entries {
			if e.Arguments != "" {
				if column == nil {
					column = make([]pgtype.Text, count)
				}
				column[row] = pgtype.Text{String: e.Arguments, Valid: true}
			}
			row++
		}
	}
	return column
}

// alsoOf is NULL for a check of one action.
func alsoOf(e *models.AuditEntry) pgtype.Text {
	if len(e.Also) == 0 {
		return pgtype.Text{}
	}
	text, _ := json.Marshal(e.Also) // Texts always encode.
	return pgtype.Text{String: string(text), Valid: true}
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
	const badData, constraint, sizeLimit, trigger = "22", "23", "54", "P0"
	return postgres.RefusedWith(err, badData, constraint, sizeLimit, trigger)
}
