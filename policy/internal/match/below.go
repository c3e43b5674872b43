package match

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// SearchBelow offers stop the broad file patterns that lie inside a folder, until it returns true.
func (x *Index) SearchBelow(folder *resource.Path, stop func(id int) bool) {
	for _, segments := range append([][]string{folder.Segments}, folder.Aliases...) {
		x.broad[File].searchBelow(segments, stop)
		if x.foldedMac.children == nil && !folder.Caseless {
			continue
		}
		folded := resource.Folded(resource.Unaliased(segments))
		if x.foldedMac.searchBelow(folded, stop); folder.Caseless {
			x.foldedOther.searchBelow(folded, stop)
		}
	}
}

func (n *node) searchBelow(segments []string, stop func(id int) bool) {
	n.at(segments).searchChildren(stop)
	rest, inHome := resource.BelowHome(segments)
	holdsHomes := len(segments) == 1 || len(segments) == 2 && (segments[1] == "home" || strings.EqualFold(segments[1], "users"))
	switch {
	case segments[0] == resource.HomeRoot:
		n.children[someHome].at(rest).searchChildren(stop)
	case inHome:
		n.children[resource.HomeRoot].at(rest).searchChildren(stop)
	case holdsHomes && segments[0] != resource.UnknownRoot:
		n.children[resource.HomeRoot].search(stop)
	}
}

// at follows a path as far as it is spelt out.
func (n *node) at(segments []string) *node {
	for _, name := range segments {
		if n == nil || resource.HasWildcard(name) {
			break
		}
		n = n.children[name]
	}
	return n
}

func (n *node) search(stop func(id int) bool) bool {
	return n != nil && (slices.ContainsFunc(n.entries, func(e entry) bool { return stop(e.id) }) || n.searchChildren(stop))
}

func (n *node) searchChildren(stop func(id int) bool) bool {
	if n == nil {
		return false
	}
	for _, child := range n.children {
		if child.search(stop) {
			return true
		}
	}
	return false
}

// unknownStep stands for a context, a profile or the like that a command leaves out.
const unknownStep = "?"

// visitOpenName reports the patterns that could be about an open name, or about something below it.
func (n *node) visitOpenName(name string, visit Visitor) {
	steps := slices.Collect(nameKeys(name, true))
	known := steps
	if i := slices.Index(steps, unknownStep); i >= 0 {
		known = steps[:i]
	}
	n.at(known).eachEntry(func(e entry) {
		if couldMeet(slices.Collect(nameKeys(strings.ToLower(e.pattern.Text), false)), steps) {
			visit(e.id, false)
		}
	})
}

func (n *node) eachEntry(use func(entry)) {
	if n == nil {
		return
	}
	for _, e := range n.entries {
		use(e)
	}
	for _, child := range n.children {
		child.eachEntry(use)
	}
}

// couldMeet takes a pattern's steps with their separators. What is unknown may hold
// dots and colons, but no slash, except in an ARN such as a cluster's on EKS.
func couldMeet(pattern, name []string) bool {
	if len(pattern) == 0 || len(name) == 0 {
		return true
	}
	first := strings.TrimLeft(pattern[0], nameSeparators)
	if name[0] != unknownStep {
		return first == name[0] && couldMeet(pattern[1:], name[1:])
	}
	slashes := 0
	for taken := 1; !couldMeet(pattern[taken:], name[1:]); taken++ {
		if pattern[taken][0] == '/' {
			if slashes++; first != "arn" || slashes > 1 {
				return false
			}
		}
	}
	return true
}
