package broker

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// fit refuses arguments that the tool does not take, or that two readers could read differently.
func fit(tool *toolserver.Tool, arguments json.RawMessage) error {
	if err := policy.CheckArguments(string(arguments)); err != nil {
		return snapshot.Refusal(err)
	}
	if err := validate(tool.Schema, arguments); err != nil {
		return fault.InvalidInput.New("the arguments do not fit the tool's schema: %.1000s", err.Error())
	}
	return nil
}

func validate(schema *jsonschema.Resolved, arguments json.RawMessage) error {
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return err
	}
	root := schema.Schema()
	value, err := prepare(value, root, []*jsonschema.Schema{root})
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

// prepare gives the validator whole numbers unrounded. It also refuses a key that is a property but
// for its letter case: the schema and callbacks would overlook it, and an app written in Go would not.
func prepare(value any, root *jsonschema.Schema, schemas []*jsonschema.Schema) (_ any, err error) {
	switch value := value.(type) {
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole, nil
		}
		return value.Float64()
	case []any:
		var items []*jsonschema.Schema
		for _, schema := range expand(root, schemas) {
			items = slices.Concat(items, schema.PrefixItems, schema.ItemsArray, []*jsonschema.Schema{schema.Items})
		}
		for i := 0; i < len(value) && err == nil; i++ {
			value[i], err = prepare(value[i], root, items)
		}
	case map[string]any:
		schemas = expand(root, schemas)
		for key := range value {
			described, err := describe(key, schemas)
			if err == nil {
				value[key], err = prepare(value[key], root, described)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return value, err
}

// describe returns the schemas of a key's value.
func describe(key string, schemas []*jsonschema.Schema) ([]*jsonschema.Schema, error) {
	var declared, others []*jsonschema.Schema
	for _, schema := range schemas {
		if property := schema.Properties[key]; property != nil {
			declared = append(declared, property)
		}
	}
	if declared != nil {
		return declared, nil
	}
	for _, schema := range schemas {
		for name := range schema.Properties {
			if strings.EqualFold(name, key) {
				return nil, fmt.Errorf("the key %q must be spelled %q", key, name)
			}
		}
		others = append(others, schema.AdditionalProperties)
	}
	return others, nil
}

// expand adds to schemas those that they combine or refer to.
func expand(root *jsonschema.Schema, schemas []*jsonschema.Schema) (all []*jsonschema.Schema) {
	for queue := slices.Clip(schemas); len(queue) > 0; queue = queue[1:] {
		schema := queue[0]
		if schema == nil || slices.Contains(all, schema) {
			continue
		}
		all = append(all, schema)
		queue = append(queue, slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf)...)
		if name, ok := strings.CutPrefix(schema.Ref, "#/$defs/"); ok {
			queue = append(queue, root.Defs[name])
		} else if name, ok := strings.CutPrefix(schema.Ref, "#/definitions/"); ok {
			queue = append(queue, root.Definitions[name])
		} else if schema.Ref == "#" {
			queue = append(queue, root)
		}
	}
	return all
}
