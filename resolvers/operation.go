package resolvers

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/server"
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
		err = r.checkEnums(operation)
	}
	if err == nil && operation.Operation.Operation == ast.Subscription {
		var release func()
		if release, err = r.app.Subscriptions.Take(p); err == nil {
			context.AfterFunc(ctx, release)
		}
	}
	if err != nil {
		shown := server.Public(ctx, err)
		return graphql.OneShot(&graphql.Response{Errors: gqlerror.List{{Message: shown.Message, Extensions: map[string]any{"code": shown.Code}}}})
	}
	ctx = auth.WithPrincipal(ctx, p)
	if operation.Operation.Operation == ast.Subscription {
		ctx = endable(ctx)
	}
	return next(ctx)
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

// checkEnums refuses what gqlparser lets through in variables: an enum value in
// another letter case, which would reach a service as a value that it does not know.
func (r *Resolver) checkEnums(operation *graphql.OperationContext) error {
	for _, variable := range operation.Operation.VariableDefinitions {
		if err := r.checkEnumsIn(variable.Definition, operation.Variables[variable.Variable]); err != nil {
			return err
		}
	}
	return nil
}

func (r *Resolver) checkEnumsIn(definition *ast.Definition, value any) error {
	switch value := value.(type) {
	case string:
		if definition.Kind == ast.Enum && definition.EnumValues.ForName(value) == nil {
			return fault.InvalidInput.New("%q is not a %s; write it in capitals", value, definition.Name)
		}
	case []string:
		return checkEach(value, func(item string) error { return r.checkEnumsIn(definition, item) })
	case []map[string]any:
		return checkEach(value, func(item map[string]any) error { return r.checkEnumsIn(definition, item) })
	case []any:
		return checkEach(value, func(item any) error { return r.checkEnumsIn(definition, item) })
	case map[string]any:
		for name, item := range value {
			if field := definition.Fields.ForName(name); field != nil {
				if err := r.checkEnumsIn(r.schema.Schema().Types[field.Type.Name()], item); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func checkEach[T any](items []T, check func(T) error) error {
	for _, item := range items {
		if err := check(item); err != nil {
			return err
		}
	}
	return nil
}
