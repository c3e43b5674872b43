package policy

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/object"
)

// MaxArguments bounds a function's arguments, in bytes.
const MaxArguments = 1 << 20

// CheckArguments admits one JSON object that every program reads alike. So no two keys of an object are
// the same, even but for their letter case, and no text holds a NUL or half of a surrogate pair.
func CheckArguments(text string) error {
	_, err := parseArguments(text)
	return err
}

// SameArguments reports whether two texts differ only in white space, escapes, the order of keys
// and the spelling of numbers. No arguments are {}.
func SameArguments(a, b string) bool {
	if a == b {
		return true
	}
	first, firstErr := parseArguments(cmp.Or(a, "{}"))
	second, secondErr := parseArguments(cmp.Or(b, "{}"))
	return firstErr == nil && secondErr == nil && object.Digest(first) == object.Digest(second)
}

// CheckArguments is the function of that name for an action, which may have none, and has some only if it is a Function.
func (a Action) CheckArguments() error {
	_, err := (&Request{Type: a.Type, Arguments: a.Arguments}).arguments()
	return err
}

// arguments returns nil for none.
func (r *Request) arguments() (map[string]any, error) {
	switch {
	case r.Arguments == "":
		return nil, nil
	case r.Type != Function:
		return nil, fmt.Errorf("only a FUNCTION has arguments: leave them out of this %s", r.Type)
	}
	return parseArguments(r.Arguments)
}

func parseArguments(text string) (map[string]any, error) {
	if err := checkText("text of the arguments", text, MaxArguments); err != nil {
		return nil, err
	}
	arguments, err := object.Parse(text)
	if errors.Is(err, object.ErrTooMany) {
		return nil, fmt.Errorf("the arguments are %w: %w", ErrTooLarge, err)
	} else if err != nil {
		return nil, fmt.Errorf("the arguments %w", err)
	}
	return arguments, nil
}

// AsLocal returns mcp.NAME.TOOL as mcp-local.NAME.TOOL if a tool server is named NAME, in any spelling
// that a rule could match. It returns any other function as it is. registered is given lower case.
func AsLocal(function string, registered func(name string) bool) string {
	if server, fromServer, isMCP := match.MCPServer(function); isMCP && registered(server) {
		return match.LocalMCP + "." + fromServer
	}
	return function
}

// Meets reports whether a rule or an answer with this prefix and result is about some tool of the MCP server with this name.
func (p Prefix) Meets(server string, result Result) bool {
	if p.Type != Function {
		return false
	}
	pattern, err := p.compile(result != Allowed)
	if err != nil {
		return false
	}
	whole := "mcp." + server
	if pattern.Covers(&match.Target{Kind: match.Function, Name: whole}) {
		return true
	}
	if result == Allowed {
		return strings.HasPrefix(pattern.Text, whole+".")
	}
	named, _, isMCP := match.MCPServer(pattern.Text)
	return isMCP && named == server
}
