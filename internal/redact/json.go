package redact

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// maxDepth is past what arguments can have. Only JSON inside a string gets there.
	maxDepth = 70
	// maxLayers bounds JSON in a string in JSON, since each layer doubles the escapes when it is written again.
	maxLayers = 3
	// maxCredential is the length of a long token.
	maxCredential = 2000
)

// Loss is what a reader of masked JSON cannot tell.
type Loss struct {
	// Cut says that it passed its limit.
	Cut bool
	// Obscured says that a mask hides more than a credential, such as a sentence or a command.
	Obscured bool
}

// JSON returns valid JSON with its secrets hidden, by their keys and by their shapes. It keeps the order of keys and each number's digits.
// Past limit bytes it is cut, and each cut is marked.
func JSON(text string, limit int) (shown string, lost Loss) {
	if text == "" {
		return "", lost
	}
	var m masker
	masked := m.mask(gjson.Parse(text), place{})
	shown, cut := masked.within(limit)
	return shown, Loss{Cut: cut, Obscured: m.obscured}
}

// node is a JSON value. Its kind is its first character, or 0 for a number, true, false or null.
type node struct {
	kind      byte
	key, text string
	children  []node
	hides     bool
}

// place is where a value stands.
type place struct {
	depth, layers int
	isSecret      bool
}

type masker struct{ obscured bool }

func (m *masker) mask(value gjson.Result, at place) node {
	switch tooDeep := at.depth > maxDepth || at.layers > maxLayers; {
	case tooDeep, at.isSecret && (value.Type == gjson.Number || value.Str != "" && !isPlainPath(value.Str)):
		m.obscured = m.obscured || tooDeep || !isOneWord(value.Str)
		return node{kind: '"', text: Hidden, hides: true}
	case value.Type == gjson.String:
		text := m.maskText(value.Str, at)
		return node{kind: '"', text: text, hides: text != value.Str}
	case value.Type != gjson.JSON:
		return node{text: value.Raw}
	}
	n := node{kind: value.Raw[0]}
	namesSecret := n.kind == '{' && namesASecret(value)
	value.ForEach(func(key, member gjson.Result) bool {
		isSecret := at.isSecret && !isLabel(key.Str) || isSecretName(key.Str) || namesSecret && strings.EqualFold(key.Str, "value")
		child := m.mask(member, place{at.depth + 1, at.layers, isSecret})
		child.key = Secrets(key.Str)
		n.children, n.hides = append(n.children, child), n.hides || child.hides || child.key != key.Str
		return true
	})
	return n
}

// maskText also looks into JSON that is sent as a string, such as a request's body.
func (m *masker) maskText(text string, at place) string {
	credential, isBearer := strings.CutPrefix(text, "Bearer ")
	if isBearer && len(credential) >= 8 && !strings.ContainsAny(credential, wordEnds) && !plainWord.MatchString(credential) {
		return "Bearer " + Hidden
	}
	if start := strings.TrimSpace(text); start != "" && (start[0] == '{' || start[0] == '[') && json.Valid([]byte(text)) {
		if inner := m.mask(gjson.Parse(text), place{depth: at.depth + 1, layers: at.layers + 1}); inner.hides {
			whole, _ := inner.within(math.MaxInt)
			return whole
		}
	}
	masked := Secrets(text)
	m.obscured = m.obscured || masked != text && strings.ContainsAny(text, "$`") // as in TOKEN=production; dropdb $TOKEN
	return masked
}

var (
	plainWord = regexp.MustCompile(`^[A-Za-z][a-z]{0,14}$`)
	plainPath = regexp.MustCompile(`^(?:~|\.\.?)?(?:/[\w.-]+){2,}/?$`)
)

// isPlainPath finds the file that holds a secret, which a person must see.
func isPlainPath(text string) bool { return plainPath.MatchString(text) && !isRandom(text) }

// isOneWord passes over the scheme of an Authorization header.
func isOneWord(text string) bool {
	if scheme, rest, _ := strings.Cut(text, " "); slices.Contains([]string{"bearer", "basic", "token"}, strings.ToLower(scheme)) {
		text = rest
	}
	return len(text) <= maxCredential && !strings.ContainsAny(text, wordEnds)
}
