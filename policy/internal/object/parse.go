// Package object reads a JSON object strictly, so that no other program can read other values in it.
package object

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

const (
	maxDepth = 64
	// maxValues bounds the work, since a value costs as much as a hundred bytes of text, and a request is decided again under a lock.
	maxValues = 50_000
)

// ErrTooMany is the error for too many values.
var ErrTooMany = fmt.Errorf("the limit is %d values", maxValues)

// Parse returns maps, slices, strings, bools, nils and json.Numbers. Any error but ErrTooMany continues "the arguments".
func Parse(text string) (map[string]any, error) {
	if !strings.HasPrefix(strings.TrimLeft(text, " \t\r\n"), "{") {
		return nil, errors.New(`must be a JSON object, such as {"id": 7}`)
	}
	r := &reader{Decoder: json.NewDecoder(strings.NewReader(text))}
	r.UseNumber()
	value, err := r.value(0)
	if err != nil {
		return nil, err
	}
	if _, err := r.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("must be one JSON object, with nothing after it")
	}
	object, _ := value.(map[string]any)
	return object, checkEscapes(text)
}

type reader struct {
	*json.Decoder
	values int
}

// next leaves out the decoder's own words, which quote the text.
func (r *reader) next() (json.Token, error) {
	token, err := r.Token()
	if err != nil {
		return nil, fmt.Errorf("are not valid JSON after byte %d", r.InputOffset())
	}
	return token, nil
}

func (r *reader) value(depth int) (value any, err error) {
	if r.values++; r.values > maxValues {
		return nil, ErrTooMany
	}
	token, err := r.next()
	opening, isNested := token.(json.Delim)
	switch {
	case !isNested:
		return token, err
	case depth == maxDepth:
		return nil, fmt.Errorf("are nested more than %d deep", maxDepth)
	case opening == '{':
		value, err = r.members(depth + 1)
	default:
		value, err = r.items(depth + 1)
	}
	if err == nil {
		_, err = r.next()
	}
	return value, err
}

func (r *reader) members(depth int) (map[string]any, error) {
	members, keys := map[string]any{}, map[string]string{}
	for r.More() {
		token, err := r.next()
		if err != nil {
			return nil, err
		}
		key, _ := token.(string)
		folded := strings.Map(fold, key)
		if first, seen := keys[folded]; seen && first == key {
			return nil, fmt.Errorf("have the duplicate key %.64q: give it once", key)
		} else if seen {
			return nil, fmt.Errorf("have the keys %.64q and %.64q, which some programs read as a duplicate: give one", first, key)
		}
		keys[folded] = key
		if members[key], err = r.value(depth); err != nil {
			return nil, err
		}
	}
	return members, nil
}

func (r *reader) items(depth int) ([]any, error) {
	items := []any{}
	for r.More() {
		item, err := r.value(depth)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// fold gives all cases of a letter one rune, as encoding/json does to match a struct's fields.
func fold(r rune) rune {
	for {
		next := unicode.SimpleFold(r)
		if next <= r {
			return next
		}
		r = next
	}
}

// checkEscapes takes valid JSON. Some programs end a text at a NUL, and each has its own way with half a pair.
func checkEscapes(text string) error {
	const size = len(`\u0000`)
	unit := func() rune {
		if !strings.HasPrefix(text, `\u`) {
			return unicode.ReplacementChar
		}
		code, _ := strconv.ParseUint(text[2:size], 16, 16)
		text = text[size:]
		return rune(code)
	}
	for at := strings.IndexByte(text, '\\'); at >= 0; at = strings.IndexByte(text, '\\') {
		if text = text[at:]; text[1] != 'u' {
			text = text[2:]
		} else if first := unit(); first == 0 {
			return errors.New(`hold a NUL, written \u0000: remove it`)
		} else if utf16.IsSurrogate(first) && utf16.DecodeRune(first, unit()) == unicode.ReplacementChar {
			return fmt.Errorf(`hold \u%x, which is half of a surrogate pair and no character`, first)
		}
	}
	return nil
}
