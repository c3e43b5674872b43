package match

import (
	"iter"
	"net/netip"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// Keys that no label, segment or root can be.
const (
	pathStart = "/"
	someHome  = "~?"
)

// Visitor is told of a pattern that matches, perhaps more than once. It is not
// sure when the match depends on text that is known only when a command runs.
type Visitor func(id int, sure bool)

// Index holds patterns in tries. Its zero value is empty, and once filled it is
// safe for concurrent use.
type Index struct {
	all           [kinds][]int
	narrow, broad [kinds]node
	networks      map[netip.Prefix][]entry
	networkBits   []int
	// The file denies by their folded keys: those that name a place on a Mac, and the others.
	foldedMac, foldedOther node
}

type entry struct {
	id      int
	pattern *Pattern
}

type node struct {
	children map[string]*node
	entries  []entry
	// byOperand holds the command denies that name a path, under that path.
	byOperand map[string][]entry
}

// Add files a pattern under id.
func (x *Index) Add(id int, p *Pattern) {
	kind, e := p.sample.Kind, entry{id, p}
	if p.All {
		x.all[kind] = append(x.all[kind], id)
	}
	if p.network.IsValid() {
		put(&x.networks, p.network, e)
		if !slices.Contains(x.networkBits, p.network.Bits()) {
			x.networkBits = append(x.networkBits, p.network.Bits())
		}
	}
	for _, key := range p.keys {
		n := &x.narrow[kind]
		if p.Broad {
			n = &x.broad[kind]
		}
		for _, step := range key {
			n = n.grow(step)
		}
		if len(p.rest.operands) > 0 {
			put(&n.byOperand, p.rest.operands[0], e)
		} else {
			n.entries = append(n.entries, e)
		}
	}
	for _, key := range p.folded {
		n := &x.foldedOther
		if resource.OnMac(p.sample.Path.Segments) {
			n = &x.foldedMac
		}
		for _, step := range key {
			n = n.grow(step)
		}
		n.entries = append(n.entries, e)
	}
}

func put[K comparable](m *map[K][]entry, key K, e entry) {
	if *m == nil {
		*m = map[K][]entry{}
	}
	(*m)[key] = append((*m)[key], e)
}

func (n *node) grow(step string) *node {
	if n.children == nil {
		n.children = map[string]*node{}
	}
	if n.children[step] == nil {
		n.children[step] = &node{}
	}
	return n.children[step]
}

func (n *node) report(sure bool, visit Visitor) {
	for _, e := range n.entries {
		visit(e.id, sure)
	}
}

// Visit reports every pattern that matches t, in no order.
func (x *Index) Visit(t *Target, visit Visitor) {
	for _, id := range x.all[t.Kind] {
		visit(id, true)
	}
	narrow, broad := &x.narrow[t.Kind], &x.broad[t.Kind]
	switch t.Kind {
	case Network:
		x.visitAddress(&t.Address, false, false, visit)
		x.visitAddress(&t.Address, true, t.PathUnseen, visit)
	case File:
		narrow.visitExactly(t.Path.Segments, visit)
		narrow.visitExactly(t.Path.Twin, visit)
		broad.visitFile(t.Path.Segments, visit)
		x.visitFolded(t.Path.Segments, t.Path.Caseless, visit)
		for _, alias := range t.Path.Aliases {
			broad.visitFile(alias, visit)
			x.visitFolded(alias, resource.OnMac(alias), visit)
		}
	case Command:
		narrow.visitWords(t.Words, visit)
		broad.visitCommand(t, visit)
	case Function:
		for _, name := range slices.Compact([]string{withoutHyphens(t.Name), PlainFunction(t.Name)}) {
			narrow.visitName(name, false, visit)
			broad.visitName(name, true, visit)
		}
	default:
		narrow.visitName(t.Name, false, visit)
		if broad.visitName(t.Name, true, visit); t.Open {
			broad.visitOpenName(t.Name, visit)
		}
	}
}

// visitFolded matches file denies in macOS's other spellings, if either the path or the deny shows that they apply.
func (x *Index) visitFolded(segments []string, caseless bool, visit Visitor) {
	meetsOthers := caseless && x.foldedOther.children != nil
	if len(segments) == 0 || !meetsOthers && x.foldedMac.children == nil {
		return
	}
	folded := resource.Folded(resource.Unaliased(segments))
	x.foldedMac.visitFile(folded, visit)
	if meetsOthers {
		x.foldedOther.visitFile(folded, visit)
	}
}

func (n *node) visitExactly(key []string, visit Visitor) {
	for _, step := range key {
		if n = n.children[step]; n == nil {
			return
		}
		n.report(true, visit)
	}
}

func (n *node) visitFile(segments []string, visit Visitor) {
	if len(segments) == 0 || n.children == nil {
		return
	}
	n.children[segments[0]].visitGlob(segments[1:], true, visit)
	if segments[0] == resource.HomeRoot {
		n.children[someHome].visitGlob(segments[1:], true, visit)
	} else if rest, ok := resource.BelowHome(segments); ok {
		n.children[resource.HomeRoot].visitGlob(rest, true, visit)
	}
}

func (n *node) visitGlob(segments []string, sure bool, visit Visitor) {
	if n == nil {
		return
	}
	n.report(sure, visit)
	switch {
	case len(segments) == 0 || segments[0] == resource.Expansion: // nothing visible is left
	case !resource.HasWildcard(segments[0]):
		n.children[segments[0]].visitGlob(segments[1:], sure, visit)
	default:
		for name, child := range n.children {
			if resource.CouldBe(segments[0], name) {
				child.visitGlob(segments[1:], false, visit)
			}
		}
	}
}

func (x *Index) visitAddress(a *resource.Address, broad, pathUnseen bool, visit Visitor) {
	n := &x.narrow[Network]
	if broad {
		n = &x.broad[Network]
		for i := range a.Aliases {
			x.visitAddress(&a.Aliases[i], true, pathUnseen, visit)
		}
	}
	if a.IP.IsValid() {
		for _, bits := range x.networkBits {
			network, _ := a.IP.Prefix(bits) // the zero Prefix for the other family, which holds nothing
			for _, e := range x.networks[network] {
				if e.pattern.Broad == broad {
					visit(e.id, true)
				}
			}
		}
		n.children[a.Host].visitHost(a, broad, pathUnseen, visit)
		return
	}
	for host := a.Host; host != "" && n != nil; {
		dot := strings.LastIndexByte(host, '.')
		n = n.children[host[dot+1:]]
		n.visitHost(a, broad, pathUnseen, visit)
		host = host[:max(dot, 0)]
	}
}

func (n *node) visitHost(a *resource.Address, broad, pathUnseen bool, visit Visitor) {
	if n == nil {
		return
	}
	n.reportPort(a.Port, visit)
	if n = n.children[pathStart]; n == nil {
		return
	}
	if pathUnseen {
		n.visitEveryPath(a.Port, visit)
	}
	n.visitURLPath(a.Path, a.Port, broad, visit)
	if broad {
		for _, path := range a.LoosePaths {
			n.visitURLPath(path, a.Port, true, visit)
		}
	}
}

func (n *node) visitURLPath(path []string, port int, broad bool, visit Visitor) {
	for _, segment := range path {
		if broad {
			segment = strings.ToLower(segment)
		}
		if n = n.children[segment]; n == nil {
			return
		}
		n.reportPort(port, visit)
	}
}

func (n *node) visitEveryPath(port int, visit Visitor) {
	n.reportPort(port, visit)
	for _, child := range n.children {
		child.visitEveryPath(port, visit)
	}
}

func (n *node) reportPort(port int, visit Visitor) {
	for _, e := range n.entries {
		if p := e.pattern; p.port == 0 || p.port == port || p.Broad && port == 0 {
			visit(e.id, true)
		}
	}
}

// nameKeys yields the steps of a name. For an allow each keeps the separator
// before it; a deny takes any separator and any case.
func nameKeys(name string, broad bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := name; rest != ""; {
			end := strings.IndexAny(rest[1:], nameSeparators) + 1
			if end == 0 {
				end = len(rest)
			}
			step := rest[:end]
			rest = rest[end:]
			if broad {
				if step = strings.ToLower(strings.TrimLeft(step, nameSeparators)); step == "" {
					continue
				}
			}
			if !yield(step) {
				return
			}
		}
	}
}

func (n *node) visitName(name string, broad bool, visit Visitor) {
	for step := range nameKeys(name, broad) {
		if n = n.children[step]; n == nil {
			return
		}
		n.report(true, visit)
	}
}
