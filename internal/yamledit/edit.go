package yamledit

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Set gives a path a value, and creates the mappings above it.
func (d *Document) Set(path []string, value *yaml.Node) error { return d.edit(path, value, nil) }

// Delete removes a key, if it is there.
func (d *Document) Delete(path ...string) error {
	if d.Get(path...) == nil {
		return nil
	}
	return d.edit(path, nil, nil)
}

// Append adds an item to the list at path.
func (d *Document) Append(path []string, item *yaml.Node) error {
	list := *d.Get(path...)
	list.Content = append(slices.Clone(list.Content), item)
	return d.edit(path, &list, func(doc *Document, written *yaml.Node) []splice {
		if isFlow(written) {
			return []splice{doc.appendToFlow(written, inline(item))}
		}
		return []splice{doc.appendToBlock(written, doc.dash(written, 0), "- "+inline(item))}
	})
}

// Remove takes the item at an index out of the list at path.
func (d *Document) Remove(path []string, index int) error {
	list := *d.Get(path...)
	list.Content = slices.Delete(slices.Clone(list.Content), index, index+1)
	return d.edit(path, &list, func(doc *Document, written *yaml.Node) []splice {
		switch {
		case isFlow(written):
			return doc.cutFromFlow(written, index, index)
		case len(list.Content) == 0:
			return nil // a block list cannot be empty
		}
		return []splice{doc.cut(doc.dash(written, index), doc.end(written.Content[index]))}
	})
}

// listEdit changes a list where it is written, or returns nil to have it replaced.
type listEdit func(doc *Document, written *yaml.Node) []splice

func (d *Document) edit(path []string, value *yaml.Node, inPlace listEdit) error {
	wanted, err := with(d.meaning, path, value)
	if err != nil || sameMeaning(wanted, d.meaning) {
		return err
	}
	edited := d.try(path, wanted, inPlace)
	if edited == nil { // another key may share the value through an anchor
		edited = d.unshared(path).try(path, wanted, inPlace)
	}
	if edited != nil {
		*d = *edited
		return nil
	}
	line := 1
	if near := d.Get(path[0]); near != nil {
		line = near.Line
	}
	return &Error{line, fmt.Sprintf("%s cannot be changed as it is written; write it as plain key: value lines", strings.Join(path, "."))}
}

// try returns the edited document if it means exactly what is wanted.
func (d *Document) try(path []string, wanted *yaml.Node, inPlace listEdit) *Document {
	edited, err := Parse([]byte(d.mark + d.spliced(d.plan(path, wanted, inPlace))))
	if err != nil || !sameMeaning(edited.meaning, wanted) {
		return nil
	}
	return edited
}

// plan follows path as far as it is written out, and rewrites the smallest part from there.
func (d *Document) plan(path []string, wanted *yaml.Node, inPlace listEdit) []splice {
	mapping := d.written
	for depth, key := range path {
		i, value := keyIndex(mapping, key), lookup(wanted, path[:depth+1])
		switch {
		case i < 0 && value == nil:
			return nil
		case i < 0:
			return d.addPair(mapping, key, value)
		case value == nil:
			return d.removePair(mapping, i)
		}
		child, last := mapping.Content[i+1], depth == len(path)-1
		if last && inPlace != nil && child.Kind == yaml.SequenceNode {
			if splices := inPlace(d, child); splices != nil {
				return splices
			}
		}
		if last || child.Kind != yaml.MappingNode || len(value.Content) == 0 {
			return d.replaceValue(mapping, i, value)
		}
		mapping = child
	}
	return nil
}

// unshared writes out every alias that leads to a node on path or below it.
func (d *Document) unshared(path []string) *Document {
	shared := map[*yaml.Node]bool{}
	for depth := range path {
		shared[lookup(d.written, path[:depth+1])] = true
	}
	visit(lookup(d.written, path), func(node *yaml.Node) { shared[node] = true })
	var splices []splice
	visit(d.written, func(node *yaml.Node) {
		if node.Kind == yaml.AliasNode && shared[node.Alias] && len(splices) < maxUnshared {
			if value, err := d.expand(node); err == nil {
				splices = append(splices, splice{d.start(node), d.end(node), inline(value)})
			}
		}
	})
	doc, err := Parse([]byte(d.mark + d.spliced(splices)))
	if err != nil {
		return d
	}
	return doc
}

func visit(node *yaml.Node, each func(*yaml.Node)) {
	if node != nil {
		each(node)
		for _, child := range node.Content {
			visit(child, each)
		}
	}
}
