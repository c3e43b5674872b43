package condition

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// facts are what a condition sees of one part of a request.
type facts struct {
	policy.Subject
	projectName func(id string) string
}

// A variable that does not apply to a part is empty, never missing.
type variable struct {
	of   *cel.Type
	read func(*facts) any
}

var words = cel.ListType(cel.StringType)

var variables = map[string]variable{
	"caller.id":         {cel.StringType, func(f *facts) any { return f.Request.Caller.ID }},
	"caller.name":       {cel.StringType, func(f *facts) any { return f.Request.Caller.Name }},
	"caller.curator":    {cel.BoolType, func(f *facts) any { return f.Request.Caller.Curator }},
	"user.id":           {cel.StringType, func(f *facts) any { return f.Request.Caller.UserID }},
	"project.id":        {cel.StringType, func(f *facts) any { return f.Request.ProjectID }},
	"project.name":      {cel.StringType, func(f *facts) any { return f.projectName(f.Request.ProjectID) }},
	"request.type":      {cel.StringType, func(f *facts) any { return string(f.Request.Type) }},
	"request.cwd":       {cel.StringType, func(f *facts) any { return f.Request.Cwd }},
	"request.arguments": {cel.MapType(cel.StringType, cel.DynType), func(f *facts) any { return fromJSON{}.NativeToValue(f.Arguments) }},
	"resource.type":     {cel.StringType, func(f *facts) any { return string(f.Type) }},
	"resource.text":     {cel.StringType, func(f *facts) any { return f.Text }},
	"resource.access":   {cel.StringType, func(f *facts) any { return string(f.Access) }},
	"resource.host":     {cel.StringType, func(f *facts) any { return f.Host }},
	"resource.port":     {cel.IntType, func(f *facts) any { return f.Port }},
	"resource.path":     {cel.StringType, func(f *facts) any { return f.Path }},
	"resource.argv":     {words, func(f *facts) any { return f.Argv }},
	"resource.program":  {cel.StringType, func(f *facts) any { return f.program() }},
	"resource.argument": {cel.BoolType, func(f *facts) any { return f.Argument }},
	"tool":              {cel.StringType, func(f *facts) any { return strings.ToLower(f.Tool) }},
	"now":               {cel.TimestampType, func(f *facts) any { return f.Request.Now.UTC() }},
}

func (f *facts) program() string {
	if len(f.Argv) == 0 {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(f.Argv[0], `\`, "/"))), ".exe")
}

// ResolveName implements cel.Activation.
func (f *facts) ResolveName(name string) (any, bool) {
	v, known := variables[name]
	if !known {
		return nil, false
	}
	return v.read(f), true
}

// Parent implements cel.Activation.
func (*facts) Parent() cel.Activation { return nil }

// withNames completes CEL's message for an unknown name.
func withNames(message string) string {
	message, _, _ = strings.Cut(message, " (in container")
	if !strings.HasPrefix(message, "undeclared reference") || strings.Contains(message, "did you mean") {
		return message
	}
	return message + "; the variables are " + strings.Join(slices.Sorted(maps.Keys(variables)), ", ")
}

// lowerFunction is the one of CEL's string extensions on offer. Others, such as
// replace, can build gigabytes of text before their cost is counted.
func lowerFunction() cel.EnvOption {
	lower := func(r rune) rune {
		if r > unicode.MaxASCII {
			return r
		}
		return unicode.ToLower(r)
	}
	return cel.Function("lowerAscii", cel.MemberOverload("string_lower_ascii", []*cel.Type{cel.StringType}, cel.StringType,
		cel.UnaryBinding(func(text ref.Val) ref.Val { return types.String(strings.Map(lower, string(text.(types.String)))) })))
}

// wordAt starts with @, so that no expression can name it.
const wordAt = "@word_at"

func wordFunction() cel.EnvOption {
	return cel.Function(wordAt, cel.Overload(wordAt, []*cel.Type{words, cel.IntType}, cel.StringType,
		cel.BinaryBinding(func(list, index ref.Val) ref.Val {
			if word := list.(traits.Lister).Get(index); !types.IsError(word) {
				return word
			}
			return types.String("")
		})))
}

// padLists makes an index past the end of a list of strings give "". In CEL it is an
// error, so resource.argv[1] == "push" would deny every file and every one-word command.
func padLists(checked *ast.AST) {
	factory := ast.NewExprFactory()
	ast.PostOrderVisit(checked.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() != ast.CallKind || e.AsCall().FunctionName() != operators.Index {
			return
		}
		if args := e.AsCall().Args(); checked.GetType(args[0].ID()).IsExactType(words) {
			e.SetKindCase(factory.NewCall(e.ID(), wordAt, args...))
			checked.SetReference(e.ID(), ast.NewFunctionReference(wordAt))
		}
	}))
}
