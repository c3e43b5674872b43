package main

import (
	"fmt"
	"strings"
	"time"
)

const pageOp = `query($filter: AuditFilter, $after: String) {auditEntries(filter: $filter, first: 50, after: $after) {
	nodes {id timestamp userId callerId resource result reason} pageInfo {hasNextPage endCursor}}}`

// fillAudit writes ten rows a second up to now, from 1,000 callers of 1,001, and waits until the server has sealed them.
func fillAudit(l *lab, rows int) *gatehouse {
	g := l.gatehouse(0, 0)
	g.sql(`
		INSERT INTO users (id, name, email, role) SELECT 'user-' || n, '', '', 'USER' FROM generate_series(0, 99) n;
		INSERT INTO callers (id, owner_user_id, name, is_curator, use_default_callback, created_at)
		SELECT 'caller-' || n, 'user-' || n % 100, 'agent', false, true, now() FROM generate_series(0, 1000) n`)
	g.sql(fmt.Sprintf(`
		INSERT INTO audit_entries ("timestamp", user_id, caller_id, permission_type, resource, access, tool, cwd, project_id,
			conversation_id, run_id, result, decided_by, reason, answered_by_user_id, request_id)
		SELECT now() - (%[1]d - n) * interval '100 ms', 'user-' || n %% 100, 'caller-' || n %% 1000, 'FILE_ACCESS',
			'/srv/projects/p' || n %% 997 || '/src/server/main.go', 'READ', '', '', '', '', '',
			CASE WHEN n %% 7 = 0 THEN 'DENIED' ELSE 'ALLOWED' END, 'ACL', 'a rule decides', '', ''
		FROM generate_series(1, %[1]d) n`, rows))
	g.awaitSeal()
	g.sql("VACUUM ANALYZE audit_entries")
	g.sql("CHECKPOINT")
	return g
}

func auditPages(l *lab) {
	sizes := []int{500_000, 5_000_000}
	servers := []*gatehouse{fillAudit(l, sizes[0]), fillAudit(l, sizes[1])}
	for _, page := range []struct {
		name      string
		variables func(g *gatehouse, middle time.Time) object
	}{
		{"the newest", func(*gatehouse, time.Time) object { return nil }},
		{"by cursor, halfway back", func(g *gatehouse, middle time.Time) object {
			return object{"after": must(g.do(g.admin, pageOp, object{"filter": object{"until": middle}})).Get("pageInfo.endCursor").Str}
		}},
		{"one user's, halfway back", func(_ *gatehouse, middle time.Time) object {
			return object{"filter": object{"userId": "user-7", "until": middle}}
		}},
	} {
		var loads []*load
		for i, g := range servers {
			middle := time.Now().Add(-time.Duration(sizes[i]/2) * 100 * time.Millisecond)
			request := post("/graphql", g.admin, object{"query": pageOp, "variables": page.variables(g, middle)}, `"hasNextPage":true`)
			loads = append(loads, &load{address: g.address, shots: []shot{request}, connections: 1})
		}
		got := compare(*roundTime/6, loads...)
		judge("Audit page at 5 million rows, against 500,000: "+page.name, "2×", got[1].p50 <= 2*got[0].p50,
			"%s against %s (%.2f×)", ms(got[1].p50), ms(got[0].p50), got[1].p50.Seconds()/got[0].p50.Seconds())
	}
	// No index serves these, so they have no target.
	for _, search := range []struct {
		name   string
		filter object
	}{
		{"one caller's denials", object{"callerId": "caller-7", "result": "DENIED"}},
		{"by a caller that has no rows", object{"callerId": "caller-1000"}},
		{"by text in one row of 997", object{"resourceContains": "/p7/"}},
		{"by text that no row holds", object{"resourceContains": "nowhere"}},
	} {
		note("The same: "+search.name+", once", "%s against %s", timeSearch(servers[1], search.filter), timeSearch(servers[0], search.filter))
	}
}

func timeSearch(g *gatehouse, filter object) string {
	began := time.Now()
	_, err := g.do(g.admin, pageOp, object{"filter": filter})
	if err != nil && strings.Contains(err.Error(), "limit_exceeded") {
		return "refused as too slow"
	}
	check(err)
	return ms(time.Since(began))
}
