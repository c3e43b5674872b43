package schema

import (
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
)

// adapt leaves to the app what the validator would get wrong.
func adapt(schema map[string]any) {
	if pattern, ok := schema["pattern"].(string); ok {
		if schema["pattern"], ok = inGo(pattern); !ok {
			delete(schema, "pattern")
		}
	}
	patterned, _ := schema["patternProperties"].(map[string]any)
	for _, pattern := range slices.Sorted(maps.Keys(patterned)) {
		inner := patterned[pattern]
		delete(patterned, pattern)
		if translated, ok := inGo(pattern); ok {
			patterned[translated] = inner
		} else { // The keys that it would have matched are not known.
			delete(schema, "additionalProperties")
			delete(schema, "unevaluatedProperties")
		}
	}
	// It divides floats, and so finds 19.99 no multiple of 0.01.
	step, _ := schema["multipleOf"].(json.Number)
	if step, _ := step.Float64(); step != math.Trunc(step) {
		delete(schema, "multipleOf")
	}
	tagsFirst(schema)
}

var escape = regexp.MustCompile(`\\u[[:xdigit:]]{4}|\\.`)

// inGo respells \u4e00. It reports false for what Go has no spelling of, such as a lookahead.
func inGo(pattern string) (string, bool) {
	pattern = escape.ReplaceAllStringFunc(pattern, func(found string) string {
		if len(found) == len(`\u4e00`) {
			return `\x{` + found[2:] + `}`
		}
		return found
	})
	_, err := regexp.Compile(pattern)
	return pattern, err == nil && !surrogate.MatchString(pattern)
}

// surrogate is half of a character to JavaScript, and matches nothing in Go.
var surrogate = regexp.MustCompile(`(?i)\\x\{d[89a-f]..\}`)

// tagsFirst repeats the properties of fixed value under allOf, which the validator tries first.
// It would otherwise search a tree's branches once for each kind of node that they are not.
func tagsFirst(schema map[string]any) {
	properties, _ := schema["properties"].(map[string]any)
	tags := map[string]any{}
	for name, property := range properties {
		tag, _ := property.(map[string]any)
		tag = maps.Clone(tag)
		if maps.DeleteFunc(tag, func(keyword string, _ any) bool { return keyword != "const" && keyword != "enum" }); len(tag) > 0 {
			tags[name] = tag
		}
	}
	if all, _ := schema["allOf"].([]any); len(tags) > 0 {
		schema["allOf"] = append(all, map[string]any{"properties": tags})
	}
}
