package server

import (
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// variables returns an operation's variables, validated and coerced.
func variables(schema *ast.Schema, operation *ast.OperationDefinition, given map[string]any) (map[string]any, error) {

	coerced, err := validator.VariableValues(schema, operation, given)
	for _, variable := range operation.VariableDefinitions {
		if err == nil {
			err = checkEnums(schema, variable.Definition, coerced[variable.Variable])
		}
	}
	return coerced, err
}

// checkEnums refuses what gqlparser lets through: an enum value in another
// letter case, which would reach a service as a value that it does not know.
func checkEnums(schema *ast.Schema, definition *ast.Definition, value any) error {
	switch value := value.(type) {
	case string:
		if definition.Kind == ast.Enum && definition.EnumValues.ForName(value) == nil {
			return fault.InvalidInput.New("%q is not a %s; write it in capitals", value, definition.Name)
		}
	case []string:
		return checkEach(schema, definition, value)
	case []map[string]any:
		return checkEach(schema, definition, value)
	case []any:
		return checkEach(schema, definition, value)
	case map[string]any:
		for name, item := range value {
			if field := definition.Fields.ForName(name); field != nil {
				if err := checkEnums(schema, schema.Types[field.Type.Name()], item); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func checkEach[T any](schema *ast.Schema, definition *ast.Definition, items []T) error {
	for _, item := range items {
		if err := checkEnums(schema, definition, item); err != nil {
			return err
		}
	}
	return nil
}
