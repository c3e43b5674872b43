package resolvers

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/graph"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// plainCheck is a mutation that only checks one variable, and selects only plainFields.
// It skips the generated code, with which single checks fall behind OPA in `make bench`.
type plainCheck struct {
	root   *ast.Field
	inputs []gate.Input
}

// plainFields are the fields of a Decision that need no resolver and no guard.
var plainFields = map[string]func(*models.Decision) graphql.Marshaler{
	"__typename": func(*models.Decision) graphql.Marshaler { return graphql.MarshalString("Decision") },
	"result":     func(d *models.Decision) graphql.Marshaler { return graph.MarshalPermissionResult(d.Result) },
	"decidedBy":  func(d *models.Decision) graphql.Marshaler { return graphql.MarshalString(string(d.DecidedBy)) },
	"reason":     func(d *models.Decision) graphql.Marshaler { return graphql.MarshalString(d.Reason) },
	"auditId":    func(d *models.Decision) graphql.Marshaler { return graph.MarshalSerial(d.AuditID) },
}

func plainCheckOf(operation *graphql.OperationContext) (check plainCheck, ok bool) {
	definition := operation.Operation
	if len(definition.SelectionSet) != 1 || len(definition.Directives) > 0 {
		return check, false
	}
	if check.root, ok = bareField(definition.SelectionSet[0]); !ok || !checksOneVariable(check.root) {
		return check, false
	}
	if !arePlain(check.root.SelectionSet) {
		return check, false
	}
	given := operation.Variables[check.root.Arguments[0].Value.Raw]
	items, isList := given.([]any)
	if !isList {
		items = []any{given}
	}
	check.inputs = make([]gate.Input, len(items))
	for i, item := range items {
		if !readPlainInput(item, &check.inputs[i]) {
			return check, false
		}
	}
	return check, true
}

// bareField leaves fragments and directives, the schema's too, to the generated code.
func bareField(selection ast.Selection) (*ast.Field, bool) {
	field, ok := selection.(*ast.Field)
	return field, ok && len(field.Directives)+len(field.Definition.Directives) == 0
}

func checksOneVariable(field *ast.Field) bool {
	isCheck := field.Name == "permissionCheck" || field.Name == "permissionCheckBatch"
	return isCheck && len(field.Arguments) == 1 && field.Arguments[0].Value.Kind == ast.Variable
}

// arePlain takes each field once. Aliases could multiply the answer, which nothing here meters.
func arePlain(selected ast.SelectionSet) bool {
	for i, selection := range selected {
		field, ok := bareField(selection)
		if !ok || plainFields[field.Name] == nil || field.Alias != field.Name {
			return false
		}
		if slices.ContainsFunc(selected[:i], func(earlier ast.Selection) bool { return earlier.(*ast.Field).Name == field.Name }) {
			return false
		}
	}
	return true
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
			in.Type = policy.Type(text)
		case "resource":
			in.Resource = text
		case "access":
			in.Access = policy.Access(text)
		case "tool":
			in.Tool = text
		case "arguments":
			in.Arguments = text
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
	decisions, err := g.CheckBatch(ctx, p, hooked(ctx, c.inputs...))
	if err != nil {
		response := refused(ctx, err)
		response.Data, response.Errors[0].Path = []byte("null"), ast.Path{ast.PathName(c.root.Alias)}
		return response
	}
	answers := make(graphql.Array, len(decisions))
	for i, decision := range decisions {
		answers[i] = plainDecision{decision, c.root.SelectionSet}
	}
	const usualSize = 80
	data := bytes.NewBuffer(make([]byte, 0, usualSize*len(decisions)))
	data.WriteString(`{"` + c.root.Alias + `":`) // An alias needs no escaping.
	if c.root.Name == "permissionCheck" {
		answers[0].MarshalGQL(data)
	} else {
		answers.MarshalGQL(data)
	}
	data.WriteByte('}')
	return &graphql.Response{Data: data.Bytes()}
}

type plainDecision struct {
	*models.Decision
	selected ast.SelectionSet
}

func (d plainDecision) MarshalGQL(w io.Writer) {
	before := `{"`
	for _, selection := range d.selected {
		name := selection.(*ast.Field).Name
		_, _ = io.WriteString(w, before+name+`":`)
		plainFields[name](d.Decision).MarshalGQL(w)
		before = `,"`
	}
	_, _ = io.WriteString(w, "}")
}
