package policy

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// The longest resources, in bytes. A command may hold a whole file in a heredoc.
const (
	maxCommandLength  = 128 << 10
	maxResourceLength = 16 << 10
	maxPrefixLength   = 4 << 10
	maxToolLength     = 128
)

// ErrTooLarge is wrapped by the error for input past a limit on its length, its
// nesting or its number of parts.
var ErrTooLarge = shell.ErrTooLarge

// Caller is the AI identity that makes a request.
type Caller struct {
	ID, Name, UserID string
	// Curator asks a person where another caller would be decided by a rule.
	Curator            bool
	UseDefaultCallback bool
	// Groups are the owner's, as last known. If they are stale, no rule allows by them.
	Groups      []string
	GroupsStale bool
}

// Request is something that a caller wants to do.
type Request struct {
	Type     Type
	Resource string
	Access   Access // for files and data
	Tool     string // as tool:action; tested beside the tool that Type and Access imply
	Cwd      string // resolves relative paths
	// Arguments is a Function's, as CheckArguments admits them. Empty means {}.
	Arguments string

	// Machine is set by a hook. It may be nil.
	Machine *Machine

	Caller                    Caller
	ProjectID, ConversationID string
	// Also holds the further actions of the same tool call. All must be allowed. One with no Cwd has the request's.
	Also []Action
	// Approved holds the keys of the Requirements that people have already met for this request.
	Approved []string
	// Now is compared with expiry times. If it is zero, what expires does not allow.
	Now time.Time

	// PathUnseen marks a connection whose URL path cannot be seen, such as a
	// CONNECT: a deny with a path denies the host, and an allow with one does not match.
	PathUnseen bool
	// Resolved is the address that the host resolved to, if known. Denies test it too.
	Resolved netip.Addr
	// Private marks an address that only an ALLOWED rule naming it or its host can
	// open. A * rule, a callback and a person's answer do not count, and nobody is asked.
	Private bool
}

func (t Type) kind() (match.Kind, error) {
	switch t {
	case NetworkAccess:
		return match.Network, nil
	case FileAccess:
		return match.File, nil
	case CommandLine:
		return match.Command, nil
	case Function:
		return match.Function, nil
	case DataAccess:
		return match.Data, nil
	}
	return 0, fmt.Errorf("unknown permission type %q: use NETWORK_ACCESS, FILE_ACCESS, COMMAND_LINE, FUNCTION or DATA_ACCESS", t)
}

func (t Type) hasAccess() bool { return t == FileAccess || t == DataAccess }

func (t Type) maxLength() int {
	if t == CommandLine {
		return maxCommandLength
	}
	return maxResourceLength
}

func (a Access) validate() error {
	if a != AnyAccess && a != Read && a != Write {
		return fmt.Errorf("unknown access %q: use READ or WRITE, or leave it out", a)
	}
	return nil
}

func (a Access) covers(other Access) bool { return a == AnyAccess || a == other }

func checkText(what, text string, limit int) error {
	switch {
	case len(text) > limit:
		return fmt.Errorf("the %s is %w: %d bytes, and the limit is %d", what, ErrTooLarge, len(text), limit)
	case strings.ContainsRune(text, 0):
		return fmt.Errorf("the %s holds a NUL byte: remove it", what)
	case !utf8.ValidString(text):
		return fmt.Errorf("the %s is not valid UTF-8", what)
	}
	return nil
}

var tags = [...]struct {
	text string
	of   Type
}{{"network:", NetworkAccess}, {"file:", FileAccess}, {"cli:", CommandLine}}

// untag checks a resource or a prefix, and removes its tag. In a name, where a
// colon is a separator, nothing is a tag.
func untag(what string, t Type, text string, limit int) (string, error) {
	if err := checkText(what, text, limit); err != nil {
		return "", err
	}
	for _, tag := range tags {
		if t == Function || t == DataAccess || len(text) < len(tag.text) || !strings.EqualFold(text[:len(tag.text)], tag.text) {
			continue
		}
		if tag.of != t {
			return "", fmt.Errorf("the %s is tagged %q, which does not agree with the type %s", what, tag.text, t)
		}
		if text = text[len(tag.text):]; t == FileAccess {
			text = pathOfFileURL(text)
			if err := checkText(what, text, limit); err != nil {
				return "", err
			}
		}
		break
	}
	if strings.TrimSpace(text) == "" {
		return "", fmt.Errorf("the %s is empty", what)
	}
	return text, nil
}

// pathOfFileURL reads what follows "file:", which is a path or the rest of a URL.
func pathOfFileURL(text string) string {
	if !strings.HasPrefix(text, "//") {
		return text
	}
	text = resource.Unescape(text)
	host, path, _ := strings.Cut(text[2:], "/")
	switch {
	case len(host) == 2 && host[1] == ':':
		return text[2:]
	case host != "" && !strings.EqualFold(host, "localhost"):
		return text
	case len(path) > 1 && path[1] == ':':
		return path
	}
	return "/" + path
}

// validate returns the resource without its tag.
func (r *Request) validate() (string, error) {
	_, err := r.Type.kind()
	if err = errors.Join(err, r.Access.validate(), checkTool(r.Tool), checkText("working directory", r.Cwd, shell.MaxPath)); err != nil {
		return "", err
	}
	return untag("resource", r.Type, r.Resource, r.Type.maxLength())
}

func checkTool(name string) error {
	if name == "" {
		return nil
	}
	if err := checkText("tool", name, maxToolLength); err != nil {
		return err
	}
	tool, action, _ := strings.Cut(name, ":")
	if !isToolWord(tool) || !isToolWord(action) {
		return fmt.Errorf("the tool %q is not of the form tool:action, such as disk:write", name)
	}
	return nil
}

func isToolWord(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool {
		return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && r != '_' && r != '-' && r != '.'
	})
}
