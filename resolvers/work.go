package resolvers

import (
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/limit"
)

const (
	maxPages = 20
	// maxScans leaves room to replay a draft in each of its placements.
	maxScans = 3
)

// scans read the whole policy, or a long span of the log.
var scans = []string{"policyReplay", "aclRuleSuggestions", "aclPresetPreview", "policyExport", "policyApply"}

// checkWork refuses an operation whose root fields together ask for too much, before any of them runs.
// The services bound one call, but aliases repeat it, and a variable repeats its input for a few bytes.
func checkWork(operation *graphql.OperationContext) error {
	fields := graphql.CollectFields(operation, operation.Operation.SelectionSet, nil)
	if len(fields) == 1 {
		return nil
	}
	var items, text, pages, scanned int
	for _, field := range fields {
		if strings.HasPrefix(field.Name, "__") {
			continue
		}
		items++
		for _, argument := range field.Arguments {
			value, _ := argument.Value.Value(operation.Variables) // The field reports a bad value when it runs.
			items, text = items+furtherItems(value), text+textIn(value)
		}
		if slices.Contains(scans, field.Name) {
			scanned++
		} else if field.Name == "auditCounts" || strings.HasSuffix(field.Definition.Type.Name(), "Connection") {
			pages++
		}
		switch {
		case items > input.MaxBatch:
			return fault.LimitExceeded.New("an operation can hold at most %d checks, evaluations or other calls, counting each item of a batch; split it", input.MaxBatch)
		case text > limit.MaxText:
			return fault.LimitExceeded.New("an operation's arguments can hold at most %d bytes, counting each use of a variable; split it", limit.MaxText)
		case pages > maxPages:
			return fault.LimitExceeded.New("an operation can read at most %d pages; split it", maxPages)
		case scanned > maxScans:
			return fault.LimitExceeded.New("an operation can hold at most %d of %s; split it", maxScans, strings.Join(scans, ", "))
		}
	}
	return nil
}

// furtherItems counts a batch's items past the first, and the further actions of each check.
func furtherItems(value any) (count int) {
	switch value := value.(type) {
	case []any:
		count = max(len(value)-1, 0)
		for _, item := range value {
			count += furtherItems(item)
		}
	case map[string]any:
		also, _ := value["also"].([]any)
		count = len(also)
	}
	return count
}

// textIn stops counting once it is past the limit.
func textIn(value any) (size int) {
	switch value := value.(type) {
	case string:
		size = len(value)
	case []any:
		for i := 0; i < len(value) && size <= limit.MaxText; i++ {
			size += 1 + textIn(value[i])
		}
	case map[string]any:
		for _, item := range value {
			size += textIn(item)
		}
	}
	return size
}
