package policyfile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
)

const (
	maxProblems = 10
	maxNames    = 50_000
)

// reader turns nodes into values, and collects what is wrong with them.
type reader struct {
	lines    []string // of a YAML file
	problems []string
}

func (r *reader) fail(node *yaml.Node, format string, args ...any) {
	r.problems = append(r.problems, fmt.Sprintf("line %d: ", node.Line)+fmt.Sprintf(format, args...))
}

func (r *reader) check(node *yaml.Node, err error) {
	if err != nil {
		r.fail(node, "%v", err)
	}
}

func (r *reader) err() error {
	shown := r.problems
	if len(shown) == 0 {
		return nil
	}
	if len(shown) > maxProblems {
		shown = append(shown[:maxProblems:maxProblems], "and more")
	}
	return fault.InvalidInput.New("%s", strings.Join(shown, "\n"))
}

type need uint8

const (
	optional need = iota // null is the same as left out
	required
	narrowing    // null is the same as left out, but a blank may be a lost value, without which the rule is wider
	section      // may be left out, but null could mean either that or an empty list
	keyedSection // the same, for a mapping
)

type field struct {
	key  string
	need need
	read func(*yaml.Node)
}

// mapping reads the fields of what, and reports whether all was well.
func (r *reader) mapping(node *yaml.Node, what string, fields ...field) bool {
	if node = resolve(node); node.Kind != yaml.MappingNode {
		r.fail(node, "expected %s, with the keys %s", what, keysOf(fields))
		return false
	}
	before, seen, given := len(r.problems), make([]*yaml.Node, len(fields)), make([]bool, len(fields))
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := resolve(pair[0]), resolve(pair[1])
		folded := input.Fold(key.Value)
		i := slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.key, folded) })
		switch {
		case len(r.problems) > maxProblems:
			return false
		case i < 0:
			r.fail(key, "unknown key %.64q in %s; the keys are %s", key.Value, what, keysOf(fields))
			continue
		case seen[i] != nil:
			r.fail(key, "%s is already given on line %d; keep one", fields[i].key, seen[i].Line)
		case isNull(value) && fields[i].need == section:
			r.fail(key, "%s has no value; write [] for none, or leave the key out to keep what is saved", fields[i].key)
		case isNull(value) && fields[i].need == keyedSection:
			r.fail(key, "%s has no value; write {} for none, or leave the key out to keep what is saved", fields[i].key)
		case isNull(value) && fields[i].need == narrowing && value.Value == "":
			r.fail(key, "%s has no value; give one, or leave the key out", fields[i].key)
		case !isNull(value):
			given[i] = true
			fields[i].read(value)
		}
		seen[i] = key
	}
	for i, f := range fields {
		if f.need == required && !given[i] && len(r.problems) == before {
			r.fail(node, "%s needs a value for %s", what, f.key)
		}
	}
	return len(r.problems) == before
}

func keysOf(fields []field) string {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.key
	}
	return strings.Join(keys, ", ")
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (r *reader) list(node *yaml.Node, limit int) []*yaml.Node {
	switch {
	case node.Kind != yaml.SequenceNode:
		r.fail(node, "expected a list, in [brackets] or with a - before each item")
	case len(node.Content) > limit:
		r.fail(node, "the list has %d items; the limit is %d", len(node.Content), limit)
	default:
		return node.Content
	}
	return nil
}

// scalar returns a value as it was written, so that 007 and no stay text.
func (r *reader) scalar(node *yaml.Node) string {
	if node.Kind != yaml.ScalarNode {
		r.fail(node, "expected one value; quote text that starts with [ or {")
	} else if r.startsWithTag(node) {
		r.fail(node, "YAML drops a leading !; put the value in quotes")
	}
	return node.Value
}

// startsWithTag looks at the source, since the parser keeps no trace of the ! in "! caller.curator".
func (r *reader) startsWithTag(node *yaml.Node) bool {
	const longestLineSearched = 16 << 10 // keeps a file of one long line linear
	if node.Style&yaml.TaggedStyle != 0 {
		return node.Tag != "!!str"
	}
	if node.Line > len(r.lines) || len(r.lines[node.Line-1]) > longestLineSearched {
		return false
	}
	line := []rune(r.lines[node.Line-1])
	return node.Column <= len(line) && line[node.Column-1] == '!'
}

func (r *reader) text(into *string) func(*yaml.Node) {
	return func(node *yaml.Node) { *into = r.scalar(node) }
}

// name refuses an empty one: a rule whose userId came out empty would be for everyone.
func (r *reader) name(into *string) func(*yaml.Node) {
	return func(node *yaml.Node) {
		*into = r.scalar(node)
		r.check(node, input.Name("the value", *into))
	}
}

func (r *reader) group(into *string) func(*yaml.Node) {
	return func(node *yaml.Node) {
		if *into = r.scalar(node); node.Kind == yaml.ScalarNode {
			r.check(node, input.Group("the group", *into))
		}
	}
}

// names reads a list as a sorted set.
func (r *reader) names(list *yaml.Node, read func(into *string) func(*yaml.Node)) (names []string) {
	for _, item := range r.list(list, maxNames) {
		var name string
		if item = resolve(item); isNull(item) {
			r.fail(item, "an item of the list has no value")
		} else {
			read(&name)(item)
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *reader) flag(into *bool) func(*yaml.Node) {
	return func(node *yaml.Node) {
		switch input.Fold(node.Value) {
		case "true", "yes", "on":
			*into = true
		case "false", "no", "off":
			*into = false
		default:
			r.fail(node, "%.64q is not true or false", node.Value)
		}
	}
}

func (r *reader) time(into **time.Time) func(*yaml.Node) {
	return func(node *yaml.Node) {
		written := strings.ToUpper(strings.Replace(strings.TrimSpace(node.Value), " ", "T", 1))
		at, err := time.Parse(time.RFC3339, written)
		if err != nil {
			at, err = time.Parse("2006-01-02T15:04:05Z0700", written) // as date +%FT%T%z prints it
		}
		if at = at.UTC().Truncate(time.Microsecond); err != nil || at.Year() < 1 || at.Year() > 9999 {
			r.fail(node, "%.64q is not a time with its zone, such as 2030-01-31T09:00:00Z", node.Value)
		}
		*into = &at
	}
}

func oneOf[T ~string](r *reader, into *T, values []T) func(*yaml.Node) {
	return func(node *yaml.Node) {
		folded := input.Fold(node.Value)
		if i := slices.IndexFunc(values, func(value T) bool { return input.Fold(string(value)) == folded }); i >= 0 {
			*into = values[i]
		} else {
			r.fail(node, "unknown value %.64q; use one of %v", node.Value, values)
		}
	}
}

// valueOf returns a mapping's value for a lower-case key, or nil.
func valueOf(node *yaml.Node, key string) *yaml.Node {
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if input.Fold(node.Content[i].Value) == key {
			return resolve(node.Content[i+1])
		}
	}
	return nil
}
