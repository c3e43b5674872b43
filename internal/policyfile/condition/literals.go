package condition

import (
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"

	"github.com/gatehouse-agents/gatehouse/policy"
)

var (
	permissionTypes = []string{
		string(policy.NetworkAccess), string(policy.FileAccess), string(policy.CommandLine), string(policy.Function), string(policy.DataAccess),
	}
	enumerations = map[string][]string{
		"request.type":    permissionTypes,
		"resource.type":   permissionTypes,
		"resource.access": {string(policy.Read), string(policy.Write), string(policy.AnyAccess)},
	}
)

// literalValidator finds the slips that types cannot: a misspelt value, with which
// a deny would never hold, and an unknown time zone, which would fail every check.
type literalValidator struct{}

// Name implements cel.ASTValidator.
func (literalValidator) Name() string { return "gatehouse.literals" }

// Validate implements cel.ASTValidator.
func (literalValidator) Validate(_ *cel.Env, _ cel.ValidatorConfig, checked *ast.AST, issues *cel.Issues) {
	for _, e := range ast.MatchDescendants(ast.NavigateAST(checked), ast.KindMatcher(ast.CallKind)) {
		call := e.AsCall()
		args := call.Args()
		if slices.Contains([]string{operators.Equals, operators.NotEquals, operators.In}, call.FunctionName()) {
			checkValues(args[0], args[1], issues)
			checkValues(args[1], args[0], issues)
		}
		if zone, literal := zoneOf(checked, call); literal && !isZone(zone) {
			issues.ReportErrorAtID(args[0].ID(), "%q is not a time zone; write one such as Europe/Prague, UTC or +02:00", zone)
		}
	}
}

func checkValues(name, compared ast.Expr, issues *cel.Issues) {
	known, enumerated := enumerations[name.AsIdent()]
	if !enumerated {
		return
	}
	for _, e := range append([]ast.Expr{compared}, compared.AsList().Elements()...) {
		if value, literal := textOf(e); literal && !slices.Contains(known, value) {
			issues.ReportErrorAtID(e.ID(), "%s is never %q; it is one of %q", name.AsIdent(), value, known)
		}
	}
}

func textOf(e ast.Expr) (text string, literal bool) {
	if e.Kind() == ast.LiteralKind {
		text, literal = e.AsLiteral().Value().(string)
	}
	return text, literal
}
