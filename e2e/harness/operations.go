package harness

import (
	"maps"

	"github.com/tidwall/gjson"
)

// The operations that most tests need.
const (
	requestFields = `{id status comment answeredByUserId createdAt expiresAt decision {result decidedBy reason auditId}}`
	decision      = `{result decidedBy reason auditId request ` + requestFields + ` trace {stage part result reason ruleId decisive}}`

	CheckOp    = `mutation($input: PermissionInput!, $wait: Int) {permissionCheck(input: $input, waitSeconds: $wait) ` + decision + `}`
	BatchOp    = `mutation($input: [PermissionInput!]!) {permissionCheckBatch(input: $input) {result decidedBy auditId request {id}}}`
	EvaluateOp = `query($input: PermissionInput!) {permissionEvaluate(input: $input) ` + decision + `}`
	RequestOp  = `query($id: ID!, $wait: Int) {permissionRequest(id: $id, waitSeconds: $wait) ` + requestFields + `}`
	ApproveOp  = `mutation($input: RequestAnswerInput!) {permissionRequestApprove(input: $input) ` + requestFields + `}`
	DenyOp     = `mutation($input: RequestAnswerInput!) {permissionRequestDeny(input: $input) ` + requestFields + `}`
	CallerOp   = `mutation($input: CallerCreateInput!) {callerCreate(input: $input) {token caller {id}}}`
	RulesOp    = `mutation($input: [AclRuleInput!]!) {aclRulesCreate(input: $input) {rules {id} warnings}}`
	UpdatesOp  = `subscription {permissionRequestUpdated {id status resource caller {id name}}}`
	AuditOp    = `query($filter: AuditFilter, $first: Int = 100, $after: String) {auditEntries(filter: $filter, first: $first, after: $after) {
		nodes {id callerId userId permissionType resource access tool result decidedBy reason answeredByUserId requestId projectId runId rule {id resourcePrefix}}
		pageInfo {hasNextPage endCursor}}}`
)

// With returns input with more fields.
func With(input Vars, more ...Vars) Vars {
	joined := maps.Clone(input)
	for _, fields := range more {
		maps.Copy(joined, fields)
	}
	return joined
}

// Shell returns the PermissionInput of a command line.
func Shell(line string, more ...Vars) Vars {
	return With(Vars{"permissionType": "COMMAND_LINE", "resource": line}, more...)
}

// File returns the PermissionInput of a READ or a WRITE.
func File(access, path string, more ...Vars) Vars {
	return With(Vars{"permissionType": "FILE_ACCESS", "resource": path, "access": access}, more...)
}

// Network returns the PermissionInput of an address.
func Network(address string, more ...Vars) Vars {
	return With(Vars{"permissionType": "NETWORK_ACCESS", "resource": address}, more...)
}

// Rule returns an AclRuleInput.
func Rule(result, permissionType, prefix string, more ...Vars) Vars {
	return With(Vars{"result": result, "permissionType": permissionType, "resourcePrefix": prefix}, more...)
}

// Verdict returns a decision as "RESULT STAGE".
func Verdict(decision gjson.Result) string {
	return decision.Get("result").Str + " " + decision.Get("decidedBy").Str
}

// Caller registers a caller for this user, and returns a client with its token.
func (c *Client) Caller(more ...Vars) *Client {
	c.T.Helper()
	created := c.Do(CallerOp, Vars{"input": With(Vars{"name": "agent"}, more...)})
	return &Client{ID: created.Get("caller.id").Str, Token: created.Get("token").Str, URL: c.URL, T: c.T}
}

// Curator is Caller for one that asks, and whose requests do not expire during a test.
func (c *Client) Curator(more ...Vars) *Client {
	c.T.Helper()
	return c.Caller(With(Vars{"isCurator": true, "timeoutSeconds": 3600}, more...))
}

// AddRules appends rules, and returns their ids.
func (c *Client) AddRules(rules ...Vars) []string {
	c.T.Helper()
	return Strings(c.Do(RulesOp, Vars{"input": rules}).Get("rules.#.id"))
}

// Check returns the decision, without waiting for a person.
func (c *Client) Check(input Vars) gjson.Result {
	c.T.Helper()
	return c.Do(CheckOp, Vars{"input": input})
}

// Evaluate returns what Check would.
func (c *Client) Evaluate(input Vars) gjson.Result {
	c.T.Helper()
	return c.Do(EvaluateOp, Vars{"input": input})
}

// Ask makes a check that must go to a person, and returns its request's id.
func (c *Client) Ask(input Vars) string {
	c.T.Helper()
	decision := c.Check(input)
	if decision.Get("result").Str != "ASK_USER" {
		c.T.Fatalf("expected an ask, got %s", decision.Raw)
	}
	return decision.Get("request.id").Str
}

// Request returns a request as it stands.
func (c *Client) Request(id string) gjson.Result {
	c.T.Helper()
	return c.Do(RequestOp, Vars{"id": id})
}

// Approve approves a request, and returns it.
func (c *Client) Approve(id string, more ...Vars) gjson.Result {
	c.T.Helper()
	return c.Do(ApproveOp, Vars{"input": With(Vars{"id": id}, more...)})
}

// Deny denies a request, and returns it.
func (c *Client) Deny(id string, more ...Vars) gjson.Result {
	c.T.Helper()
	return c.Do(DenyOp, Vars{"input": With(Vars{"id": id}, more...)})
}

// Audit returns all the entries that this user sees through filter, newest first.
func (c *Client) Audit(filter Vars) (entries []gjson.Result) {
	c.T.Helper()
	for vars := (Vars{"filter": filter}); ; {
		page := c.Do(AuditOp, vars)
		entries = append(entries, page.Get("nodes").Array()...)
		if !page.Get("pageInfo.hasNextPage").Bool() {
			return entries
		}
		vars["after"] = page.Get("pageInfo.endCursor").Str
	}
}
