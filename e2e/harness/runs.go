package harness

import (
	"net/http/httptest"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// ModelKey is the key of the model that WithModel gives a server.
const ModelKey = "the-model-key-of-this-test"

// The operations of runs.
const (
	receiptFields = `{runId cursor status error agentId agentProfileRef {kind profileId} memoryPolicy {enabled source} contextRefs {kind ref title}
		allowedRoots writableRoots skills sandboxed filesChanged filesChangedComplete inputTokens outputTokens queuedAt startedAt endedAt
		decisions {nodes {resource tool result decidedBy answeredByUserId projectId}}}`

	StartOp    = `mutation($input: RunStartInput!) {runStart(input: $input) {id conversationId status}}`
	ReceiptsOp = `subscription($after: String) {runReceiptIssued(after: $after) ` + receiptFields + `}`
	EventsOp   = `subscription($id: ID!, $after: String) {runEvents(runId: $id, after: $after) {cursor kind text toolCall {id title status}
		request {id status resource diff} question {id text answeredOptionId options {id label}} receipt ` + receiptFields + `}}`
)

// WithModel gives a server that has not started a scripted model on loopback.
func (s *Server) WithModel() *scripted.Model {
	model := scripted.New(scripted.Steps())
	mock := httptest.NewServer(model)
	s.t.Cleanup(mock.Close)
	s.Env = append(s.Env, "GATEHOUSE_MODEL_URL="+mock.URL+"/v1", "GATEHOUSE_MODEL="+scripted.Name, "GATEHOUSE_MODEL_API_KEY="+ModelKey)
	return model
}

// Run is a run that a test follows.
type Run struct {
	ID, ConversationID string
	// Events are those read so far.
	Events []gjson.Result

	client *Client
	stream *Subscription
}

// StartRun starts a run and subscribes to its events.
func (c *Client) StartRun(agentID, prompt string, more ...Vars) *Run {
	c.T.Helper()
	started := c.Do(StartOp, Vars{"input": With(Vars{"agentId": agentID, "prompt": prompt}, more...)})
	id := started.Get("id").Str
	return &Run{ID: id, ConversationID: started.Get("conversationId").Str, client: c, stream: c.Subscribe(EventsOp, Vars{"id": id})}
}

func (r *Run) next() gjson.Result {
	r.client.T.Helper()
	r.Events = append(r.Events, r.stream.Next())
	return r.Events[len(r.Events)-1]
}

// Await returns the next event of a kind, which for ASK is a pending request.
func (r *Run) Await(kind string) gjson.Result {
	r.client.T.Helper()
	for {
		event := r.next()
		if event.Get("kind").Str == kind && (kind != "ASK" || event.Get("request.status").Str == "PENDING") {
			return event
		}
		require.NotEqual(r.client.T, "ENDED", event.Get("kind").Str, "the run ended before %s: %s", kind, event.Raw)
	}
}

// Receipt waits for the run's end.
func (r *Run) Receipt() gjson.Result {
	r.client.T.Helper()
	return r.Await("ENDED").Get("receipt")
}

// Complete approves every ask, and returns the receipt of a run that must end well.
func (r *Run) Complete() gjson.Result {
	r.client.T.Helper()
	for {
		switch event := r.next(); {
		case event.Get("request.status").Str == "PENDING":
			r.client.Approve(event.Get("request.id").Str)
		case event.Get("kind").Str == "ENDED":
			require.Equal(r.client.T, "COMPLETED", event.Get("receipt.status").Str, event.Raw)
			return event.Get("receipt")
		}
	}
}

// Get returns fields of the run as it stands.
func (r *Run) Get(fields string) gjson.Result {
	r.client.T.Helper()
	return r.client.Do(`query($id: ID!) {run(id: $id) {`+fields+`}}`, Vars{"id": r.ID})
}

// Cancel cancels the run.
func (r *Run) Cancel() {
	r.client.T.Helper()
	r.client.Do(`mutation($id: ID!) {runCancel(id: $id) {id}}`, Vars{"id": r.ID})
}

// Workspace returns the user's own folder.
func (c *Client) Workspace() string {
	c.T.Helper()
	return c.Do(`{directoryGrants {path}}`, nil).Get("0.path").Str
}

// Decisions returns a receipt's decisions, oldest first, as "RESULT STAGE".
func Decisions(receipt gjson.Result) (verdicts []string) {
	for _, decision := range receipt.Get("decisions.nodes|@reverse").Array() {
		verdicts = append(verdicts, Verdict(decision))
	}
	return verdicts
}
