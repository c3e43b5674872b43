package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// shownQuorum is whose answer a request takes, as --json prints it.
type shownQuorum struct {
	Open            bool          `json:"open"`
	AnswerableUntil *time.Time    `json:"answerableUntil,omitempty"`
	LateResult      policy.Result `json:"lateResult,omitempty"`
	Approvals       []struct {
		Group      string `json:"group"`
		Count      int    `json:"count"`
		ApprovedBy []struct {
			ID   string `json:"id"`
			Name string `json:"name,omitempty"`
		} `json:"approvedBy"`
	} `json:"approvals,omitempty"`
	ApprovalsNeeded  int    `json:"approvalsNeeded"`
	WaitingFor       string `json:"waitingFor,omitempty"`
	CanRemember      bool   `json:"canRemember"`
	ViewerCanApprove bool   `json:"viewerCanApprove"`
	URL              string `json:"url,omitempty"`
}

// progress says how far each group has come, and who is missing.
func (q shownQuorum) progress() (lines []string) {
	for _, approval := range q.Approvals {
		var names []string
		for _, approver := range approval.ApprovedBy {
			names = append(names, cmp.Or(approver.Name, approver.ID))
		}
		line := fmt.Sprintf("%d of %d from %s", len(names), approval.Count, approval.Group)
		if len(names) > 0 {
			line += " (" + strings.Join(names, ", ") + ")"
		}
		lines = append(lines, line)
	}
	if len(lines) > 0 && q.WaitingFor != "" {
		lines = append(lines, "waiting for "+q.WaitingFor)
	}
	return lines
}

// state changes whenever an open request is worth showing again.
func (r shownRequest) state() string { return fmt.Sprint(r.Status, r.progress()) }

// wasOverruled reports whether an approval ended in a denial, by a rule made since the request.
func (r shownRequest) wasOverruled() bool {
	return r.Status == "DENIED" || r.LateResult == policy.Denied
}
