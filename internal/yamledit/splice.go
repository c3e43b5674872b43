package yamledit

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// splice replaces a range of the text.
type splice struct {
	from, to int
	text     string
}

func insert(at int, text string) splice { return splice{at, at, text} }

// spliced applies splices. One that overlaps an earlier one is left out, which the proof then notices.
func (s source) spliced(splices []splice) string {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.from, b.from) })
	var out strings.Builder
	var done int
	for _, next := range splices {
		if done <= next.from && next.from <= next.to && next.to <= len(s.text) {
			out.WriteString(s.text[done:next.from] + next.text)
			done = next.to
		}
	}
	return out.String() + s.text[done:]
}

// cut removes a range, and its line when nothing else stands there. A comment after it stays.
func (s source) cut(from, to int) splice {
	lineStart, lineEnd := s.lineStart(from), s.lineEnd(to)
	before, after := s.text[lineStart:from], strings.TrimLeft(s.text[to:lineEnd], " \t")
	switch {
	case strings.TrimSpace(before) != "":
		return splice{lineStart + len(strings.TrimRight(before, " \t")), to, ""}
	case after != "":
		return splice{from, lineEnd - len(after), ""}
	case lineEnd < len(s.text):
		return splice{lineStart, lineEnd + len(lineBreak.FindString(s.text[lineEnd:])), ""}
	}
	return splice{len(strings.TrimSuffix(strings.TrimSuffix(s.text[:lineStart], "\n"), "\r")), lineEnd, ""}
}

// cutFromFlow removes the children first to last of a flow collection, and one comma.
func (s source) cutFromFlow(parent *yaml.Node, first, last int) []splice {
	from, to := s.start(parent.Content[first]), s.end(parent.Content[last])
	if comma := s.past(to, ","); comma > to {
		if strings.TrimSpace(s.text[to:comma]) != "," {
			return []splice{s.cut(from, to), {comma - 1, comma, ""}}
		}
		if last+1 < len(parent.Content) && parent.Content[last+1].Line == s.lineOf(comma) {
			return []splice{{from, s.start(parent.Content[last+1]), ""}}
		}
		return []splice{s.cut(from, comma)}
	}
	if first == 0 {
		return []splice{s.cut(from, to)}
	}
	comma := s.past(s.end(parent.Content[first-1]), ",")
	return []splice{{comma - 1, comma, ""}, s.cut(from, to)}
}

func (s source) appendToFlow(parent *yaml.Node, text string) splice {
	if len(parent.Content) == 0 {
		return insert(s.body(parent)+1, text)
	}
	last := parent.Content[len(parent.Content)-1]
	if isEmpty(last) {
		return insert(s.body(parent)+1, text+", ")
	}
	return insert(s.end(last), ", "+text)
}

// appendToBlock adds a line to a block collection whose first key or dash is at head.
func (s source) appendToBlock(parent *yaml.Node, head int, text string) splice {
	if endsInBlockScalar(parent) { // the line ends after one are part of its value
		return insert(head, text+s.newline()+s.indent(head))
	}
	return insert(s.lineEnd(s.end(parent)), s.newline()+s.indent(head)+text)
}

// block writes a pair at an indent, without indenting its first line.
func (d *Document) block(key, value *yaml.Node, indent string) string {
	return inline(key) + ":" + d.blockValue(value, indent)
}

func (d *Document) blockValue(value *yaml.Node, indent string) string {
	if value.Kind != yaml.MappingNode || len(value.Content) == 0 {
		return " " + inline(value)
	}
	indent += indentStep(d.written)
	var lines strings.Builder
	for pair := range slices.Chunk(value.Content, 2) {
		lines.WriteString(d.newline() + indent + d.block(pair[0], pair[1], indent))
	}
	return lines.String()
}

var documentEnd = lazy.Regexp(`(?m)^\.\.\.(\s|$)`)

// addPair adds a key to a mapping, or starts the document with it.
func (d *Document) addPair(mapping *yaml.Node, key string, value *yaml.Node) []splice {
	if IsNull(mapping) {
		at, text := len(d.text), d.block(Bare(key), value, "")+d.newline()
		if found := documentEnd.FindStringIndex(d.text); found != nil {
			at = found[0]
		}
		if at != d.lineStart(at) {
			text = d.newline() + text
		}
		if mapping == nil || isEmpty(mapping) {
			return []splice{insert(at, text)}
		}
		return []splice{d.cut(d.start(mapping), d.end(mapping)), insert(at, text)}
	}
	if isFlow(mapping) {
		return []splice{d.appendToFlow(mapping, key+": "+inline(value))}
	}
	head := d.start(mapping.Content[0])
	return []splice{d.appendToBlock(mapping, head, d.block(Bare(key), value, d.indent(head)))}
}

// replaceValue gives a new value to the key at index i of a mapping.
func (d *Document) replaceValue(mapping *yaml.Node, i int, value *yaml.Node) []splice {
	key, old := mapping.Content[i], mapping.Content[i+1]
	colon, from, to := d.past(d.end(key), ":"), d.body(old), d.end(old)
	if old.Style&yaml.TaggedStyle != 0 {
		from = d.start(old)
	} else if old.Anchor != "" {
		colon = d.afterProperties(old)
	}
	var splices []splice
	if !isEmpty(old) || from < to {
		if staysOnLine := d.lineOf(from) == d.lineOf(colon) && value.Kind != yaml.MappingNode; staysOnLine || isFlow(mapping) {
			return []splice{{from, to, inline(value)}}
		}
		splices = append(splices, d.cut(from, to))
	}
	if isFlow(mapping) || value.Kind != yaml.MappingNode || len(value.Content) == 0 {
		return slices.Insert(splices, 0, insert(colon, " "+inline(value)))
	}
	at := d.lineEnd(colon)
	if d.lineOf(from) == d.lineOf(colon) {
		at = d.lineEnd(to)
	}
	return append(splices, insert(at, d.blockValue(value, d.indent(d.start(key)))))
}

func (d *Document) removePair(mapping *yaml.Node, i int) []splice {
	if isFlow(mapping) {
		return d.cutFromFlow(mapping, i, i+1)
	}
	return []splice{d.cut(d.start(mapping.Content[i]), d.end(mapping.Content[i+1]))}
}
