// Package condition turns an admin's CEL expression into a callback of the chain.
package condition

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	// MaxCallbacks bounds the list, since each part of each check may meet all of it.
	MaxCallbacks = 100

	maxBytes       = 4096
	maxNestedLoops = 2
	// maxCost bounds one evaluation, in CEL's units of about one operation.
	maxCost = 100_000
)

var environment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		lowerFunction(), wordFunction(), wallClockFunction(), cel.ExtendedValidations(),
		cel.ASTValidators(cel.ValidateComprehensionNestingLimit(maxNestedLoops), literalValidator{}),
	}
	for name, v := range variables {
		options = append(options, cel.Variable(name, v.of))
	}
	return cel.NewEnv(options...)
})

// Check says what is wrong with a callback, as a fault.
func Check(spec models.CallbackSpec) error {
	if err := cmp.Or(input.Name("the name", spec.Name), input.Text("the condition", spec.Condition, maxBytes)); err != nil {
		return err
	}
	if spec.Result != policy.Allowed && spec.Result != policy.Denied && spec.Result != policy.AskUser {
		return fault.InvalidInput.New("the result must be ALLOWED, DENIED or ASK_USER")
	}
	_, err := compile(spec.Condition)
	return err
}

// Callbacks compiles those of specs that are enabled. One that does not compile
// fails each time that it is consulted, which denies, and can still be repaired.
func Callbacks(specs []models.CallbackSpec, projectName func(id string) string) (callbacks []policy.Callback) {
	for _, spec := range specs {
		if spec.Enabled {
			callbacks = append(callbacks, callback(spec, projectName))
		}
	}
	return callbacks
}

func callback(spec models.CallbackSpec, projectName func(id string) string) policy.CallbackFunc {
	program, broken := compile(spec.Condition)
	verbs := map[policy.Result]string{policy.Allowed: "allows it", policy.Denied: "denies it", policy.AskUser: "asks for a person"}
	reason := fmt.Sprintf("the callback %q %s", spec.Name, verbs[spec.Result])
	readsArguments := strings.Contains(spec.Condition, "arguments")
	return func(subject policy.Subject) (policy.Result, string, error) {
		if broken != nil {
			return policy.Denied, "", fmt.Errorf("%q: %w", spec.Name, broken)
		}
		value, _, err := program.Eval(&facts{subject, projectName})
		if err != nil {
			message := err.Error()
			if subject.Request.Type != policy.Function && lacksArgument(message, spec.Condition) {
				return policy.NoOpinion, "", nil // Or a condition about one tool would deny every command and file.
			}
			if readsArguments {
				message = withoutValues(message, spec.Condition)
			}
			return policy.Denied, "", fmt.Errorf("%q: %.200s", spec.Name, message)
		}
		if value.Value() != true {
			return policy.NoOpinion, "", nil
		}
		return spec.Result, reason, nil
	}
}

func compile(expression string) (cel.Program, error) {
	if strings.TrimSpace(expression) == "" {
		return nil, fault.InvalidInput.New("the condition is empty; write true for one that always holds")
	}
	env, err := environment()
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(expression)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, errAt(first.Location.Line(), first.Location.Column()+1, withNames(inPlainWords(first.Message)))
	}
	if checked.OutputType().IsExactType(cel.DynType) {
		return nil, errAt(1, 1, "it can give any value, and must give true or false; compare it, as with == true")
	}
	if !checked.OutputType().IsExactType(cel.BoolType) {
		return nil, errAt(1, 1, fmt.Sprintf("it gives a %s, and must give true or false", checked.OutputType()))
	}
	padLists(checked.NativeRep())
	keepZones(checked.NativeRep())
	program, err := env.Program(checked, cel.CostLimit(maxCost), cel.EvalOptions(cel.OptOptimize))
	if err != nil {
		return nil, errAt(1, 1, err.Error())
	}
	return program, nil
}

// inPlainWords replaces the grammar's terms in a syntax error.
func inPlainWords(message string) string {
	switch {
	case !strings.HasPrefix(message, "Syntax error"), !grammarTerms.MatchString(message):
		return message
	case strings.Contains(message, "<EOF>'"):
		return "it ends too early; a value or a closing bracket is missing"
	case strings.Contains(message, "token recognition error"):
		return "this cannot be read; close each quote, and write ==, && and || in full"
	}
	return "this does not belong here; check the operators and brackets around it"
}

var grammarTerms = regexp.MustCompile(`mismatched input|extraneous input|no viable alternative|token recognition error|missing .+ at `)

func errAt(line, column int, problem string) error {
	return fault.InvalidInput.New("the condition is not valid at line %d, column %d: %s", max(line, 1), max(column, 1), problem)
}
