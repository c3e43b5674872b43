package connect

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

// jsonFile is a JSON object whose edits keep every other byte.
type jsonFile struct{ before, object, after string }

func parseJSON(text string) (*jsonFile, error) {
	body := strings.TrimPrefix(text, byteOrderMark)
	object := strings.Trim(body, space)
	if object == "" {
		return &jsonFile{text, "{}", "\n"}, nil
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
	return &jsonFile{before, object, after}, nil
}

func (f *jsonFile) String() string { return f.before + f.object + f.after }

// get takes a path of keys and indexes joined by dots, or "" for the whole object.
func (f *jsonFile) get(path string) gjson.Result {
	if path == "" {
		return gjson.Parse(f.object)
	}
	return gjson.Get(f.object, path)
}

// makeList sees to it that there is a list at path, and notes what it had to add.
func (f *jsonFile) makeList(path string, u undo) error {
	keys := strings.Split(path, ".")
	for i, key := range keys {
		parent, here, empty := strings.Join(keys[:i], "."), strings.Join(keys[:i+1], "."), "{}"
		if here == path {
			empty = "[]"
		}
		// Programs disagree on which of two counts.
		if names := f.get(parent).Get("@keys").Array(); len(slices.DeleteFunc(names, func(name gjson.Result) bool { return name.Str != key })) > 1 {
			return fmt.Errorf("%q is there twice; merge the two", here)
		}
		switch value := f.get(here); {
		case !value.Exists():
			u.note(here, "")
			f.insert(parent, strconv.Quote(key)+": ", empty)
		case value.Type == gjson.Null:
			u.note(here, value.Raw)
			f.replace(value, empty)
		case value.Raw[0] != empty[0]:
			return fmt.Errorf("%q must have the form %s", here, empty)
		}
	}
	return nil
}

// unmakeList takes away what makeList added, as far as it is still empty.
func (f *jsonFile) unmakeList(path string, u undo) error {
	for keys := strings.Split(path, "."); len(keys) > 0; keys = keys[:len(keys)-1] {
		here := strings.Join(keys, ".")
		switch before, noted := u[here]; {
		case !noted || !isEmpty(f.get(here)):
		case before != "":
			f.replace(f.get(here), before)
		default:
			if err := f.remove(here); err != nil {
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

// insert adds a last member to the object or list at path, laid out as the file is, which sjson would not do.
func (f *jsonFile) insert(path, label, value string) {
	newline, step := "\n", "  "
	if strings.Contains(f.String(), "\r\n") {
		newline = "\r\n"
	}
	if found := firstIndent.FindStringSubmatch(f.object); found != nil {
		step = found[1]
	}
	parent := f.get(path)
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

func (f *jsonFile) remove(path string) (err error) {
	if f.object, err = sjson.Delete(f.object, path); err != nil {
		return err
	}
	if parent := f.get(path[:max(0, strings.LastIndexByte(path, '.'))]); isEmpty(parent) {
		f.replace(parent, parent.Raw[:1]+parent.Raw[len(parent.Raw)-1:])
	}
	return nil
}

func (f *jsonFile) replace(old gjson.Result, text string) {
	f.object = f.object[:old.Index] + text + f.object[old.Index+len(old.Raw):]
}

func jsonString(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // Any string can be encoded.
	return strings.TrimSpace(quoted.String())
}
