package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/safefs/roots"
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
	approved := map[string]bool{}
	for _, folder := range s.folders(args.Path) {
		at, err := s.reach(ctx, "notes:search", folder, policy.Read, "")
		if err != nil {
			return "", err
		}
		folders, approved[at.path] = append(folders, at.path), at.decision.Request != nil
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
			if shown, err = s.mayShow(ctx, file.Path, approved); shown {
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
// A person who approved the search of a folder has answered for its files.
func (s *Session) mayShow(ctx context.Context, path string, approved map[string]bool) (bool, error) {
	decision, err := s.Evaluate(ctx, fileInput("notes:search", strings.ToValidUTF8(path, "\ufffd"), policy.Read))
	if err != nil {
		return false, err
	}
	for folder, byPerson := range approved {
		if byPerson && decision.Result == policy.AskUser && roots.Within(path, folder) {
			return true, nil
		}
	}
	return decision.Result == policy.Allowed, nil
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
