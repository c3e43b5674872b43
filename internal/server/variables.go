package server

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// variables returns an operation's variables, validated and coerced.
func variables(schema *ast.Schema, operation *ast.OperationDefinition, given map[string]any) (map[string]any, error) {
	if allExact(schema, operation.VariableDefinitions, given) {
		return given, nil
	}
	coerced, err := validator.VariableValues(schema, operation, given)
	for _, variable := range operation.VariableDefinitions {
		if err == nil {
			err = checkEnums(schema, variable.Definition, coerced[variable.Variable])
		}
	}
	return coerced, err
}

// allExact reports whether validation would pass the variables on as they are. It spares most checks the library's reflection.
func allExact(schema *ast.Schema, variables ast.VariableDefinitionList, given map[string]any) bool {
	for _, variable := range variables {
		if value, ok := given[variable.Variable]; !ok || !isExact(schema, variable.Type, value) {
			return false
		}
	}
	return len(variables) == len(given)
}

func isExact(schema *ast.Schema, of *ast.Type, value any) bool {
	switch value := value.(type) {
	case nil:
		return !of.NonNull
	case string:
		if of.NamedType == "String" || of.NamedType == "ID" {
			return true
		}
		definition := schema.Types[of.NamedType]
		return definition != nil && definition.EnumValues.ForName(value) != nil
	case []any:
		return of.Elem != nil && !slices.ContainsFunc(value, func(item any) bool { return !isExact(schema, of.Elem, item) })
	case map[string]any:
		definition := schema.Types[of.NamedType]
		return definition != nil && definition.Kind == ast.InputObject && hasExactFields(schema, definition, value)
	}
	return false
}

func hasExactFields(schema *ast.Schema, definition *ast.Definition, object map[string]any) bool {
	left := len(object)
	for _, field := range definition.Fields {
		if left == 0 && !field.Type.NonNull {
			continue
		}
		value, given := object[field.Name]
		if given {
			left--
		}
		if !isExact(schema, field.Type, value) {
			return false
		}
	}
	return left == 0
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
