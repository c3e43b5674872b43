package resolvers

import (
	"bytes"
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// plainCheck is a mutation that does nothing but check one variable, and selects only plain fields.
// It is answered without the generated code, which would cost more than the chain.
type plainCheck struct {
	field  *ast.Field
	inputs []gate.Input
}

func plainCheckOf(operation *graphql.OperationContext) (check plainCheck, ok bool) {
	definition := operation.Operation
	field, isField := definition.SelectionSet[0].(*ast.Field)
	if !isField || len(definition.SelectionSet) > 1 || field.Name != "permissionCheck" && field.Name != "permissionCheckBatch" ||
		len(definition.Directives)+len(field.Directives)+len(field.Definition.Directives) > 0 ||
		len(field.Arguments) != 1 || field.Arguments[0].Value.Kind != ast.Variable || !arePlain(field.SelectionSet) {
		return check, false
	}
	given := operation.Variables[field.Arguments[0].Value.Raw]
	items, isList := given.([]any)
	if !isList {
		items = []any{given}
	}
	check = plainCheck{field, make([]gate.Input, len(items))}
	for i, item := range items {
		if !readPlainInput(item, &check.inputs[i]) {
			return check, false
		}
	}
	return check, true
}

// readPlainInput reads a validated PermissionInput, if it holds nothing but text that is not empty.
func readPlainInput(item any, in *gate.Input) bool {
	object, isObject := item.(map[string]any)
	for name, value := range object {
		text, _ := value.(string)
		if text == "" {
			return false
		}
		switch name {
		case "callerId":
			in.CallerID = text
		case "permissionType":
			in.PermissionType = policy.Type(text)
		case "resource":
			in.Resource = text
		case "access":
			in.Access = policy.Access(text)
		case "tool":
			in.Tool = text
		case "projectId":
			in.ProjectID = text
		case "cwd":
			in.Cwd = text
		case "idempotencyKey":
			in.IdempotencyKey = text
		case "conversationId":
			in.ConversationID = text
		case "description":
			in.Description = text
		case "diff":
			in.Diff = text
		default:
			return false
		}
	}
	return isObject
}

func (c plainCheck) answer(ctx context.Context, g *gate.Gate, p auth.Principal) *graphql.Response {
	decisions, err := g.CheckBatch(ctx, p, c.inputs)
	if err != nil {
		response := refused(ctx, err)
		response.Data, response.Errors[0].Path = []byte("null"), ast.Path{ast.PathName(c.field.Alias)}
		return response
	}
	const usualSize = 80
	data := bytes.NewBuffer(make([]byte, 0, usualSize*len(decisions)))
	data.WriteString(`{"` + c.field.Alias + `":`) // An alias needs no escaping.
	if c.field.Name == "permissionCheck" {
		plainDecision{decisions[0], c.field.SelectionSet}.MarshalGQL(data)
	} else {
		plainDecisions(decisions, c.field.SelectionSet).MarshalGQL(data)
	}
	data.WriteByte('}')
	return &graphql.Response{Data: data.Bytes()}
}
