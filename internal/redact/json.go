package redact

import (
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// CutEnd ends the mark of each cut.
const CutEnd = " not shown]"

// maxDepth is past what arguments can have. Only JSON inside a string gets there.
const maxDepth = 70

// secretNames end the keys whose values are secrets, whatever their case and separators.
var secretNames = strings.Fields(`password passwords passwd pwd passphrase passcode secret secrets token jwt bearer auth authorization cookie cookies
	credential credentials apikey apikeys accesskey secretkey privatekey signingkey encryptionkey accesstokens cardnumber cvv cvc`)

// JSON returns valid JSON with its secrets hidden, by their keys and by their shapes. It keeps the order of keys and each number's digits.
// Past limit bytes, the longest strings and lists are cut, so that padding cannot push a short value out of sight. Each cut is marked.
func JSON(text string, limit int) (shown string, cut bool) {
	if text == "" {
		return "", false
	}
	masked := mask(gjson.Parse(text), false, 0)
	if whole, fits := masked.write(nil, len(text)+limit, limit); fits {
		return string(whole), false
	}
	var buffer []byte
	tooMuch := sort.Search(limit, func(keep int) bool {
		var fits bool
		buffer, fits = masked.write(buffer[:0], keep, limit)
		return !fits
	})
	buffer, _ = masked.write(buffer[:0], max(tooMuch-1, 0), limit)
	return string(buffer), true
}

// node is a JSON value. Its kind is its first character, or 0 for a number, true, false or null.
type node struct {
	kind      byte
	key, text string
	children  []node
	hides     bool
}

func mask(value gjson.Result, isSecret bool, depth int) node {
	switch {
	case depth > maxDepth, isSecret && (value.Type == gjson.Number || value.Str != ""):
		return node{kind: '"', text: Hidden, hides: true}
	case value.Type == gjson.String:
		text := maskText(value.Str, depth)
		return node{kind: '"', text: text, hides: text != value.Str}
	case value.Type != gjson.JSON:
		return node{text: value.Raw}
	}
	n := node{kind: value.Raw[0]}
	namesSecret := n.kind == '{' && namesASecret(value)
	value.ForEach(func(key, member gjson.Result) bool {
		child := mask(member, isSecret || isSecretName(key.Str) || namesSecret && strings.EqualFold(key.Str, "value"), depth+1)
		child.key = Secrets(key.Str)
		n.children, n.hides = append(n.children, child), n.hides || child.hides || child.key != key.Str
		return true
	})
	return n
}

// maskText also looks into JSON that is sent as a string, such as a request's body.
func maskText(text string, depth int) string {
	if scheme, credential, _ := strings.Cut(text, " "); scheme == "Bearer" && len(credential) >= 8 && !strings.ContainsAny(credential, wordEnds) {
		return scheme + " " + Hidden
	}
	if start := strings.TrimSpace(text); start != "" && (start[0] == '{' || start[0] == '[') && json.Valid([]byte(text)) {
		if inner := mask(gjson.Parse(text), false, depth+1); inner.hides {
			const all = 1 << 30
			whole, _ := inner.write(nil, all, all)
			return string(whole)
		}
	}
	return Secrets(text)
}

// namesASecret finds a pair such as {"name": "API_KEY", "value": "…"}.
func namesASecret(object gjson.Result) (names bool) {
	object.ForEach(func(key, member gjson.Result) bool {
		names = (strings.EqualFold(key.Str, "name") || strings.EqualFold(key.Str, "key")) && isSecretName(member.Str)
		return !names
	})
	return names
}

func isSecretName(key string) bool {
	letters := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
	return letters != "" && slices.ContainsFunc(secretNames, func(name string) bool { return strings.HasSuffix(letters, name) })
}

// write keeps that many bytes of each string and members of each list. It gives up once it is past limit.
func (n *node) write(to []byte, keep, limit int) (_ []byte, fits bool) {
	switch {
	case n.kind == 0 && len(n.text) <= max(keep, minKept):
		to = append(to, n.text...)
	case n.kind == 0, n.kind == '"':
		to = appendString(to, n.text, keep)
	default:
		to = n.writeMembers(append(to, n.kind), keep, limit)
	}
	return to, len(to) <= limit
}

func (n *node) writeMembers(to []byte, keep, limit int) []byte {
	for i := 0; i < len(n.children) && len(to) <= limit; i++ {
		if i > 0 {
			to = append(to, ',')
		}
		member, isLast := &n.children[i], i == keep
		if isLast {
			member = &node{kind: '"', key: "…", text: fmt.Sprintf("[… %d more"+CutEnd, len(n.children)-i)}
		}
		if n.kind == '{' {
			to = append(appendString(to, member.key, keep), ':')
		}
		if to, _ = member.write(to, keep, limit); isLast {
			break
		}
	}
	if n.kind == '{' {
		return append(to, '}')
	}
	return append(to, ']')
}

// minKept leaves names and ids whole.
const minKept = 64

func appendString(to []byte, text string, keep int) []byte {
	if keep = max(keep, minKept); len(text) > keep {
		for keep > 0 && !utf8.RuneStart(text[keep]) {
			keep--
		}
		text = fmt.Sprintf("%s[… %d more bytes"+CutEnd, text[:keep], len(text)-keep)
	}
	to = append(to, '"')
	for _, r := range text {
		switch {
		case r == '"', r == '\\':
			to = append(to, '\\', byte(r))
		case r == '\n':
			to = append(to, `\n`...)
		case r == '\t':
			to = append(to, `\t`...)
		case r < ' ':
			to = fmt.Appendf(to, `\u%04x`, r)
		default:
			to = utf8.AppendRune(to, r)
		}
	}
	return append(to, '"')
}
