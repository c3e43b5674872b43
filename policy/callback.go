package policy

import (
	"cmp"
	"fmt"
	"net/netip"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// Callback gives an opinion on one part of a request, with a reason. Allowed
// and Denied decide, AskUser leaves later callbacks only their denies, NoOpinion
// passes to the next, and an error denies. It must be safe for concurrent use.
type Callback interface {
	Evaluate(Subject) (Result, string, error)
}

// CallbackFunc makes a function a Callback.
type CallbackFunc func(Subject) (Result, string, error)

// Evaluate calls f.
func (f CallbackFunc) Evaluate(s Subject) (Result, string, error) { return f(s) }

// Subject is one canonical part of a request. A command line gives one for
// each command and redirect, so Type can differ from Request.Type.
type Subject struct {
	Request Request
	Type    Type
	Text    string
	Access  Access // Read or Write for files and data; a request for both gives two subjects
	Tool    string // the tool that the request names, or else the one that the part implies

	Host string     // lower-case ASCII
	IP   netip.Addr // valid if Host is an address
	Port int        // 0 if unknown
	Path string     // of a file, or of a URL
	Argv []string   // a word with an expansion or a glob stands as it was written
	// Arguments is a function's, as encoding/json reads them, with each number a json.Number. It is nil for none, and not to be changed.
	Arguments map[string]any

	InsideRoots bool // a file within a hosted run's roots
	// DenyOnly says that Allowed will not count: the part is a wrapper, a path or
	// URL among a command's arguments, not understood, held for a person, or a command's send or change of a service.
	DenyOnly bool
	Argument bool // the part is a path or URL among a command's arguments

	target                               *match.Target
	sends, mayNameSecret, mayWriteSecret bool
}

func (e *evaluation) subject(p *part) Subject {
	s := Subject{
		Request: e.request, Type: p.of, Text: p.text, Access: p.access, Tool: e.request.Tool, Arguments: e.arguments,
		DenyOnly: p.role != action || p.unclear != "" || p.private || p.hold != nil || p.needsNaming(), Argument: p.role == argument,
		target: &p.target, sends: p.sends, mayNameSecret: p.nameOnly, mayWriteSecret: p.replacesEnv,
	}
	isEffect := p.effect != "" && p.role == action
	if s.Tool == "" || isEffect {
		s.Tool = impliedTool(p, "")
	}
	switch p.of {
	case NetworkAccess:
		a := &p.target.Address
		s.Host, s.IP, s.Port, s.Path = a.Host, a.IP, a.Port, resource.SpellPath(a.Path)
		if s.Path == "" {
			s.Path = "/"
		}
	case FileAccess:
		s.Path = p.text
		if e.chain.Confined && p.role == action {
			_, s.InsideRoots = e.rootOf(p)
		}
	case CommandLine:
		s.Argv = make([]string, len(p.target.Words))
		for i, word := range p.target.Words {
			if s.Argv[i] = word.Text; word.Dynamic {
				s.Argv[i] = word.Source
			}
		}
	}
	return s
}

// advice is what the callbacks say of a part.
type advice struct {
	result    Result
	reason    string
	askers    []string // the callbacks that answered AskUser
	byDefault bool     // the default callback decided
}

// consult asks the callbacks until one decides. After an ask, only a deny counts.
func (e *evaluation) consult(p *part) (said advice) {
	callbacks, fallback := e.chain.Callbacks, e.chain.Default
	if p.bare && p.role == argument {
		callbacks = nil // most such words are not files at all
	}
	if !e.request.Caller.UseDefaultCallback || p.isText {
		fallback = nil
	}
	if len(callbacks) == 0 && fallback == nil {
		return said
	}
	subject := e.subject(p)
	for i := range len(callbacks) + 1 {
		callback, id := fallback, ""
		if i < len(callbacks) {
			callback = callbacks[i]
		}
		if i < min(len(callbacks), len(e.chain.CallbackIDs)) {
			id = e.chain.CallbackIDs[i]
		}
		switch result, reason := opinion(callback, subject); {
		case result == NoOpinion:
		case result == AskUser:
			said = advice{result: AskUser, reason: cmp.Or(said.reason, reason), askers: append(said.askers, cmp.Or(id, reason))}
		case result == Denied, said.result == NoOpinion && p.hold == nil:
			return advice{result: result, reason: reason, byDefault: i == len(callbacks)}
		default:
			return said
		}
	}
	return said
}

func opinion(callback Callback, s Subject) (Result, string) {
	if callback == nil {
		return NoOpinion, ""
	}
	result, reason, err := callback.Evaluate(s)
	switch {
	case err != nil:
		return Denied, "a callback failed: " + err.Error()
	case result != NoOpinion && result != Allowed && result != Denied && result != AskUser:
		return Denied, fmt.Sprintf("a callback gave the unknown result %q", result)
	case result == Allowed && s.DenyOnly && !s.Argument:
		return NoOpinion, "" // a later callback may still deny
	case result != NoOpinion && reason == "":
		reason = "a callback answered " + string(result)
	}
	return result, reason
}
