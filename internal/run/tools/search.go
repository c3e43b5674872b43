package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/safefs/roots"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	maxMatches  = 100
	maxSearched = 256 << 20
)

type searchArgs struct {
	Query string `json:"query" jsonschema:"the text to find"`
	Path  string `json:"path,omitempty" jsonschema:"the folder to search; left out, all of them"`
}

func (s *Session) searchNotes(ctx context.Context, args searchArgs) (_ string, err error) {
	if err := input.Name("query", args.Query); err != nil {
		return "", err
	}
	var folders []string
	reached := map[string]*models.Decision{}
	for _, folder := range s.folders(args.Path) {
		at, err := s.reach(ctx, "notes:search", folder, policy.Read, "")
		if err != nil {
			return "", err
		}
		folders, reached[at.path] = append(folders, at.path), at.decision
	}
	var matches []string
	searched := 0
	all := roots.Walk(ctx, folders, func(file roots.File) bool {
		if file.Size() > maxNote {
			return true
		}
		text, _ := file.Read(maxNote) // What cannot be read holds no match.
		searched += len(text)
		if found := matchingLines(file.Path, text, strings.ToLower(args.Query)); len(found) > 0 {
			var shown bool
			if shown, err = s.mayShow(ctx, file.Path, reached); shown {
				matches = append(matches, found[:min(len(found), maxMatches-len(matches))]...)
			}
		}
		return err == nil && len(matches) < maxMatches && searched < maxSearched
	})
	if !all {
		matches = append(matches, "(not everything was searched; name a smaller folder or a longer text)")
	}
	return joined(matches, "Nothing matches."), err
}

// mayShow keeps a search from showing a file that could not be read by itself.
// A person who approved the search of a folder has answered for its files, but not in place of a group.
func (s *Session) mayShow(ctx context.Context, path string, reached map[string]*models.Decision) (bool, error) {
	decision, err := s.Evaluate(ctx, fileInput("notes:search", strings.ToValidUTF8(path, "\ufffd"), policy.Read))
	if err != nil {
		return false, err
	}
	for folder, answer := range reached {
		if answer.Request != nil && decision.Result == policy.AskUser && roots.Within(path, folder) && hasApprovalsFor(answer, decision) {
			return true, nil
		}
	}
	return decision.Result == policy.Allowed, nil
}

func hasApprovalsFor(answer, ask *models.Decision) bool {
	given := answer.Explain().Approved
	return !slices.ContainsFunc(ask.Explain().Required, func(required policy.Requirement) bool { return !slices.Contains(given, required.Key) })
}

func matchingLines(path, text, query string) (found []string) {
	if strings.ContainsRune(text, 0) {
		return nil
	}
	number := 0
	for line := range strings.Lines(text) {
		if number++; len(found) < maxMatches && strings.Contains(strings.ToLower(line), query) {
			found = append(found, fmt.Sprintf("%s:%d: %.300s", path, number, strings.TrimSpace(line)))
		}
	}
	return found
}
