package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	// maxSteps bounds the validator's work, which cannot be interrupted, and which a recursive union multiplies
	// at each level. A step is one schema tried on one value, or bytesPerStep copied into an error.
	maxSteps     = 500_000
	bytesPerStep = 64
	// A glance is a look at a name or an item.
	glancesPerStep = 64
	// valueBytes is what printing a value costs, beside its text.
	valueBytes = 16
	// An error begins with the way to the value, and ends with the cause.
	errorHalf = 500
)

var errTooCostly = fault.LimitExceeded.New("the arguments are too large or too deeply nested to check against the tool's schema; send less at once")

// Check refuses arguments that do not fit, or that two readers could read differently. They must have passed policy.CheckArguments.
func (s *Schema) Check(arguments json.RawMessage) error {
	value, err := Decode(arguments)
	if err == nil {
		value, _, err = (&survey{Schema: s}).prepare(value, []*jsonschema.Schema{s.resolved.Schema()}, 1)
	}
	if err == nil {
		err = s.resolved.Validate(value)
	}
	if err == nil || errors.Is(err, errTooCostly) {
		return err
	}
	cause := err.Error()
	if len(cause) > 2*errorHalf {
		cause = strings.ToValidUTF8(cause[:errorHalf]+" … "+cause[len(cause)-errorHalf:], "")
	}
	return fault.InvalidInput.New("the arguments do not fit the tool's schema: %s", cause)
}

// Decode reads JSON, and keeps each number as it was written.
func Decode(text []byte) (tree any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&tree)
	return tree, err
}

// survey goes ahead of the validator, and meets each schema at least as often.
type survey struct {
	*Schema
	steps int
}

// prepare gives the validator whole numbers unrounded, and returns the value's size in bytes.
func (s *survey) prepare(value any, schemas []*jsonschema.Schema, depth int) (_ any, size int, err error) {
	schemas, size = s.expand(schemas), valueBytes
	if s.steps > maxSteps {
		return nil, 0, errTooCostly
	}
	kind, inner := "", 0
	switch typed := value.(type) {
	case string:
		size += len(typed)
	case json.Number:
		if value, err = typed.Int64(); err != nil {
			value, err = typed.Float64()
		}
	case []any:
		kind, s.steps = "array", s.steps+len(schemas)*len(typed)/glancesPerStep
		for i := 0; i < len(typed) && err == nil; i++ {
			typed[i], inner, err = s.prepare(typed[i], ofItem(i, schemas), depth+1)
			size += inner
		}
	case map[string]any:
		kind = "object"
		for _, schema := range schemas {
			s.steps += (1 + len(schema.Properties)) * (1 + len(typed)) / glancesPerStep
		}
		if s.steps > maxSteps {
			return nil, 0, errTooCostly
		}
		live := slices.DeleteFunc(slices.Clone(schemas), func(schema *jsonschema.Schema) bool { return hasOtherTag(typed, schema) })
		for key := range typed {
			if err = checkSpelling(key, schemas); err == nil {
				typed[key], inner, err = s.prepare(typed[key], ofKey(key, live), depth+1)
			}
			if size += len(key) + inner; err != nil {
				break
			}
		}
	}
	for _, schema := range schemas {
		if kind == "" || readsWhole(schema, kind) { // Its error quotes the value, and is copied at each level above.
			s.steps += size * depth / bytesPerStep
		}
	}
	if s.steps > maxSteps {
		err = errTooCostly
	}
	return value, size, err
}

// expand adds to schemas those that they combine or refer to.
func (s *survey) expand(schemas []*jsonschema.Schema) []*jsonschema.Schema {
	for i := 0; i < len(schemas) && s.steps <= maxSteps; i++ {
		s.steps++
		schema := schemas[i]
		for _, inner := range [][]*jsonschema.Schema{schema.AllOf, schema.AnyOf, schema.OneOf, {s.targets[schema.Ref], schema.Not, schema.If, schema.Then, schema.Else}} {
			schemas = add(schemas, inner...)
		}
		for _, dependent := range []map[string]*jsonschema.Schema{schema.DependentSchemas, schema.DependencySchemas} {
			for _, inner := range dependent {
				schemas = add(schemas, inner)
			}
		}
	}
	return schemas
}

func add(to []*jsonschema.Schema, schemas ...*jsonschema.Schema) []*jsonschema.Schema {
	for _, schema := range schemas {
		if schema != nil {
			to = append(to, schema)
		}
	}
	return to
}

func ofItem(i int, schemas []*jsonschema.Schema) (inner []*jsonschema.Schema) {
	for _, schema := range schemas {
		for _, tuple := range [][]*jsonschema.Schema{schema.PrefixItems, schema.ItemsArray} {
			if i < len(tuple) {
				inner = add(inner, tuple[i])
			}
		}
		inner = add(inner, schema.Items, schema.AdditionalItems, schema.UnevaluatedItems, schema.Contains)
	}
	return inner
}

func ofKey(key string, schemas []*jsonschema.Schema) (inner []*jsonschema.Schema) {
	for _, schema := range schemas {
		if property := schema.Properties[key]; property != nil {
			inner = add(inner, property)
		} else {
			inner = add(inner, schema.AdditionalProperties, schema.UnevaluatedProperties)
		}
		for _, patterned := range schema.PatternProperties {
			inner = add(inner, patterned)
		}
	}
	return inner
}

// hasOtherTag reports whether the validator will turn from this schema before it looks into the object. See tagsFirst.
func hasOtherTag(object map[string]any, schema *jsonschema.Schema) bool {
	for name, property := range schema.Properties {
		if tag, ok := object[name].(string); ok && property != nil && (property.Const != nil && *property.Const != tag || property.Enum != nil && !slices.Contains(property.Enum, any(tag))) {
			return true
		}
	}
	return false
}

func readsWhole(schema *jsonschema.Schema, kind string) bool {
	return schema.Type != "" && schema.Type != kind || schema.Types != nil && !slices.Contains(schema.Types, kind) ||
		schema.Enum != nil || schema.Const != nil || schema.UniqueItems || schema.Contains != nil || schema.PropertyNames != nil
}

// checkSpelling refuses a key that is a property but for its letter case:
// the schema and callbacks would overlook it, and an app written in Go would not.
func checkSpelling(key string, schemas []*jsonschema.Schema) error {
	if slices.ContainsFunc(schemas, func(schema *jsonschema.Schema) bool { return schema.Properties[key] != nil }) {
		return nil
	}
	for _, schema := range schemas {
		for name := range schema.Properties {
			if strings.EqualFold(name, key) {
				return fmt.Errorf("the key %q must be spelled %q", key, name)
			}
		}
	}
	return nil
}
