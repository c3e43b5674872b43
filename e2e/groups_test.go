package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/models"
)

const requireProjectOp = `mutation($kind: ProjectRequirementKind!, $name: String!, $on: Boolean! = true) {projectRequirementSet(kind: $kind, name: $name, required: $on) {name}}`

// signedInAt returns a client whose token was issued at a time, or with the zero time does not say when.
func signedInAt(t *testing.T, server *Server, id string, issued time.Time, groups ...string) *Client {
	claims := jwt.MapClaims{"sub": id, "groups": append([]string{}, groups...), "exp": time.Now().Add(time.Hour).Unix()}
	if !issued.IsZero() {
		claims["iat"] = issued.Unix()
	}
	client := server.Bearer(Token(t, claims))
	client.ID = id
	return client
}

func groupsOf(client *Client) []string {
	return append([]string{}, Strings(client.Do(`{viewer {groups}}`, nil).Get("groups"))...)
}

func setGroup(admin *Client, projectID, group string, approver bool) {
	admin.Do(`mutation($id: ID!, $group: String!, $approver: Boolean!) {projectGroupSet(projectId: $id, group: $group, approver: $approver) {id}}`,
		Vars{"id": projectID, "group": group, "approver": approver})
}

func TestTheNewestTokenWithTheClaimGivesTheGroups(t *testing.T) {
	t.Parallel()
	server := Start(t)
	replica, now := server.Replica().Start(), time.Now()
	for id, issued := range map[string][2]time.Time{"dated": {now.Add(-time.Hour), now}, "same-second": {now, now}, "undated": {}} {
		older, newer := signedInAt(t, server, id, issued[0], "sre", "dev"), signedInAt(t, server, id, issued[1], "dev")
		assert.Equal(t, []string{"dev", "sre"}, groupsOf(older), id)
		assert.Equal(t, []string{"dev"}, groupsOf(newer), id)
		rowVersion := func() (version string) {
			require.NoError(t, server.Postgres().QueryRow(t.Context(), "SELECT xmin::text FROM users WHERE id = $1", id).Scan(&version))
			return version
		}
		assert.Equal(t, []string{"dev"}, groupsOf(older.On(replica)), id)
		before := rowVersion()
		for _, client := range []*Client{older, newer, newer.On(replica), server.User(id)} {
			assert.Equal(t, []string{"dev"}, groupsOf(client), id)
		}
		assert.Equal(t, before, rowVersion(), "%s: a token that was seen writes nothing", id)
		assert.Empty(t, groupsOf(signedInAt(t, server, id, issued[1])), id)
	}
	assert.Empty(t, groupsOf(signedInAt(t, server, "dated", now.Add(-time.Minute), "never-seen")))

	minted := func(flags ...string) *Client {
		return server.Bearer(strings.TrimSpace(Finish(t, server.Command(append([]string{"token", "--user", "minted"}, flags...)...)).Stdout))
	}
	first, second := minted("--group", "old"), minted("--group", "cn=sre,ou=it", "--group", "dev")
	for _, client := range []*Client{second, first, minted()} {
		assert.Equal(t, []string{"cn=sre,ou=it", "dev"}, groupsOf(client))
	}
	assert.Empty(t, groupsOf(minted("--no-groups")))
}

func TestAGroupIsAProjectsMembersOrApprovers(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, hourAgo := server.Admin(), time.Now().Add(-time.Hour)
	project := addProject(admin)
	setGroup(admin, project, "dev", false)
	setGroup(admin, project, "sre", true)
	owner, approver := signedInAt(t, server, "owner", hourAgo, "dev"), signedInAt(t, server, "user-a", hourAgo, "sre")
	agent, remember := owner.Curator(), Vars{"remember": Vars{"seconds": 3600}}
	assert.Equal(t, project, owner.Do(`{projects {nodes {id}}}`, nil).Get("nodes.0.id").Str)
	assert.Equal(t, "dev", owner.Do(`query($id: ID!) {project(id: $id) {groups {name}}}`, Vars{"id": project}).Get("groups.0.name").Str)

	first := agent.Ask(deployIn(project))
	updates := approver.Subscribe(UpdatesOp, nil)
	assert.Equal(t, first, updates.Next().Get("id").Str)
	for _, outsider := range []*Client{signedInAt(t, server, "user-b", hourAgo, "dev"), signedInAt(t, server, "user-c", hourAgo, "SRE")} {
		assert.Equal(t, "forbidden", outsider.Try(ApproveOp, Vars{"input": Vars{"id": first}}).Code())
	}
	approver.Approve(first, remember)
	assert.Equal(t, "APPROVED", updates.Next().Get("status").Str)
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(agent.Check(deployIn(project))))

	groupsOf(signedInAt(t, server, "user-a", time.Now()))
	second := agent.Ask(deployIn(project)) // What they allowed has left with them.
	assert.Equal(t, "forbidden", approver.Try(ApproveOp, Vars{"input": Vars{"id": second}}).Code())

	setMember(admin, project, "owner", false)
	admin.Do(removeMemberOp, Vars{"id": project, "user": "owner"})
	assert.Equal(t, "PENDING", agent.Request(second).Get("status").Str, "the group keeps the owner a member")
	admin.Do(`mutation($id: ID!) {projectGroupRemove(projectId: $id, group: "dev") {id}}`, Vars{"id": project})
	assert.Equal(t, "CANCELLED", agent.Request(second).Get("status").Str)
	assert.Equal(t, "forbidden", agent.Try(CheckOp, Vars{"input": deployIn(project)}).Code())
}

func TestProjectRightsLapseWithTheirToken(t *testing.T) {
	t.Parallel()
	server := Start(t)
	project, limit := addProject(server.Admin(), "owner"), time.Now().Add(-models.GroupsAllowFor)
	setGroup(server.Admin(), project, "sre", true)
	answer := Vars{"input": Vars{"id": server.User("owner").Curator().Ask(deployIn(project))}}
	const listOp = `{permissionRequests {nodes {id}}}`

	lapsed := signedInAt(t, server, "user-a", limit.Add(-time.Hour), "sre")
	agent := lapsed.Caller()
	assert.Contains(t, agent.Try(CheckOp, Vars{"input": deployIn(project)}).Message(), "sign in")
	assert.Contains(t, lapsed.Try(ApproveOp, answer).Message(), "sign in")
	assert.Empty(t, lapsed.Do(listOp, nil).Get("nodes").Array())

	fresh := signedInAt(t, server, "user-a", limit.Add(time.Hour), "sre")
	assert.Len(t, fresh.Do(listOp, nil).Get("nodes").Array(), 1)
	assert.Equal(t, "DENIED DEFAULT_DENY", Verdict(agent.Check(deployIn(project))))
	fresh.Do(ApproveOp, answer)
}

func TestCallersCanBeRequiredToHaveAProject(t *testing.T) {
	t.Parallel()
	server, _ := hosting(t)
	admin := server.Admin()
	for kind, id := range map[string]string{"USER": "owner", "GROUP": "user-a"} {
		user := signedInAt(t, server, id, time.Now().Add(-2*models.GroupsAllowFor), "of-"+id) // It holds on the last known groups.
		project, unbound, kept := addProject(admin, id), user.Curator(), user.Caller()
		waiting := unbound.Ask(Shell("deploy"))
		requirement := Vars{"kind": kind, "name": map[string]string{"USER": id, "GROUP": "of-" + id}[kind]}
		admin.Do(requireProjectOp, requirement)

		assert.True(t, user.Do(`{projectRequired}`, nil).Bool())
		for _, input := range []Vars{Shell("make"), Shell("pwd"), Shell("# nothing"), deployIn(project)} {
			assert.Equal(t, "DENIED TOOL_POLICY", Verdict(unbound.Check(input)), input)
		}
		var audited int
		const denials = "SELECT count(*) FROM audit_entries WHERE caller_id = $1 AND reason LIKE '%bound to a project%'"
		require.NoError(t, server.Postgres().QueryRow(t.Context(), denials, unbound.ID).Scan(&audited))
		assert.Equal(t, 4, audited)
		assert.Equal(t, "DENIED", user.Approve(waiting).Get("status").Str)
		assert.Equal(t, "forbidden", user.Try(CallerOp, Vars{"input": Vars{"name": "another"}}).Code())
		assert.Contains(t, user.Try(StartOp, Vars{"input": Vars{"agentId": "chat", "prompt": "Hello."}}).Message(), "belong to a project")
		user.StartRun("chat", "Hello.", Vars{"projectId": project}).Complete()

		bind := func(projectID string) string {
			return user.Try(editCallerOp, Vars{"input": Vars{"id": unbound.ID, "projectId": projectID}}).Code()
		}
		assert.Equal(t, "forbidden", bind(addProject(admin)))
		assert.Empty(t, bind(project))
		assert.Equal(t, "ASK_USER USER", Verdict(unbound.Check(Shell("make"))))
		assert.Equal(t, []string{"invalid_input", "conflict"}, []string{bind(""), bind(addProject(admin, id))})

		admin.Do(requireProjectOp, With(requirement, Vars{"on": false}))
		assert.Equal(t, "DENIED DEFAULT_DENY", Verdict(kept.Check(Shell("make"))))
	}
}
