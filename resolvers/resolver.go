// Package resolvers is the GraphQL face of the services: input, one call, output.
// It follows the schema and the services, and is not an API for other programs.
package resolvers

import (
	"github.com/99designs/gqlgen/graphql"

	"github.com/gatehouse-agents/gatehouse/graph"
	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
)

// Resolver resolves every field.
type Resolver struct {
	app    *app.App
	schema graphql.ExecutableSchema
}

// New returns the Resolver of a's services.
func New(a *app.App) *Resolver {
	r := &Resolver{app: a}
	r.schema = graph.NewExecutableSchema(graph.Config{Resolvers: r, Directives: graph.DirectiveRoot{
		HasRole:         hasRole,
		CanRun:          r.needs(profile.Run),
		CanManageSkills: r.needs(profile.ManageSkills),
		CanManageConfig: r.needs(profile.ManageConfig),
	}})
	return r
}

// Schema returns the schema to serve, inside Operation.
func (r *Resolver) Schema() graphql.ExecutableSchema { return r.schema }

// orNull shows empty text as null.
func orNull(text string) (*string, error) {
	if text == "" {
		return nil, nil
	}
	return &text, nil
}

// orZero reads an argument that may be left out.
func orZero[T any](argument *T) (value T) {
	if argument != nil {
		value = *argument
	}
	return value
}

func values[T any](pointers []*T) []T {
	list := make([]T, len(pointers))
	for i, pointer := range pointers {
		list[i] = *pointer
	}
	return list
}
