package e2e

import (
	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// endedRun fails at once, since the table's server has no model.
func endedRun(as *Client) *Run {
	run := as.StartRun("chat", "Hello.")
	run.Receipt()
	return run
}

func ownersRun(c cast) string { return endedRun(c.owner).ID }

func runWithAnAnsweredQuestion(c cast) string {
	id := ownersRun(c)
	c.server.SQL(`INSERT INTO run_events (run_id, number, kind, "timestamp", question)
		VALUES ($1, 0, 'QUESTION', now(), '{"id": "q", "options": [{"id": "1"}], "answeredOptionId": "1"}')`, id)
	return id
}

var _ = addAccess(
	accessRow{"agents", users, fixed(`{agents {id}}`)},
	accessRow{"runs", users, fixed(`{runs {nodes {id}}}`)},
	accessRow{"conversations", users, fixed(`{conversations {nodes {id}}}`)},
	accessRow{"run", "owner", on(ownersRun, `{run(id: %q) {prompt}}`)},
	accessRow{"runStart", writers, fixed(`mutation {runStart(input: {agentId: "chat", prompt: "Hello."}) {id}}`)},
	accessRow{"runStart", "owner", on(func(c cast) string { return endedRun(c.owner).ConversationID },
		`mutation {runStart(input: {agentId: "chat", prompt: "Go on.", conversationId: %q}) {id}}`)},
	accessRow{"runStart", owners, on(ownersProfile, `mutation {runStart(input: {agentId: "hermes", prompt: "Hello.", profileId: %q}) {id}}`)},
	accessRow{"runCancel", "owner", on(ownersRun, `mutation {runCancel(id: %q) {prompt}}`)},
	accessRow{"runQuestionAnswer", "owner", on(runWithAnAnsweredQuestion, `mutation {runQuestionAnswer(runId: %q, questionId: "q", optionId: "1") {id}}`)},
	accessRow{"conversationDelete", "owner", on(func(c cast) string { return endedRun(c.owner).ConversationID }, `mutation {conversationDelete(id: %q) {id}}`)},
	accessRow{"runEvents", "owner", on(ownersRun, `subscription {runEvents(runId: %q) {kind}}`)},
	accessRow{"runReceiptIssued", writers, func(c cast) string {
		for _, user := range []*Client{c.stranger, c.owner, c.admin} {
			endedRun(user)
		}
		return `subscription {runReceiptIssued(after: "") {runId}}`
	}},
)
