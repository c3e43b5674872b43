// Package match finds the prefixes that cover a resource, in time that does
// not grow with their number.
package match

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// Kind is a kind of resource.
type Kind uint8

// The kinds.
const (
	Network Kind = iota
	File
	Command
	Function
	Data
	kinds
)

// Target is a canonical resource. Its Kind says which fields are set.
type Target struct {
	Kind       Kind
	Path       resource.Path
	Address    resource.Address
	PathUnseen bool
	Name       string
	// Open marks a name in which ? is not known, and which takes in all that is below it.
	Open   bool
	Words  []shell.Word
	Dirs   []string
	Hidden string // text that an unclear command may run
}

// Pattern is a compiled prefix.
type Pattern struct {
	Text  string // canonical
	All   bool   // the prefix is *
	Broad bool   // it restricts, so it also meets other spellings

	sample  Target // the widest resource that it covers
	keys    [][]string
	folded  [][]string // a file deny's keys without letter case or macOS's aliases
	network netip.Prefix
	port    int
	rest    arguments
}

// Compile reads a prefix.
func Compile(kind Kind, text string, broad bool) (*Pattern, error) {
	p := &Pattern{Text: text, Broad: broad, sample: Target{Kind: kind}}
	var err error
	switch {
	case text == "*":
		p.All = true
	case resource.HasWildcard(text):
		err = errors.New("it holds a control character")
	case kind == Network:
		err = p.compileNetwork(text)
	case kind == File:
		err = p.compileFile(text)
	case kind == Command:
		err = p.compileCommand(text)
	default:
		err = p.compileName(text)
	}
	return p, err
}

// Names reports whether the pattern picks something out, unlike * or 0.0.0.0/0.
func (p *Pattern) Names() bool { return !p.All && p.network.Bits() != 0 }

// Sample is the widest resource that the pattern covers.
func (p *Pattern) Sample() *Target { return &p.sample }

// AsWideAs reports whether p, which covers the sample of other, covers all of other.
func (p *Pattern) AsWideAs(other *Pattern) bool {
	if p.All || other.All {
		return p.All
	}
	if other.network.IsValid() && (!p.network.IsValid() || p.network.Bits() > other.network.Bits() || !p.network.Overlaps(other.network)) {
		return false
	}
	return p.port == 0 || p.port == other.port
}

// Covers reports whether the pattern surely covers t.
func (p *Pattern) Covers(t *Target) (covers bool) {
	var index Index
	index.Add(0, p)
	index.Visit(t, func(_ int, sure bool) { covers = covers || sure })
	return covers
}

func (p *Pattern) compileNetwork(text string) error {
	if network, err := netip.ParsePrefix(text); err == nil {
		if addr := network.Addr(); addr.Is4In6() && network.Bits() >= 96 {
			network = netip.PrefixFrom(addr.Unmap(), network.Bits()-96)
		}
		p.network = network.Masked()
		p.Text = p.network.String()
		p.sample.Address.SetIP(p.network.Addr())
		return nil
	}
	if strings.Contains(text, "*") {
		return errors.New("a host already covers its subdomains and paths, so leave out the *")
	}
	a := resource.ParseAddress(strings.TrimPrefix(text, "."))
	switch {
	case a.Unclear != "":
		return errors.New(a.Unclear)
	case a.Query != "":
		return errors.New("a query is never matched, so leave it out")
	case a.IP.IsValid() && a.Scheme == "" && !a.HasPort && len(a.Path) == 1 && strings.Trim(a.Path[0], "0123456789") == "":
		return errors.New("it is not a valid CIDR")
	}
	// A scheme narrows an allow to its port, and does not narrow a deny.
	if a.HasPort || !p.Broad {
		p.port = a.Port
	}
	key := []string{a.Host}
	if !a.IP.IsValid() {
		key = strings.Split(a.Host, ".")
		slices.Reverse(key)
	}
	if len(a.Path) > 0 {
		key = append(key, pathStart)
	}
	for _, segment := range a.Path {
		if p.Broad {
			segment = strings.ToLower(segment)
		}
		key = append(key, segment)
	}
	p.Text, p.keys, p.sample.Address = a.Text, [][]string{key}, a
	return nil
}

func (p *Pattern) compileFile(text string) error {
	path := resource.ParsePath(text, "")
	switch {
	case path.Segments[0] == resource.UnknownRoot:
		return errors.New("write an absolute path, or one that starts with ~/")
	case strings.Contains(text, "*"):
		return errors.New("a folder already covers what is in it, and globs are not matched, so leave out the *")
	case path.Unclear != "" && !p.Broad:
		return errors.New(path.Unclear)
	}
	p.Text, p.keys, p.sample.Path = path.Text, [][]string{path.Segments}, path
	if path.Twin != nil {
		p.keys = append(p.keys, path.Twin)
	}
	if !p.Broad {
		return nil
	}
	folded := resource.Folded(resource.Unaliased(path.Segments))
	p.keys, p.folded = withHomeKey(p.keys, path.Segments), withHomeKey([][]string{folded}, folded)
	return nil
}

// withHomeKey adds the key by which a deny in any home meets ~, since whose home that is cannot be known.
func withHomeKey(keys [][]string, segments []string) [][]string {
	if rest, ok := resource.BelowHome(segments); ok && segments[0] != resource.HomeRoot {
		return append(keys, append([]string{someHome}, rest...))
	}
	holdsHomes := len(segments) == 1 || len(segments) == 2 && (segments[1] == "home" || segments[1] == "Users")
	if holdsHomes && segments[0] == resource.PosixRoot {
		return append(keys, []string{someHome})
	}
	return keys
}

func (p *Pattern) compileCommand(text string) error {
	words, ok := shell.Words(text)
	if !ok {
		return errors.New("write the first words of one command, with no operator, redirect or assignment")
	}
	key := make([]string, len(words))
	for i, word := range words {
		// rm -rf /* is a deny that people write, and means the same as rm -rf /.
		if resource.HasWildcard(word.Text) && (!p.Broad || i == 0 || resource.HasWildcard(strings.TrimSuffix(word.Text, "/"+resource.AnyRun))) {
			return fmt.Errorf("%s is a glob or an expansion: a prefix already covers any further words, so leave it out, or quote it", shell.Spell(words[i:i+1]))
		}
		key[i] = word.Text
		if !resource.HasWildcard(word.Text) {
			words[i] = shell.Word{Text: word.Text} // $HOME is ~
		}
	}
	if p.Broad {
		key, p.rest = splitDeny(words)
	}
	p.Text, p.keys, p.sample.Words = shell.Spell(words), [][]string{key}, words
	return nil
}

const nameSeparators = ".:/"

func (p *Pattern) compileName(text string) error {
	if strings.Contains(text, "*") {
		return errors.New("a name already covers the names below it, so leave out the *")
	}
	name := strings.TrimRight(norm.NFC.String(text), nameSeparators)
	if name == "" {
		return errors.New("it holds no name")
	}
	p.Text, p.sample.Name = name, name
	spellings := []string{name}
	if p.sample.Kind == Function {
		spellings = slices.Compact([]string{withoutHyphens(name), PlainFunction(name)})
		if p.Broad && strings.EqualFold(strings.TrimLeft(name, nameSeparators), "mcp") { // No server leaves a deny of them all.
			spellings = append(spellings, LocalMCP)
		}
	}
	for _, spelling := range spellings {
		p.keys = append(p.keys, slices.Collect(nameKeys(spelling, p.Broad)))
	}
	return nil
}
