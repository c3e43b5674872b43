// Package defaults reads and writes the default callback as the YAML document that admins edit.
package defaults

import (
	"errors"
	"io"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/input"
	"github.com/gatehouse-agents/gatehouse/internal/yamledit"
	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

var shipped = sync.OnceValues(func() (policy.Callback, error) { return seeds.DefaultCallback().Compile() })

const maxBytes = 256 << 10

// CheckText refuses a document that is too long to store, or blank.
func CheckText(document string) error {
	if err := input.Text("document", document, maxBytes); err != nil {
		return err
	}
	if strings.TrimSpace(document) == "" {
		return fault.InvalidInput.New("the document is empty; write {} for a default callback with no opinions")
	}
	return nil
}

// plainWords replaces the names of Go types in the decoder's errors.
var plainWords = strings.NewReplacer(
	"not found in type policy.Defaults", "is unknown", "not found in type policy.Brand", "is unknown", "cannot unmarshal", "cannot read",
	"into []string", "as a list", "into []policy.Brand", "as a list", "into policy.Brand", "as a word with hosts",
	"into string", "as text", "into bool", "as true or false", "!!seq", "a list", "!!map", "key: value pairs", "!!str ", "",
)

// Parse reads a document. An unknown key or a second document is an error, since a lost list of denies would silently allow.
func Parse(document string) (lists policy.Defaults, err error) {
	if _, err := yamledit.Parse([]byte(document)); err != nil {
		return lists, err
	}
	decoder := yaml.NewDecoder(strings.NewReader(document))
	decoder.KnownFields(true)
	err = decoder.Decode(&lists)
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		return lists, errors.New(plainWords.Replace(mismatch.Errors[0]))
	}
	if errors.Is(err, io.EOF) { // only comments
		return lists, nil
	}
	return lists, err
}

// Compile returns the callback of a document, or for nil the one that ships with the server.
func Compile(document *string) (policy.Callback, error) {
	if document == nil {
		return shipped()
	}
	lists, err := Parse(*document)
	if err != nil {
		return nil, err
	}
	return lists.Compile()
}
