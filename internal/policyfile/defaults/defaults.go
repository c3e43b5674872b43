// Package defaults reads and writes the default callback as the YAML document that admins edit.
package defaults

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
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
		return fault.InvalidInput.New("the document is empty; write {} for a default callback that only protects")
	}
	return nil
}

// plainWords replaces the names of Go types in the decoder's errors.
var plainWords = strings.NewReplacer(
	"not found in type policy.Defaults", "is unknown", "not found in type policy.Brand", "is unknown", "cannot unmarshal", "cannot read",
	"into []string", "as a list", "into []int", "as a list", "into int", "as a number", "into []policy.Brand", "as a list", "into policy.Brand", "as a word with hosts",
	"into string", "as text", "into bool", "as true or false", "!!seq", "a list", "!!map", "key: value pairs", "!!str ", "",
)

// Parse reads a document. An unknown key or a second document is an error, since a lost list of denies would silently allow.
// For the same reason a protective key that is left out takes its shipped value.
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
	if err != nil && !errors.Is(err, io.EOF) { // EOF: only comments
		return lists, err
	}
	return withProtections(lists), nil
}

// withProtections fills in the protective lists that are left out. One that is written as [] stays empty.
func withProtections(lists policy.Defaults) policy.Defaults {
	base := seeds.DefaultCallback()
	if lists.SecretFiles == nil { // the shipped exceptions go with the shipped list alone
		fill(&lists.NotSecretFiles, base.NotSecretFiles)
	}
	fill(&lists.SecretFiles, base.SecretFiles)
	fill(&lists.DeniedHosts, base.DeniedHosts)
	fill(&lists.ExceptedHosts, base.ExceptedHosts)
	fill(&lists.ControlPorts, base.ControlPorts)
	fill(&lists.ControlPaths, base.ControlPaths)
	fill(&lists.DeniedHostWords, base.DeniedHostWords)
	fill(&lists.Brands, base.Brands)
	fill(&lists.DeniedCommands, base.DeniedCommands)
	fill(&lists.DiskDevices, base.DiskDevices)
	return lists
}

func fill[T any](list *[]T, base []T) {
	if *list == nil {
		*list = base
	}
}

// earlierTexts are the sums of what releases shipped, which exported policy files may hold.
var earlierTexts = []string{"3c61fcb029a0f4d46d3d9cd6551d3f9ab959090ae14b6f46a207d68d032161ea"}

// Edited returns the document, or nil if it is a shipped text without a change, so that it follows later releases.
func Edited(document *string) *string {
	if document == nil {
		return nil
	}
	if sum := sumOf(*document); sum == sumOf(seeds.DefaultCallbackDocument()) || slices.Contains(earlierTexts, sum) {
		return nil
	}
	return document
}

// sumOf leaves out what an editor may add when it saves.
func sumOf(document string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Trim(strings.ReplaceAll(document, "\r", ""), "\ufeff \t\n"))))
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
