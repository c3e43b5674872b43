package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

const (
	byteOrderMark = "\ufeff"
	space         = " \t\r\n"
)

// JSON is a JSON object whose edits keep every other byte.
type JSON struct{ before, object, after string }

// ParseJSON takes an empty text for an empty object.
func ParseJSON(text string) (*JSON, error) {
	body := strings.TrimPrefix(text, byteOrderMark)
	object := strings.Trim(body, space)
	if object == "" {
		return &JSON{text, "{}", "\n"}, nil
	}
	if !utf8.ValidString(body) || strings.ContainsRune(body, 0) {
		return nil, errors.New("this is not UTF-8 text; save the file as UTF-8")
	}
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(body), new(json.RawMessage))); ok {
		line := 1 + strings.Count(body[:max(0, broken.Offset-1)], "\n")
		return nil, fmt.Errorf("line %d: %w (JSON allows no comments and no comma after a last item)", line, broken)
	}
	if object[0] != '{' {
		return nil, errors.New("the file must hold a JSON object")
	}
	before, after, _ := strings.Cut(text, object)
	return &JSON{before, object, after}, nil
}

func (f *JSON) String() string { return f.before + f.object + f.after }

// Get takes a path of keys and indexes joined by dots, or "" for the whole object.
func (f *JSON) Get(path string) gjson.Result {
	if path == "" {
		return gjson.Parse(f.object)
	}
	return gjson.Get(f.object, path)
}

// MakeList sees to it that there is a list at path, and notes what it had to add.
func (f *JSON) MakeList(path string, u Undo) error {
	keys := strings.Split(path, ".")
	for i, key := range keys {
		parent, here, empty := strings.Join(keys[:i], "."), strings.Join(keys[:i+1], "."), "{}"
		if here == path {
			empty = "[]"
		}
		// Programs disagree on which of two counts.
		if names := f.Get(parent).Get("@keys").Array(); len(slices.DeleteFunc(names, func(name gjson.Result) bool { return name.Str != key })) > 1 {
			return fmt.Errorf("%q is there twice; merge the two", here)
		}
		switch value := f.Get(here); {
		case !value.Exists():
			u.Note(here, "")
			f.Insert(parent, strconv.Quote(key)+": ", empty)
		case value.Type == gjson.Null:
			u.Note(here, value.Raw)
			f.replace(value, empty)
		case value.Raw[0] != empty[0]:
			return fmt.Errorf("%q must have the form %s", here, empty)
		}
	}
	return nil
}

// UnmakeList takes away what MakeList added, as far as it is still empty.
func (f *JSON) UnmakeList(path string, u Undo) error {
	for keys := strings.Split(path, "."); len(keys) > 0; keys = keys[:len(keys)-1] {
		here := strings.Join(keys, ".")
		switch before, noted := u[here]; {
		case !noted || !isEmpty(f.Get(here)):
		case before != "":
			f.replace(f.Get(here), before)
		default:
			if err := f.Remove(here); err != nil {
				return err
			}
		}
	}
	return nil
}

func isEmpty(value gjson.Result) bool {
	return value.Type == gjson.JSON && strings.Trim(value.Raw[1:len(value.Raw)-1], space) == ""
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)`)

// Insert adds a last member to the object or list at path, laid out as the file is, which sjson would not do.
func (f *JSON) Insert(path, label, value string) {
	newline, step := "\n", "  "
	if strings.Contains(f.String(), "\r\n") {
		newline = "\r\n"
	}
	if found := firstIndent.FindStringSubmatch(f.object); found != nil {
		step = found[1]
	}
	parent := f.Get(path)
	line := f.object[strings.LastIndexByte(f.object[:parent.Index], '\n')+1:]
	outer := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	var indented bytes.Buffer
	_ = json.Indent(&indented, []byte(value), outer+step, step) // The value is this program's own.
	member := strings.ReplaceAll("\n"+outer+step+label+indented.String(), "\n", newline)
	members := strings.TrimRight(parent.Raw[:len(parent.Raw)-1], space)
	if isEmpty(parent) {
		f.replace(parent, members+member+newline+outer+parent.Raw[len(parent.Raw)-1:])
	} else {
		f.replace(parent, members+","+member+parent.Raw[len(members):])
	}
}

// Remove deletes the member at path.
func (f *JSON) Remove(path string) (err error) {
	if f.object, err = sjson.Delete(f.object, path); err != nil {
		return err
	}
	if parent := f.Get(path[:max(0, strings.LastIndexByte(path, '.'))]); isEmpty(parent) {
		f.replace(parent, parent.Raw[:1]+parent.Raw[len(parent.Raw)-1:])
	}
	return nil
}

func (f *JSON) replace(old gjson.Result, text string) {
	f.object = f.object[:old.Index] + text + f.object[old.Index+len(old.Raw):]
}

// Quote writes a JSON string.
func Quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // Any string can be encoded.
	return strings.TrimSpace(quoted.String())
}
