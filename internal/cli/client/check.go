package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	// A server that is down is tried for contactWindow, and a silent one given up on after contactTimeout.
	contactWindow  = 2 * time.Second
	contactTimeout = 6 * time.Second
	cancelTimeout  = 3 * time.Second
	pollSeconds    = 20
)

// Check is a PermissionInput.
type Check = models.PermissionInput

// Decision is the server's answer to a Check.
type Decision struct {
	Result    policy.Result `json:"result"`
	DecidedBy policy.Stage  `json:"decidedBy"`
	Reason    string        `json:"reason"`
	AuditID   string        `json:"auditId,omitempty"`
	Request   *Ask          `json:"request,omitempty"`
	Trace     []Step        `json:"trace,omitempty"`
	Parts     []Part        `json:"parts,omitempty"`
}

// Part is one command or effect, with its own answer.
type Part struct {
	Text   string        `json:"text"`
	Effect string        `json:"effect,omitempty"`
	Result policy.Result `json:"result"`
}

// Ask is the request that a Decision made.
type Ask struct {
	ID        string    `json:"id"`
	Status    string    `json:"status"`
	Comment   string    `json:"comment,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// Step is what one stage said about one part.
type Step struct {
	Stage    policy.Stage  `json:"stage"`
	Part     string        `json:"part"`
	Result   policy.Result `json:"result,omitempty"`
	Reason   string        `json:"reason"`
	RuleID   string        `json:"ruleId,omitempty"`
	Decisive bool          `json:"decisive"`
}

const decisionFields = `{result decidedBy reason auditId request {id status comment createdAt expiresAt}
	trace @include(if: $trace) {stage part result reason ruleId decisive} parts @include(if: $trace) {text effect result}}`

// Evaluate returns what a check would answer, with its trace.
func (c *Client) Evaluate(ctx context.Context, check Check) (*Decision, error) {
	var data struct{ Decision Decision }
	err := c.contact(ctx, `query($input: PermissionInput!, $trace: Boolean! = true) {decision: permissionEvaluate(input: $input) `+decisionFields+`}`,
		Vars{"input": check}, &data)
	return &data.Decision, err
}

// Decide makes a check. It gets a key of its own, so that a retry asks nobody twice.
func (c *Client) Decide(ctx context.Context, check Check, trace bool) (*Decision, error) {
	check.IdempotencyKey = rand.Text()
	var data struct{ Decision *Decision }
	// It is seen through, since only its answer names the request to cancel.
	err := c.contact(context.WithoutCancel(ctx),
		`mutation($input: PermissionInput!, $trace: Boolean!) {decision: permissionCheck(input: $input) `+decisionFields+`}`,
		Vars{"input": check, "trace": trace}, &data)
	if err == nil && data.Decision == nil {
		err = fault.Internal.New("the server did not answer every check")
	}
	return data.Decision, err
}

func (c *Client) contact(ctx context.Context, query string, vars Vars, out any) error {
	ctx, cancel := context.WithTimeout(ctx, contactTimeout)
	defer cancel()
	window, closeWindow := context.WithTimeout(ctx, contactWindow)
	defer closeWindow()
	return Retry(window, func() error { return c.Do(ctx, query, vars, out) })
}

// Pending reports whether the decision waits for a person.
func (d *Decision) Pending() bool { return d.Result == policy.AskUser && d.Request != nil }

// Await replaces a pending decision with its outcome. It outlasts a restart of the server.
func (c *Client) Await(ctx context.Context, decision *Decision, trace bool) error {
	if !decision.Pending() {
		return nil
	}
	ask := *decision.Request
	// The span is used, and not the time, since this machine's clock may be wrong.
	ctx, cancel := context.WithTimeoutCause(ctx, ask.ExpiresAt.Sub(ask.CreatedAt)+contactTimeout, fault.Unavailable.New("the server did not come back before the request expired"))
	defer cancel()
	for {
		var data struct{ Request struct{ Decision *Decision } }
		err := Retry(ctx, func() error {
			return c.DoWithin(ctx, pollSeconds*time.Second+contactTimeout,
				`query($id: ID!, $wait: Int, $trace: Boolean!) {request: permissionRequest(id: $id, waitSeconds: $wait) {decision `+decisionFields+`}}`,
				Vars{"id": ask.ID, "wait": pollSeconds, "trace": trace}, &data)
		})
		if err == nil && data.Request.Decision != nil {
			*decision = *data.Request.Decision
			return nil
		}
		if err != nil || !Pause(ctx, firstPause) {
			return cmp.Or(context.Cause(ctx), err)
		}
	}
}

// Withdraw cancels a request that is still pending, even if ctx has ended. One that it cannot cancel expires.
func (c *Client) Withdraw(ctx context.Context, decision *Decision) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
	defer cancel()
	if decision.Pending() {
		_ = c.Do(ctx, `mutation($id: ID!) {permissionRequestCancel(id: $id) {id}}`, Vars{"id": decision.Request.ID}, nil)
	}
}
