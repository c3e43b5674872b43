package policy

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

const (
	maxGroupLength = 256
	maxApprovers   = 20
)

// Approval makes an ASK_USER rule ask a group, in place of the caller's owner.
type Approval struct {
	Group string `json:"group"`
	// Count is how many different people of the group must approve.
	Count int `json:"count"`
	// Remember lets their answer be remembered.
	Remember bool `json:"remember,omitempty"`
}

// Requirement is an Approval that a request needs, and the rule that wants it.
type Requirement struct {
	Approval
	RuleID string `json:"ruleId"`
	// Key stands for the rule as it is now. Only an Answer that has it in AskedBy, or a Request that has it in Approved, meets it.
	Key string `json:"key"`
}

func (r *Rule) checkGroups() error {
	if err := checkGroup("group", r.Group); err != nil || r.Approval == nil {
		return err
	}
	switch a := r.Approval; {
	case r.Result != AskUser:
		return errors.New("only an ASK_USER rule can have an approval: change the result, or leave the approval out")
	case a.Group == "":
		return errors.New("an approval needs the group whose people approve")
	case a.Count < 1 || a.Count > maxApprovers:
		return fmt.Errorf("an approval's count is from 1 to %d, not %d", maxApprovers, a.Count)
	}
	return checkGroup("approval's group", r.Approval.Group)
}

func checkGroup(what, name string) error {
	if err := checkText(what, name, maxGroupLength); err != nil {
		return err
	}
	if name != strings.TrimSpace(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("the %s %q has a control character, or a space at an end: write it as tokens have it", what, name)
	}
	return nil
}
