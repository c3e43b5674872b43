package e2e

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	createProjectOp = `mutation($name: String!) {projectCreate(name: $name) {id}}`
	removeMemberOp  = `mutation($id: ID!, $user: ID!) {projectMemberRemove(projectId: $id, userId: $user) {members {userId}}}`
	deleteProjectOp = `mutation($id: ID!) {projectDelete(id: $id) {members {userId}}}`
)

// freshName is for projects and profiles, which cannot share a name.
func freshName() string { return "site " + rand.Text()[:8] }

func addProject(admin *Client, members ...string) string {
	id := admin.Try(createProjectOp, Vars{"name": "site"}).Field().Get("id").Str
	if id == "" {
		id = admin.Do(createProjectOp, Vars{"name": freshName()}).Get("id").Str
	}
	for _, member := range members {
		setMember(admin, id, member, false)
	}
	return id
}

func setMember(admin *Client, projectID, userID string, approver bool) {
	admin.Do(`mutation($id: ID!, $user: ID!, $approver: Boolean!) {projectMemberSet(projectId: $id, userId: $user, approver: $approver) {id}}`,
		Vars{"id": projectID, "user": userID, "approver": approver})
}

func deployIn(projectID string) Vars { return Shell("deploy", Vars{"projectId": projectID}) }

func TestProjectsAreListedToTheirMembers(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	mine, other := addProject(admin, "user-b", "owner"), addProject(admin)
	setMember(admin, mine, "user-b", true)
	admin.Do(`mutation($id: ID!) {projectRename(id: $id, name: "shop") {id}}`, Vars{"id": mine})

	assert.JSONEq(t, `[{"name": "shop", "members": [{"userId": "owner", "approver": false}, {"userId": "user-b", "approver": true}]}]`,
		owner.Do(`{projects {nodes {name members {userId approver}}}}`, nil).Get("nodes").Raw)
	assert.Equal(t, []string{mine, other}, Strings(admin.Do(`{projects {nodes {id}}}`, nil).Get("nodes.#.id")))
	assert.Equal(t, "invalid_input", admin.Try(`mutation {projectCreate(name: " ") {id}}`, nil).Code())
	assert.Equal(t, "not_found", admin.Try(removeMemberOp, Vars{"id": other, "user": "owner"}).Code())
	assert.Equal(t, "not_found", admin.Try(deleteProjectOp, Vars{"id": "nothing"}).Code())
	assert.Subset(t, Strings(admin.Do(`{adminEvents {nodes {action}}}`, nil).Get("nodes.#.action")),
		[]string{"project.create", "project.rename", "projectMember.set"})
}

func TestApproverFollowsAndAnswersOnlyTheProjectsRequests(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, approver, member := server.Admin(), server.User("user-a"), server.User("user-b")
	project := addProject(admin, "owner", "user-b")
	setMember(admin, project, approver.ID, true)
	agent := server.User("owner").Curator()

	private, waiting := agent.Ask(Shell("deploy")), agent.Ask(deployIn(project))
	updates := approver.Subscribe(UpdatesOp, nil)
	assert.Equal(t, waiting, updates.Next().Get("id").Str)
	assert.Equal(t, "forbidden", approver.Try(ApproveOp, Vars{"input": Vars{"id": private}}).Code())
	assert.Equal(t, "forbidden", member.Try(ApproveOp, Vars{"input": Vars{"id": waiting}}).Code())

	assert.Equal(t, approver.ID, approver.Approve(waiting).Get("answeredByUserId").Str)
	assert.Equal(t, "APPROVED", updates.Next().Get("status").Str)
	assert.Equal(t, "ALLOWED USER", Verdict(agent.Request(waiting).Get("decision")))

	setMember(admin, project, approver.ID, false)
	unseen := agent.Ask(deployIn(project))
	own := approver.Curator().Ask(Shell("deploy"))
	assert.Equal(t, own, updates.Next().Get("id").Str, "a former approver's open subscription skips the project")
	assert.Equal(t, "forbidden", approver.Try(ApproveOp, Vars{"input": Vars{"id": unseen}}).Code())
}

func TestBoundCallerCannotLeaveItsProject(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	strict, loose := addProject(admin, "owner"), addProject(admin, "owner")
	applyToolTemplate(admin, "PROJECT", strict, "readonly")
	bound, free := owner.Curator(Vars{"projectId": strict}), owner.Curator()

	assert.Equal(t, "DENIED TOOL_POLICY", Verdict(bound.Check(Shell("pwd"))))
	assert.Equal(t, "forbidden", bound.Try(CheckOp, Vars{"input": deployIn(loose)}).Code())
	assert.Equal(t, "ALLOWED CALLBACK", Verdict(free.Check(Shell("pwd"))))
	assert.Equal(t, "DENIED TOOL_POLICY", Verdict(free.Check(deployIn(strict))))
	assert.Equal(t, "forbidden", server.User("stranger").Curator().Try(CheckOp, Vars{"input": deployIn(loose)}).Code())

	admin.Do(deleteProjectOp, Vars{"id": strict})
	assert.Equal(t, "not_found", bound.Try(CheckOp, Vars{"input": Shell("pwd")}).Code(), "deleting the project does not free the caller")
}

func TestLeavingAProjectEndsWhatWasPendingAndRememberedInIt(t *testing.T) {
	t.Parallel()
	server := Start(t)
	replica := server.Replica().Start()
	admin, approver := server.Admin(), server.User("user-a")
	project := addProject(admin, "owner", "user-b")
	setMember(admin, project, approver.ID, true)
	leaver, stayer := server.User("owner").Curator().On(replica), server.User("user-b").Curator().On(replica)

	build := Shell("build", Vars{"projectId": project})
	approver.Approve(leaver.Ask(build), Vars{"remember": Vars{"seconds": 3600}})
	require.Equal(t, "ALLOWED REMEMBERED", Verdict(leaver.Check(build)))
	inside, outside, others := leaver.Ask(deployIn(project)), leaver.Ask(Shell("deploy")), stayer.Ask(deployIn(project))

	left := admin.Do(removeMemberOp, Vars{"id": project, "user": "owner"})
	assert.Equal(t, []string{"user-a", "user-b"}, Strings(left.Get("members.#.userId")))
	assert.Equal(t, "forbidden", leaver.Try(CheckOp, Vars{"input": build}).Code())
	assert.Equal(t, "CANCELLED", leaver.Request(inside).Get("status").Str)
	assert.Equal(t, "PENDING", stayer.Request(others).Get("status").Str)

	setMember(admin, project, "owner", false)
	assert.Equal(t, "ASK_USER USER", Verdict(leaver.Evaluate(build)))

	admin.Do(deleteProjectOp, Vars{"id": project})
	assert.Equal(t, "DENIED UNANSWERED", Verdict(stayer.Request(others).Get("decision")))
	assert.Equal(t, "PENDING", leaver.Request(outside).Get("status").Str)
	assert.Equal(t, "forbidden", approver.Try(RequestOp, Vars{"id": others}).Code())
}
