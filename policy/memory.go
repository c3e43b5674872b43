package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// Answer is a person's answer that was remembered.
type Answer struct {
	ID       string
	Type     Type
	Resource string
	Exact    bool // false: Resource is a prefix
	Result   Result
	Access   Access
	// Cwd is that of the request answered. An empty CallerID means all of the
	// owner's callers, and an empty ConversationID any conversation.
	Cwd, CallerID, ConversationID string
	ExpiresAt                     time.Time
	// AskedBy is the Decision.AskedBy of the request answered. An allow silences
	// no other ASK_USER rule or callback.
	AskedBy []string
	// Limited makes an allow hold only where one of AskedBy would ask again.
	Limited bool
	// ArgumentsDigest keeps an exact answer about a function to one call's arguments. With none, it holds for any.
	// Arguments is their text, for people to read.
	Arguments, ArgumentsDigest string
	// By is who gave it.
	By string
}

// Validate reports what is wrong with the answer, if anything.
func (a Answer) Validate() error {
	_, err := NewMemory([]Answer{a})
	return err
}

// Memory holds one user's remembered answers. It is immutable and safe for
// concurrent use. A nil *Memory holds none.
type Memory struct {
	answers  []Answer
	exact    map[exactKey][]int
	prefixes match.Index
	words    map[int][]shell.Word // of each command prefix
	// deniedFiles holds the exact denies of files, by the spelling that all of macOS's come to.
	deniedFiles map[string][]deniedFile
	exactDenies match.Index // the same, to find those inside a folder
}

type deniedFile struct {
	answer int
	onMac  bool
}

type exactKey struct {
	of        Type
	text, cwd string
}

// NewMemory indexes answers.
func NewMemory(answers []Answer) (*Memory, error) {
	m := &Memory{answers: slices.Clone(answers), exact: map[exactKey][]int{}, words: map[int][]shell.Word{}, deniedFiles: map[string][]deniedFile{}}
	for i := range m.answers {
		if err := m.add(i); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (m *Memory) add(i int) error {
	a := &m.answers[i]
	if a.Result != Allowed && a.Result != Denied {
		return fmt.Errorf("a remembered answer is ALLOWED or DENIED, not %q", a.Result)
	}
	// Only an allowed prefix of an address is limited to a method.
	if hasMethod := a.Type == NetworkAccess && !a.Exact && a.Result == Allowed; !a.Type.hasAccess() && !hasMethod {
		a.Access = AnyAccess
	}
	if a.Exact {
		return m.addExact(i)
	}
	pattern, err := Prefix{a.Type, a.Resource, a.Access}.compile(a.Result == Denied)
	if err != nil {
		return err
	}
	if !pattern.Names() {
		return errRememberAll
	}
	m.prefixes.Add(i, pattern)
	if a.Type == CommandLine {
		m.words[i] = pattern.Sample().Words
	}
	return nil
}

var errRememberAll = errors.New("a prefix that covers everything cannot be remembered: choose a narrower one")

func (m *Memory) addExact(i int) error {
	a := &m.answers[i]
	request := Request{Type: a.Type, Resource: a.Resource, Access: a.Access, Cwd: a.Cwd}
	text, err := request.validate()
	if err != nil {
		return err
	}
	key := keyOf(a.Type, text, a.Cwd)
	m.exact[key] = append(m.exact[key], i)
	if a.Type == FileAccess && a.Result == Denied {
		if path := resource.ParsePath(text, a.Cwd); path.Unclear == "" {
			m.deniedFiles[path.AnySpelling()] = append(m.deniedFiles[path.AnySpelling()], deniedFile{i, path.Caseless})
			if pattern, err := match.Compile(match.File, path.Text, true); err == nil {
				m.exactDenies.Add(i, pattern)
			}
		}
	}
	if a.Type != CommandLine || a.Result != Denied {
		return nil
	}
	// A refused command stays refused when it is respelt or joined to another.
	if words, ok := shell.Words(text); ok {
		key.text = shell.Spell(words)
		m.exact[key] = append(m.exact[key], i)
	}
	return nil
}

// keyOf is the same for two whole resources only if they do the same thing.
func keyOf(t Type, text, cwd string) exactKey {
	switch t {
	case CommandLine:
		if resource.IsAbsolute(cwd) {
			cwd = resource.ParsePath(cwd, "").Text
		}
		return exactKey{t, strings.Trim(text, " \t\n"), cwd}
	case FileAccess:
		if path := resource.ParsePath(text, cwd); path.Unclear == "" {
			return exactKey{of: t, text: path.Text}
		}
		return exactKey{t, text, cwd}
	case NetworkAccess:
		if address := resource.ParseAddress(text); address.Unclear == "" {
			text = address.Text
		}
	case Function:
		text = match.PlainFunction(text)
	}
	return exactKey{of: t, text: text}
}

// recalled is what the memory holds on a part.
type recalled struct {
	denial  *Answer
	mayDeny bool      // a denied prefix could match
	allows  []*Answer // of the exact resource, or of a prefix of the part
}

// recall reuses the storage of allows.
func (m *Memory) recall(r *Request, whole exactKey, digest string, p *part, allows []*Answer) (got recalled) {
	if got.allows = allows[:0]; m == nil || len(m.answers) == 0 {
		return got
	}
	for _, i := range m.exact[whole] {
		switch a := &m.answers[i]; {
		case !a.inForce(r), a.ArgumentsDigest != "" && a.ArgumentsDigest != digest:
		case p.role != argument && !a.Access.covers(p.access):
		case a.Result == Denied:
			got.denial = a
		case p.spelt.linked: // The link may have led elsewhere when a person answered.
		default:
			got.allows = append(got.allows, a)
		}
	}
	if r.Type == CommandLine {
		key := exactKey{of: p.of, text: p.text}
		if p.of == CommandLine {
			key.cwd = whole.cwd
		}
		for _, i := range m.exact[key] {
			if a := &m.answers[i]; a.Result == Denied && a.inForce(r) && a.Access.covers(p.access) {
				got.denial = a
			}
		}
	}
	got.denial = cmp.Or(got.denial, m.denialRespelt(r, p))
	consider := func(i int, sure bool) {
		switch a := &m.answers[i]; {
		case !a.inForce(r) || !p.isCoveredBy(a.Access, a.Result):
		case a.Result == Allowed:
			if p.unclear == "" && a.holdsFor(p) && p.canBeVouchedFor(m.words[i]) {
				got.allows = append(got.allows, a)
			}
		case sure:
			got.denial = a
		default:
			got.mayDeny = true
		}
	}
	if m.prefixes.Visit(&p.target, consider); p.command != nil && len(m.words) > 0 {
		m.prefixes.Visit(p.plainTarget(), consider)
	}
	return got
}

// searchBelow offers stop each denied file or folder inside the folder p.
func (m *Memory) searchBelow(r *Request, p *part, stop func(access Access, inForce bool) bool) {
	if m == nil {
		return
	}
	offer := func(i int) bool { return stop(m.answers[i].Access, m.answers[i].inForce(r)) }
	m.prefixes.SearchBelow(&p.target.Path, offer)
	m.exactDenies.SearchBelow(&p.target.Path, offer)
}

// denialRespelt returns the answer that denied the file p under another of its names on macOS, or nil.
func (m *Memory) denialRespelt(r *Request, p *part) *Answer {
	if p.of != FileAccess || len(m.deniedFiles) == 0 {
		return nil
	}
	for _, file := range m.deniedFiles[p.target.Path.AnySpelling()] {
		if a, onMac := &m.answers[file.answer], file.onMac || p.target.Path.Caseless; onMac && a.inForce(r) && a.Access.covers(p.access) {
			return a
		}
	}
	return nil
}

// settles reports whether an allow that was recalled for p stands in for a person.
// Askers are the rules and callbacks that want one, and wouldAsk says that one would be asked without it.
func (a *Answer) settles(p *part, askers []string, wouldAsk bool) bool {
	needsExact := p.unclear != "" || p.hold != nil
	switch {
	case p.private, needsExact && !a.Exact, a.Limited && !wouldAsk:
		return false
	case a.Limited && len(askers) == 0:
		return slices.Contains(a.AskedBy, AskedAsCurator)
	}
	return !slices.ContainsFunc(askers, func(id string) bool { return !slices.Contains(a.AskedBy, id) })
}

func (a *Answer) inForce(r *Request) bool {
	return (a.CallerID == "" || a.CallerID == r.Caller.ID) &&
		(a.ConversationID == "" || a.ConversationID == r.ConversationID) && holds(a.Result, a.ExpiresAt, r.Now)
}

// holdsFor ties an allow of ./script to the folder where it was given.
func (a *Answer) holdsFor(p *part) bool {
	if a.Cwd == "" || p.of != CommandLine || p.command != nil || !startsLocalFile(p.target.Words) {
		return true
	}
	return !slices.ContainsFunc(p.target.Dirs, func(dir string) bool {
		return resource.ParsePath(dir, "").Text != resource.ParsePath(a.Cwd, "").Text
	})
}

// startsLocalFile reports whether a command is ./script, or a runner with a script that is named relative to the folder.
func startsLocalFile(words []shell.Word) bool {
	if len(words) > 1 && runners[unversioned(words[0].Text)] {
		return looksLikePath(words[1].Text) && !resource.IsAbsolute(words[1].Text)
	}
	return len(words) > 0 && strings.Contains(words[0].Text, "/") && !resource.IsAbsolute(words[0].Text)
}
