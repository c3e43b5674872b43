package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/tidwall/jsonc"
)

const (
	byteOrderMark = "\ufeff"
	space         = " \t\r\n"
)

// JSON is a JSON object whose edits keep every other byte.
type JSON struct {
	before, after string
	// plain is object with spaces for its comments and last commas, so both have the same offsets.
	object, plain string
}

// ParseJSON takes an empty text for an empty object.
func ParseJSON(text string) (*JSON, error) {
	return parse(text, text, " (JSON allows no comments and no comma after a last item)")
}

// ParseJSONC is ParseJSON for a file that may have comments, and a comma after a last item.
func ParseJSONC(text string) (*JSON, error) {
	return parse(text, string(jsonc.ToJSON([]byte(text))), "")
}

func parse(text, plain, hint string) (*JSON, error) {
	body := strings.TrimPrefix(plain, byteOrderMark)
	object := strings.Trim(body, space)
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return nil, errors.New("this is not UTF-8 text; save the file as UTF-8")
	}
	if endsInComment := text != plain && !strings.HasSuffix(text, "\n"); object == "" && endsInComment {
		text += "\n"
	}
	if object == "" {
		return &JSON{before: text, object: "{}", plain: "{}", after: "\n"}, nil
	}
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(body), new(json.RawMessage))); ok {
		line := 1 + strings.Count(body[:max(0, broken.Offset-1)], "\n")
		return nil, fmt.Errorf("line %d: %w%s", line, broken, hint)
	}
	if object[0] != '{' {
		return nil, errors.New("the file must hold a JSON object")
	}
	start := strings.Index(plain, object)
	end := start + len(object)
	return &JSON{before: text[:start], object: text[start:end], plain: object, after: text[end:]}, nil
}

// ReadJSON returns a file of JSON, with comments or not, to look at. One that is missing holds nothing.
func ReadJSON(path string) (gjson.Result, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return gjson.Result{}, nil
	}
	f, unreadable := ParseJSONC(string(text))
	if err := cmp.Or(err, unreadable); err != nil {
		return gjson.Result{}, fmt.Errorf("%s: %w", path, err)
	}
	return f.Get(""), nil
}

func (f *JSON) String() string { return f.before + f.object + f.after }

// Get takes a path of keys and indexes joined by dots, or "" for the whole object.
func (f *JSON) Get(path string) gjson.Result {
	if path == "" {
		return gjson.Parse(f.plain)
	}
	return gjson.Get(f.plain, path)
}

// parentOf splits a path at its last dot, and takes the escapes out of the key.
func parentOf(path string) (parent, key string) {
	dot := strings.LastIndexByte(path, '.')
	return path[:max(0, dot)], strings.ReplaceAll(path[dot+1:], `\`, "")
}

func isEmpty(value gjson.Result) bool {
	return value.Type == gjson.JSON && strings.Trim(value.Raw[1:len(value.Raw)-1], space) == ""
}

// Insert adds a last member to the object or list at path, laid out as the file is.
func (f *JSON) Insert(path, label, value string) {
	newline, step := "\n", "  "
	if strings.Contains(f.String(), "\r\n") {
		newline = "\r\n"
	}
	for line := range strings.Lines(f.object) {
		if indent := indentOf(line); indent != "" {
			step = indent
			break
		}
	}
	parent := f.Get(path)
	outer := indentOf(f.object[strings.LastIndexByte(f.object[:parent.Index], '\n')+1:])
	var indented bytes.Buffer
	_ = json.Indent(&indented, []byte(value), outer+step, step) // The value is this program's own.
	member := strings.ReplaceAll("\n"+outer+step+label+indented.String(), "\n", newline)
	closing := parent.Index + len(parent.Raw) - 1
	switch end := len(strings.TrimRight(f.plain[:closing], space)); {
	case f.isBlank(parent):
		f.splice(end, closing, member+newline+outer)
	case isEmpty(parent):
		f.splice(end, end, member)
	default:
		f.splice(end, end, ","+member)
	}
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// Remove deletes the member at path, with one comma. Comments stay.
func (f *JSON) Remove(path string) {
	parent, _ := parentOf(path)
	value := f.Get(path)
	if !value.Exists() {
		return
	}
	start, end := value.Index, value.Index+len(value.Raw)
	for key, member := range f.Get(parent).ForEach {
		if member.Index == value.Index && key.Type == gjson.String {
			start = key.Index
		}
	}
	previous := len(strings.TrimRight(f.plain[:start], space))
	if f.object[previous:start] == f.plain[previous:start] { // A comment there needs its line end.
		start = previous
	}
	isFirst := f.plain[previous-1] != ','
	if next := len(f.plain) - len(strings.TrimLeft(f.plain[end:], space)); isFirst && f.plain[next] == ',' {
		f.splice(next, next+1, "")
	} else if next = len(f.object) - len(strings.TrimLeft(f.object[end:], space)); isFirst && f.object[next] == ',' {
		end = next + 1
	}
	f.splice(start, end, "")
	if !isFirst {
		f.splice(previous-1, previous, "")
	}
	if left := f.Get(parent); f.isBlank(left) {
		f.splice(left.Index+1, left.Index+len(left.Raw)-1, "")
	}
}

// isBlank is isEmpty, with no comment inside either.
func (f *JSON) isBlank(value gjson.Result) bool {
	return isEmpty(value) && f.written(value) == value.Raw
}

func (f *JSON) written(value gjson.Result) string {
	return f.object[value.Index : value.Index+len(value.Raw)]
}

func (f *JSON) replace(old gjson.Result, text string) {
	f.splice(old.Index, old.Index+len(old.Raw), text)
}

func (f *JSON) splice(start, end int, text string) {
	f.object = f.object[:start] + text + f.object[end:]
	f.plain = string(jsonc.ToJSON([]byte(f.object)))
}

// Quote writes a JSON string.
func Quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // Any string can be encoded.
	return strings.TrimSpace(quoted.String())
}
