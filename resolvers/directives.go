package resolvers

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/gatehouse-agents/gatehouse/auth"
)

func hasRole(ctx context.Context, _ any, next graphql.Resolver, role auth.Role) (any, error) {
	return guard(ctx, next, auth.From(ctx).RequireRole(role))
}

// guard resolves a field unless there is a refusal. On a nullable field of an
// object a refusal is a plain null, so that the client keeps the rest of its data.
func guard(ctx context.Context, next graphql.Resolver, refusal error) (any, error) {
	if refusal == nil {
		return next(ctx)
	}
	if field := graphql.GetFieldContext(ctx); !isRoot(field.Object) && !field.Field.Definition.Type.NonNull {
		return nil, nil
	}
	return nil, refusal
}

func isRoot(object string) bool {
	return object == "Query" || object == "Mutation" || object == "Subscription"
}
