package resolvers

import (
	"context"
	"io"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/gatehouse-agents/gatehouse/graph"
	"github.com/gatehouse-agents/gatehouse/models"
)

// plainFields are the fields of a Decision that need no resolver and no guard.
var plainFields = map[string]func(*models.Decision) graphql.Marshaler{
	"__typename": func(*models.Decision) graphql.Marshaler { return graphql.MarshalString("Decision") },
	"result":     func(d *models.Decision) graphql.Marshaler { return graph.MarshalPermissionResult(d.Result) },
	"decidedBy":  func(d *models.Decision) graphql.Marshaler { return graphql.MarshalString(string(d.DecidedBy)) },
	"reason":     func(d *models.Decision) graphql.Marshaler { return graphql.MarshalString(d.Reason) },
	"auditId":    func(d *models.Decision) graphql.Marshaler { return graph.MarshalSerial(d.AuditID) },
}

// Field writes decisions itself when only their plain fields are selected. The generated
// code spends more on each, with a goroutine and a context for every field, than the chain does.
func (*Resolver) Field(ctx context.Context, next graphql.Resolver) (any, error) {
	resolved, err := next(ctx)
	if err != nil {
		return resolved, err
	}
	switch resolved := resolved.(type) {
	case *models.Decision:
		if selected := graphql.GetFieldContext(ctx).Field.Selections; resolved != nil && arePlain(selected) {
			return plainDecision{resolved, selected}, nil
		}
	case []*models.Decision:
		if selected := graphql.GetFieldContext(ctx).Field.Selections; arePlain(selected) {
			return plainDecisions(resolved, selected), nil
		}
	}
	return resolved, nil
}

// arePlain leaves fragments, directives (the schema's too) and repeated fields to the generated code.
func arePlain(selected ast.SelectionSet) bool {
	for i, selection := range selected {
		field, ok := selection.(*ast.Field)
		if !ok || plainFields[field.Name] == nil || len(field.Directives)+len(field.Definition.Directives) > 0 ||
			slices.ContainsFunc(selected[:i], func(earlier ast.Selection) bool { return earlier.(*ast.Field).Alias == field.Alias }) {
			return false
		}
	}
	return true
}

func plainDecisions(decisions []*models.Decision, selected ast.SelectionSet) graphql.Array {
	list := make(graphql.Array, len(decisions))
	for i, decision := range decisions {
		list[i] = plainDecision{decision, selected}
	}
	return list
}

type plainDecision struct {
	*models.Decision
	selected ast.SelectionSet
}

func (d plainDecision) MarshalGQL(w io.Writer) {
	before := `{"`
	for _, selection := range d.selected {
		field := selection.(*ast.Field)
		for _, text := range [...]string{before, field.Alias, `":`} { // An alias needs no escaping.
			_, _ = io.WriteString(w, text)
		}
		plainFields[field.Name](d.Decision).MarshalGQL(w)
		before = `,"`
	}
	_, _ = io.WriteString(w, "}")
}
