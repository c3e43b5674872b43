package resolvers

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
)

// Operation authenticates each operation anew, also on a socket that stays open.
func (r *Resolver) Operation(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	operation, token := graphql.GetOperationContext(ctx), auth.TokenFrom(ctx)
	if token == "" && selectsOnly(operation.Operation, "__typename", "__schema", "__type") {
		return next(ctx) // The schema is no secret, and tools read it before they have a token.
	}
	authenticate := r.app.Identity.Authenticate
	if selectsOnly(operation.Operation, "permissionCheck", "permissionCheckBatch", "__typename") {
		authenticate = r.app.Identity.AuthenticateForCheck
	}
	p, err := authenticate(ctx, token)
	if err == nil {
		if check, ok := plainCheckOf(operation); ok {
			return graphql.OneShot(check.answer(ctx, r.app.Gate, p))
		}
		err = checkWork(operation)
	}
	if err == nil && operation.Operation.Operation == ast.Subscription {
		var release func()
		if release, err = r.app.Subscriptions.Take(p); err == nil {
			context.AfterFunc(ctx, release)
		}
	}
	if err != nil {
		return graphql.OneShot(refused(ctx, err))
	}
	ctx = auth.WithPrincipal(ctx, p)
	if operation.Operation.Operation == ast.Subscription {
		ctx = endable(ctx)
	}
	return next(ctx)
}

func refused(ctx context.Context, err error) *graphql.Response {
	shown := public.Error(ctx, err)
	return &graphql.Response{Errors: gqlerror.List{{Message: shown.Message, Extensions: map[string]any{"code": string(shown.Code)}}}}
}

// Connect authenticates a socket or a stream, and returns a context that ends when its token does.
func (r *Resolver) Connect(ctx context.Context) (context.Context, error) {
	p, err := r.app.Identity.Authenticate(ctx, auth.TokenFrom(ctx))
	if err != nil {
		return nil, err
	}
	return r.app.Identity.Watch(ctx, p), nil
}

func selectsOnly(operation *ast.OperationDefinition, names ...string) bool {
	var only func(ast.SelectionSet) bool
	only = func(selections ast.SelectionSet) bool {
		return !slices.ContainsFunc(selections, func(selection ast.Selection) bool {
			switch selection := selection.(type) {
			case *ast.Field:
				return !slices.Contains(names, selection.Name)
			case *ast.InlineFragment:
				return !only(selection.SelectionSet)
			case *ast.FragmentSpread:
				return !only(selection.Definition.SelectionSet)
			}
			return true
		})
	}
	return only(operation.SelectionSet)
}
