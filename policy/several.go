package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gatehouse-agents/gatehouse/policy/internal/object"
)

// The bounds of a request with several actions. Commands have their own, since a short one can have thousands of parts.
const (
	MaxActions       = 1000
	maxCommands      = 32
	maxActionsLength = 1 << 20
)

// Action is one thing that a caller wants to do. Its fields are as in Request.
// The tags are its form in the API and in the database.
type Action struct {
	Type     Type   `json:"permissionType" gorm:"column:permission_type"`
	Resource string `json:"resource"`
	Access   Access `json:"access,omitempty"`
	Tool     string `json:"tool,omitempty"`
	Cwd      string `json:"cwd,omitempty"`
	// Arguments is a Function's, as a JSON object.
	Arguments string `json:"arguments,omitempty"`
}

// Each returns a request for each of r's actions: its own, then those in Also.
func (r Request) Each() []Request {
	also := r.Also
	r.Also = nil
	each := append(make([]Request, 0, 1+len(also)), r)
	for _, a := range also {
		one := r
		one.Type, one.Resource, one.Access, one.Tool, one.Cwd = a.Type, a.Resource, a.Access, a.Tool, cmp.Or(a.Cwd, r.Cwd)
		one.Arguments = a.Arguments
		each = append(each, one)
	}
	return each
}

// Exactly returns the exact answers that keep a result for r. asking is as in Decision.
func (r Request) Exactly(asking []int, result Result) (answers []Answer) {
	for i, one := range r.Each() {
		if len(r.Also) == 0 || slices.Contains(asking, i) {
			answers = append(answers, one.exactly(result))
		}
	}
	return answers
}

func (r Request) exactly(result Result) Answer {
	a := Answer{Type: r.Type, Resource: r.Resource, Access: r.Access, Cwd: r.Cwd, Exact: true, Result: result}
	if r.Type != Function {
		return a
	}
	arguments, err := r.arguments()
	switch {
	case err != nil:
		a.ArgumentsDigest = "invalid" // No call has it.
	case r.Arguments != "" || result != Denied: // Who refuses a call that shows only its name refuses the function.
		a.Arguments, a.ArgumentsDigest = cmp.Or(r.Arguments, "{}"), object.Digest(arguments)
	}
	return a
}

// visit calls do with a request for each of r's actions. An error says which action it is about.
func (r Request) visit(do func(index int, one Request) error) error {
	if len(r.Also) >= MaxActions {
		return fmt.Errorf("the request is %w: it has %d actions, and the limit is %d", ErrTooLarge, 1+len(r.Also), MaxActions)
	}
	each, commands, length := r.Each(), 0, 0
	for _, one := range each {
		if length += len(one.Resource); one.Type == CommandLine {
			commands++
		}
	}
	holdsTooMuch := commands > maxCommands || length > maxActionsLength
	if len(each) > 1 && holdsTooMuch {
		return fmt.Errorf("the request is %w: its actions can hold %d commands and %d bytes", ErrTooLarge, maxCommands, maxActionsLength)
	}
	for i, one := range each {
		if err := do(i, one); err != nil && i > 0 {
			return fmt.Errorf("also[%d]: %w", i-1, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// evaluateAll sends each action through the chain by itself. The strictest answer wins.
func (c Chain) evaluateAll(r Request, m mode) (all Decision, err error) {
	seen, err := r.Machine.sight()
	if err != nil {
		return refusal(err), err
	}
	if len(r.Also) == 0 {
		return c.evaluate(r, seen, m)
	}
	err = r.visit(func(i int, one Request) error {
		d, err := c.evaluate(one, seen, m)
		if d.Result == AskUser {
			all.Asking = append(all.Asking, i)
		}
		all.join(d)
		return err
	})
	if err != nil {
		return refusal(err), err
	}
	if all.Result != AskUser {
		all.AskedBy, all.Asking = nil, nil
	}
	return all, nil
}

func (d *Decision) join(next Decision) {
	outranked := next.Trace
	if next.strictness() > d.strictness() {
		outranked = d.Trace
		d.Result, d.Stage, d.Reason, d.Rule, d.Part = next.Result, next.Stage, next.Reason, next.Rule, next.Part
		d.AnsweredBy = next.AnsweredBy
	} else if next.Result == d.Result {
		d.AnsweredBy = cmp.Or(d.AnsweredBy, next.AnsweredBy)
	}
	for i := range outranked {
		outranked[i].Decisive = false
	}
	d.Trace, d.Parts = append(d.Trace, next.Trace...), append(d.Parts, next.Parts...)
	d.RuleIDs, d.AskedBy = appendNew(d.RuleIDs, next.RuleIDs), appendNew(d.AskedBy, next.AskedBy)
	d.Required, d.Approved = appendNew(d.Required, next.Required), appendNew(d.Approved, next.Approved)
	d.Warning = cmp.Or(d.Warning, next.Warning)
}

func (d *Decision) strictness() int {
	return verdict{result: d.Result, stage: d.Stage, rule: d.Rule}.strictness()
}

func appendNew[T comparable](items, more []T) []T {
	for _, item := range more {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}
