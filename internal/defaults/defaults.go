// Package defaults reads and writes the default callback as the YAML document that admins edit.
package defaults

import (
	"errors"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/input"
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

// Parse reads a document. An unknown key is an error, since a misspelt list of denies would silently allow.
func Parse(document string) (lists policy.Defaults, err error) {
	if err := yaml.UnmarshalWithOptions([]byte(strings.TrimPrefix(document, "\ufeff")), &lists, yaml.Strict()); err != nil {
		return lists, errors.New(yaml.FormatError(err, false, false))
	}
	return lists, nil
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
