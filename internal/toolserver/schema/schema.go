// Package schema holds a call's arguments to its tool's JSON Schema.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// maxExpansion bounds the schemas that apply to one value, since references can multiply them.
const maxExpansion = 10_000

// The keywords that hold schemas: for the same value or for another, and directly or under names.
var (
	sameValue       = []string{"allOf", "anyOf", "oneOf", "not", "if", "then", "else"}
	sameValueNamed  = []string{"dependentSchemas", "dependencies"}
	otherValue      = []string{"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties", "propertyNames", "contentSchema"}
	otherValueNamed = []string{"properties", "patternProperties", "$defs", "definitions"}
	keywords        = slices.Concat(sameValue, sameValueNamed, otherValue, otherValueNamed, []string{"$ref", "$dynamicRef", "$id", "const", "enum"})
)

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// Schema is safe for concurrent use.
type Schema struct {
	resolved *jsonschema.Resolved
	// targets is by $ref, since the validator keeps its own to itself.
	targets map[string]*jsonschema.Schema
}

// Compile says why a schema cannot check arguments, if it cannot.
func Compile(text string) (*Schema, error) {
	r, err := read(text)
	if err != nil {
		return nil, err
	}
	root := r.root
	delete(root, "$id") // No reference uses it, and the validator refuses one that is no URL.
	// The validator knows two drafts, each by one spelling.
	switch draft, _ := root["$schema"].(string); {
	case strings.Contains(draft, "/draft-0"):
		root["$schema"] = "http://json-schema.org/draft-07/schema#"
	case draft == "", strings.Contains(draft, "json-schema.org/"):
		delete(root, "$schema")
	default:
		return nil, fmt.Errorf("%.200q is not a draft of JSON Schema", draft)
	}
	compiled := &Schema{targets: map[string]*jsonschema.Schema{}}
	for ref, target := range r.targets {
		if compiled.targets[ref], err = convert(target); err != nil {
			return nil, err
		}
	}
	schema, err := convert(root)
	if err == nil {
		compiled.resolved, err = schema.Resolve(nil)
	}
	return compiled, err
}

func convert(tree any) (*jsonschema.Schema, error) {
	text, err := json.Marshal(tree)
	if err != nil {
		return nil, err
	}
	var schema jsonschema.Schema
	return &schema, json.Unmarshal(text, &schema)
}

// CheckReferences refuses one that leads outside the schema, or that a validator would follow for ever, which ends the process.
func CheckReferences(text string) error {
	_, err := read(text)
	return err
}

func read(text string) (*schemaReader, error) {
	tree, err := Decode([]byte(text))
	root, isObject := tree.(map[string]any)
	if err != nil || !isObject {
		return nil, errors.New("it is not a JSON object")
	}
	r := &schemaReader{root: root, targets: map[string]any{}, sizes: map[string]int{}}
	return r, r.walk(root, true)
}

type schemaReader struct {
	root, targets map[string]any
	// sizes is by reference, and is 0 while one is being followed.
	sizes map[string]int
}

func (r *schemaReader) walk(schema map[string]any, isRoot bool) error {
	for key := range schema {
		// The validator's decoder may read a keyword in any letter case, and so a reference that is not followed here.
		if !slices.Contains(keywords, key) && slices.ContainsFunc(keywords, func(keyword string) bool { return strings.EqualFold(keyword, key) }) {
			delete(schema, key)
		}
	}
	if id, _ := schema["$id"].(string); schema["$dynamicRef"] != nil || !isRoot && id != "" && id[0] != '#' {
		return errors.New("$dynamicRef and an inner $id are not supported; use a $ref such as #/$defs/name")
	}
	if _, err := r.expansion(schema); err != nil {
		return err
	}
	for _, inner := range slices.Concat(within(schema, sameValue, sameValueNamed), within(schema, otherValue, otherValueNamed)) {
		if err := r.walk(inner, false); err != nil {
			return err
		}
	}
	adapt(schema)
	return nil
}

func (r *schemaReader) expansion(schema map[string]any) (size int, err error) {
	if ref, _ := schema["$ref"].(string); ref != "" {
		if size, err = r.follow(ref); err != nil {
			return 0, err
		}
	}
	for _, inner := range within(schema, sameValue, sameValueNamed) {
		more, err := r.expansion(inner)
		if err != nil {
			return 0, err
		}
		size += more
	}
	if size >= maxExpansion {
		return 0, fmt.Errorf("it applies more than %d schemas to one value", maxExpansion)
	}
	return size + 1, nil
}

func (r *schemaReader) follow(ref string) (size int, err error) {
	if size, seen := r.sizes[ref]; seen && size == 0 {
		return 0, fmt.Errorf("the $ref %.200q leads back to itself", ref)
	} else if seen {
		return size, nil
	}
	pointer, err := url.PathUnescape(ref)
	steps := strings.Split(pointer, "/")
	if err != nil || steps[0] != "#" {
		return 0, fmt.Errorf("the $ref %.200q is no pointer into the schema, such as #/$defs/name, and nothing is ever fetched", ref)
	}
	var target any = r.root
	for _, step := range steps[1:] {
		list, _ := target.([]any)
		object, _ := target.(map[string]any)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			target = list[i]
		} else if target = object[pointerEscapes.Replace(step)]; target == nil {
			return 0, fmt.Errorf("the $ref %.200q leads nowhere", ref)
		}
	}
	schema, _ := target.(map[string]any)
	r.sizes[ref], r.targets[ref] = 0, target
	size, err = r.expansion(schema)
	r.sizes[ref] = size
	return size, err
}

// within returns the schemas under some keywords, in a fixed order, so that one schema always has the same problem.
func within(schema map[string]any, direct, named []string) (inner []map[string]any) {
	var values []any
	for _, keyword := range direct {
		list, _ := schema[keyword].([]any)
		values = append(append(values, list...), schema[keyword])
	}
	for _, keyword := range named {
		byName, _ := schema[keyword].(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			values = append(values, byName[name])
		}
	}
	for _, value := range values {
		if object, ok := value.(map[string]any); ok {
			inner = append(inner, object)
		}
	}
	return inner
}
