package audit

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
)

// One statement compares versions and inserts, so that a check needs one round
// trip. It takes no row lock: a change that commits later was not yet
// acknowledged when these checks began.
const insertFreshSQL = `
WITH fresh AS MATERIALIZED (
    SELECT nextval('audit_entries_id_seq') AS id, e.*
    FROM unnest($1::bigint[], $2::bigint[], $3::timestamptz[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[],
                $9::text[], $10::text[], $11::text[], $12::text[], $13::text[], $14::text[], $15::text[], $16::text[], $17::text[])
        WITH ORDINALITY AS e(global_version, user_version, at, user_id, caller_id, permission_type, resource, access,
                             tool, cwd, project_id, conversation_id, run_id, result, decided_by, reason, rule, place)
    WHERE e.global_version = (SELECT version FROM policy_state)
      AND e.user_version = (SELECT version FROM users WHERE users.id = e.user_id)
), written AS (
    INSERT INTO audit_entries (id, "timestamp", user_id, caller_id, permission_type, resource, access, tool, cwd, project_id,
                               conversation_id, run_id, result, decided_by, reason, rule, answered_by_user_id, request_id)
    SELECT id, at, user_id, caller_id, permission_type, resource, access, tool, cwd, project_id,
           conversation_id, run_id, result, decided_by, reason, nullif(rule, '')::json, '', ''
    FROM fresh
)
SELECT place, id FROM fresh`

// insertFresh writes the submissions whose versions hold, and sets the ids of their entries.
func insertFresh(ctx context.Context, db *postgres.DB, group []*submission) error {
	var (
		entries                      []*models.AuditEntry
		globalVersions, userVersions []int64
		times                        []time.Time
		texts                        [14][]string
	)
	for _, s := range group {
		for _, e := range s.entries {
			rule, err := ruleCopy(e.Rule)
			if err != nil {
				return err
			}
			entries, times = append(entries, e), append(times, e.Timestamp)
			globalVersions, userVersions = append(globalVersions, s.versions.Global), append(userVersions, s.versions.User)
			for i, text := range [len(texts)]string{
				e.UserID, e.CallerID, string(e.PermissionType), e.Resource, string(e.Access), e.Tool, e.Cwd,
				e.ProjectID, e.ConversationID, e.RunID, string(e.Result), string(e.DecidedBy), e.Reason, rule,
			} {
				texts[i] = append(texts[i], text)
			}
		}
	}
	args := []any{globalVersions, userVersions, times}
	for _, column := range texts {
		args = append(args, column)
	}
	rows, err := db.Pool.Query(ctx, insertFreshSQL, args...)
	if err != nil {
		return err
	}
	// Rows arrive before the commit does, so no entry gets its id until the statement has ended well.
	ids := make([]int64, len(entries))
	var place, id int64
	if _, err := pgx.ForEachRow(rows, []any{&place, &id}, func() error { ids[place-1] = id; return nil }); err != nil {
		return err
	}
	for i, entry := range entries {
		entry.ID = ids[i]
	}
	return nil
}

func ruleCopy(rule *models.ACLRule) (string, error) {
	if rule == nil {
		return "", nil
	}
	text, err := json.Marshal(rule)
	return string(text), err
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
