package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const (
	callersPerUser = 10
	batchSize      = 100
	checkOp        = `mutation($input: PermissionInput!) {permissionCheck(input: $input) {result decidedBy}}`
	batchOp        = `mutation($input: [PermissionInput!]!) {permissionCheckBatch(input: $input) {result}}`
	askOp          = `mutation($input: PermissionInput!) {permissionCheck(input: $input) {request {id}}}`
)

var (
	jwtSecret = rand.Text() + rand.Text()
	client    = &http.Client{Timeout: 5 * time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: connections}}
)

// gatehouse is a server with its default settings and its private Postgres, which syncs every commit.
type gatehouse struct {
	*process
	dataDir string
	admin   string
	rules   int
	callers []caller
}

type caller struct{ id, token, userID string }

func (l *lab) gatehouse(rules, callers int) *gatehouse {
	g := &gatehouse{dataDir: must(os.MkdirTemp(l.dir, "")), admin: userToken("admin", "admin"), rules: rules, callers: make([]caller, callers)}
	g.process = l.start("/readyz", *gatehousePath, "serve", "--listen", "ADDRESS", "--data-dir", g.dataDir)
	var inputs []object
	for i := range rules {
		r := ruleAt(i)
		inputs = append(inputs, object{"permissionType": r.permissionType, "resourcePrefix": r.prefix, "result": r.result})
	}
	for chunk := range slices.Chunk(inputs, 1000) {
		must(g.do(g.admin, `mutation($input: [AclRuleInput!]!) {aclRulesCreate(input: $input) {warnings}}`, object{"input": chunk}))
	}
	inParallel(callers, func(i int) (err error) {
		g.callers[i], err = g.register(userOf(i%(callers/callersPerUser)), false)
		return err
	})
	return g
}

func userOf(i int) string { return fmt.Sprint("user-", i) }

func userToken(id string, roles ...string) string {
	claims := jwt.MapClaims{"sub": id, "roles": roles, "exp": time.Now().Add(24 * time.Hour).Unix()}
	return must(jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(jwtSecret)))
}

func inParallel(count int, do func(i int) error) {
	var group errgroup.Group
	group.SetLimit(16)
	for i := range count {
		group.Go(func() error { return do(i) })
	}
	check(group.Wait())
}

func (g *gatehouse) register(userID string, curator bool) (caller, error) {
	created, err := g.do(userToken(userID), `mutation($curator: Boolean!) {callerCreate(input: {name: "agent", isCurator: $curator}) {token caller {id}}}`, object{"curator": curator})
	return caller{created.Get("caller.id").Str, created.Get("token").Str, userID}, err
}

// do returns an operation's one root field.
func (g *gatehouse) do(token, query string, variables object) (gjson.Result, error) {
	request := must(http.NewRequest(http.MethodPost, "http://"+g.address+"/graphql", bytes.NewReader(must(json.Marshal(object{"query": query, "variables": variables})))))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := client.Do(request)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && gjson.GetBytes(body, "errors").Exists() {
		err = fmt.Errorf("%s: %s", query, body)
	}
	return gjson.GetBytes(body, "data.@values.0"), err
}

func (g *gatehouse) ask(curator caller, command string) (string, error) {
	decision, err := g.do(curator.token, askOp, object{"input": object{"permissionType": "COMMAND_LINE", "resource": command}})
	return decision.Get("request.id").Str, err
}

// load sends every question, from each caller in turn. It fires each caller once first, so that a round measures no first sight.
func (g *gatehouse) load(perShot int, encode func(caller, []question) shot) *load {
	inParallel(len(g.callers), func(i int) error {
		_, err := g.do(g.callers[i].token, checkOp, object{"input": questions(g.rules, 1)[0].input()})
		return err
	})
	l := &load{address: g.address, settle: g.awaitSeal}
	for group := range slices.Chunk(questions(g.rules, questionCount), perShot) {
		l.shots = append(l.shots, encode(g.callers[len(l.shots)%len(g.callers)], group))
	}
	return l
}

func (g *gatehouse) checks() *load {
	return g.load(1, func(c caller, q []question) shot {
		return post("/graphql", c.token, object{"query": checkOp, "variables": object{"input": q[0].input()}}, `"result":"`+q[0].answer)
	})
}

func (g *gatehouse) batches() *load {
	return g.load(batchSize, func(c caller, group []question) shot {
		var inputs []object
		var want []string
		for _, q := range group {
			inputs, want = append(inputs, q.input()), append(want, `{"result":"`+q.answer+`"}`)
		}
		return post("/graphql", c.token, object{"query": batchOp, "variables": object{"input": inputs}}, "["+strings.Join(want, ",")+"]")
	})
}

func (g *gatehouse) evaluations() *load {
	return g.load(1, func(c caller, q []question) shot {
		action := map[bool]string{true: "read", false: "execute"}[q[0].permissionType == "FILE_ACCESS"]
		return post("/access/v1/evaluation", c.token, object{
			"subject": object{"type": "caller", "id": c.id}, "action": object{"name": action}, "resource": object{"type": q[0].permissionType, "id": q[0].resource},
		}, fmt.Sprint(`"decision":`, q[0].answer == "ALLOWED"))
	})
}

// sql runs a statement on the private Postgres, and scans its one row into results.
func (g *gatehouse) sql(statement string, results ...any) {
	ctx := context.Background()
	conn := must(pgx.Connect(ctx, "user=gatehouse dbname=postgres port=5432 host="+filepath.Join(g.dataDir, "postgres")))
	defer conn.Close(ctx)
	if len(results) == 0 {
		must(conn.Exec(ctx, statement))
		return
	}
	check(conn.QueryRow(ctx, statement).Scan(results...))
}

func (g *gatehouse) awaitSeal() {
	for sealed, deadline := false, time.Now().Add(10*time.Minute); !sealed; time.Sleep(100 * time.Millisecond) {
		g.sql("SELECT (SELECT coalesce(max(last_id), 0) FROM audit_links WHERE kind = 'entries') >= (SELECT max(id) FROM audit_entries)", &sealed)
		if time.Now().After(deadline) {
			panic("the audit log was not sealed")
		}
	}
}

func (g *gatehouse) auditRows() (rows int64) {
	g.sql("SELECT count(*) FROM audit_entries", &rows)
	return rows
}
