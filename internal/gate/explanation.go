package gate

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	// maxExplained bounds the bytes of a request's trace, and of its parts. A short line can
	// expand to thousands of long paths, and every reader of the request loads what is stored.
	maxExplained = 64 << 10
	itemBytes    = 100

	partsLeftOut      = "it has too many parts to list them all, so read the whole line"
	argumentsObscured = "a mask in its arguments hides more than a plain secret, and what is hidden would be sent too"
	argumentsCut      = "its arguments are too long to show whole, and what is left out would be sent too"
)

// explain tells request's person what the chain made of it.
func explain(request *models.PermissionRequest, explained policy.Decision) {
	trace := abridge(explained.Trace, sizeOfStep, func(step policy.Step) bool { return step.Result != policy.NoOpinion })
	isDecisive := func(step policy.Step) bool { return step.Decisive }
	if i := slices.IndexFunc(explained.Trace, isDecisive); i >= 0 && !slices.ContainsFunc(trace, isDecisive) {
		trace = append(trace, explained.Trace[i])
	}
	parts := abridge(explained.Parts, sizeOfPart, func(part policy.Part) bool { return part.Result == policy.AskUser })
	request.Explanation = models.Explanation{Trace: trace, Parts: parts, AskedBy: explained.AskedBy, Asking: explained.Asking, Approved: explained.Approved}
	if request.Warning = explained.Warning; len(parts) < len(explained.Parts) {
		warn(request, partsLeftOut)
	}
	var obscured, cut bool
	for _, action := range request.Actions() {
		_, lost := approval.ShownArguments(action.Arguments)
		obscured, cut = obscured || lost.Obscured, cut || lost.Cut
	}
	if obscured {
		warn(request, argumentsObscured)
	}
	if cut {
		warn(request, argumentsCut)
	}
}

func warn(request *models.PermissionRequest, warning string) {
	request.Warning = strings.TrimPrefix(request.Warning+"; "+warning, "; ")
}

// abridge returns all items if they fit, and otherwise the first of those that matter.
func abridge[T any](items []T, size func(T) int, matters func(T) bool) (kept []T) {
	total, room := 0, maxExplained
	for _, item := range items {
		total += size(item)
	}
	if total <= room {
		return items
	}
	for _, item := range items {
		if !matters(item) {
			continue
		}
		if room -= size(item); room < 0 {
			break
		}
		kept = append(kept, item)
	}
	return kept
}

func sizeOfStep(step policy.Step) int { return itemBytes + len(step.Part) + len(step.Reason) }

func sizeOfPart(part policy.Part) int {
	size := itemBytes + len(part.Text) + len(part.Effect)
	for _, suggestion := range part.Suggestions {
		size += itemBytes + len(suggestion.Prefix)
	}
	return size
}
