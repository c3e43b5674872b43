package resolvers

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/graph"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
)

// needs returns the directive that guards a field with a right on a profile.
func (r *Resolver) needs(right profile.Right) func(context.Context, any, graphql.Resolver) (any, error) {
	return func(ctx context.Context, parent any, next graphql.Resolver) (any, error) {
		return guard(ctx, next, r.authorizeField(ctx, parent, right))
	}
}

// authorizeField takes the profile from the field's object, or else from profileId or input.profileId.
func (r *Resolver) authorizeField(ctx context.Context, parent any, right profile.Right) error {
	if access, ok := parent.(*profile.Access); ok {
		return access.Require(right)
	}
	arguments := graphql.GetFieldContext(ctx).Field.ArgumentMap(graphql.GetOperationContext(ctx).Variables)
	if input, ok := arguments["input"].(map[string]any); ok {
		arguments = input
	}
	profileID, err := graph.UnmarshalID(arguments["profileId"])
	if err != nil {
		return err
	}
	if profileID == "" && right == profile.Run {
		return profile.Admit(auth.From(ctx), right) // the service resolves the default profile, and authorizes that
	}
	_, err = r.app.Profiles.Authorize(ctx, auth.From(ctx), profileID, right)
	return err
}
