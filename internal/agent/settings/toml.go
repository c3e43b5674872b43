package settings

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// TOML is a document whose edits keep every other byte. In a path, an item of a list goes by its index.
type TOML struct {
	mark, text string
	values     map[string]any
}

// ParseTOML takes an empty text for an empty document.
func ParseTOML(text string) (*TOML, error) {
	body := strings.TrimPrefix(text, byteOrderMark)
	if !utf8.ValidString(body) || strings.ContainsRune(body, 0) {
		return nil, errors.New("this is not UTF-8 text; save the file as UTF-8")
	}
	f := &TOML{mark: text[:len(text)-len(body)]}
	err := f.become(body)
	if broken, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := broken.Position()
		return nil, fmt.Errorf("line %d: %w", line, err)
	} else if err != nil {
		return nil, err
	}
	return f, nil
}

// become changes nothing unless the text is valid.
func (f *TOML) become(text string) error {
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		return err
	}
	f.text, f.values = text, values
	return nil
}

func (f *TOML) String() string { return f.mark + f.text }

// Get returns nil if there is no value at path.
func (f *TOML) Get(path ...string) any {
	var value any = f.values
	for _, key := range path {
		list, _ := value.([]any)
		table, _ := value.(map[string]any)
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(list) {
			value = list[i]
		} else {
			value = table[key]
		}
	}
	return value
}

// statement is a table's header, or a key with its value.
type statement struct {
	path     []string
	isHeader bool
	// It takes up the whole lines from start to end.
	start, end, valueStart, valueEnd int
}

func (s statement) isBelow(path []string) bool {
	return len(s.path) >= len(path) && slices.Equal(s.path[:len(path)], path)
}

func (f *TOML) statements() (all []statement) {
	var parser unstable.Parser
	parser.Reset([]byte(f.text))
	var table []string
	items := map[string]int{} // how many each list of tables has so far
	for parser.NextExpression() {
		node := parser.Expression()
		s := statement{isHeader: node.Kind != unstable.KeyValue}
		if !s.isHeader {
			s.path = slices.Clone(table)
		}
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			s.path, s.valueEnd = append(s.path, string(key.Data)), int(key.Raw.Offset+key.Raw.Length)
			if keys.IsLast() && node.Kind == unstable.ArrayTable {
				items[tomlKey(s.path)]++
			}
			if count := items[tomlKey(s.path)]; count > 0 {
				s.path = append(s.path, strconv.Itoa(count-1))
			}
		}
		s.start = strings.LastIndexByte(f.text[:s.valueEnd], '\n') + 1
		if s.isHeader {
			table = s.path
		} else {
			s.valueStart = len(f.text) - len(strings.TrimLeft(f.text[s.valueEnd:], " \t="))
			s.valueEnd = int(node.Raw.Offset + node.Raw.Length)
		}
		_, rest, _ := strings.Cut(f.text[s.valueEnd:], "\n")
		s.end = len(f.text) - len(rest)
		all = append(all, s)
	}
	return all
}

// tomlKey writes a path as a dotted key.
func tomlKey(path []string) string {
	keys := slices.Clone(path)
	for i, key := range keys {
		if key == "" || strings.Trim(strings.ToLower(key), "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" || !isASCII(key) {
			keys[i] = QuoteTOML(key)
		}
	}
	return strings.Join(keys, ".")
}

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

// QuoteTOML writes a string. JSON has no escape that TOML lacks, but leaves DEL bare.
func QuoteTOML(text string) string { return strings.ReplaceAll(Quote(text), "\x7f", `\u007f`) }
