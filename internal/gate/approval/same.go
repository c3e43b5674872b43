package approval

import (
	"reflect"
	"slices"

	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// SameCheck reports whether two checks are of one call by one caller.
func SameCheck(a, b models.Check) bool {
	same := slices.EqualFunc(a.Actions(), b.Actions(), sameAction)
	a.Action, a.Also = b.Action, b.Also
	return same && reflect.DeepEqual(a, b)
}

func sameAction(a, b policy.Action) bool {
	same := policy.SameArguments(a.Arguments, b.Arguments)
	a.Arguments = b.Arguments
	return same && a == b
}

// isSameCall compares all that a group saw but the agent's account of it, unless that is all that it saw of a function's arguments.
func isSameCall(a, b *models.PermissionRequest) bool {
	links := func(r *models.PermissionRequest) []policy.Link {
		if r.Machine == nil {
			return nil
		}
		return r.Machine.Links
	}
	for _, action := range a.Actions() {
		if action.Type == policy.Function && action.Arguments == "" && a.Description != b.Description {
			return false
		}
	}
	return a.ProjectID == b.ProjectID && slices.EqualFunc(a.Actions(), b.Actions(), sameAction) && slices.Equal(links(a), links(b))
}
