package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/internal/safefs/roots"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	maxNote   = 1 << 20
	maxListed = 1000
	maxShown  = 64 << 10
)

// place is a path that a check allowed, and the innermost root that holds it.
type place struct {
	path, root string
	decision   *models.Decision
}

func fileInput(tool, path string, access policy.Access) gate.Input {
	return gate.Input{Action: policy.Action{Type: policy.FileAccess, Resource: path, Access: access, Tool: tool}}
}

// reach checks a path, of which a relative one is in the first root.
func (s *Session) reach(ctx context.Context, tool, path string, access policy.Access, diff string) (at place, err error) {
	if len(s.Roots) > 0 && !filepath.IsAbs(path) {
		path = filepath.Join(s.Roots[0].Path, path)
	}
	at.path = filepath.Clean(path)
	in := fileInput(tool, at.path, access)
	in.Diff = input.Cut(diff, maxShown)
	if at.decision, err = s.require(ctx, in); err != nil {
		return at, err
	}
	// The chain takes some spellings for one that the disk tells apart, so the bytes are compared too.
	var holder policy.Root
	for _, root := range s.Roots {
		if roots.Within(at.path, root.Path) && len(root.Path) > len(holder.Path) {
			holder = root
		}
	}
	writesReadOnly := access == policy.Write && holder.Access != policy.Write
	if at.root = holder.Path; at.root == "" || writesReadOnly {
		return at, fault.Forbidden.New("denied: it is outside the run's folders")
	}
	return at, nil
}

// explain keeps the cause of a file error, and drops the server's paths.
func explain(path string, err error) error {
	if fault.CodeOf(err) != fault.Internal {
		return err
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fault.InvalidInput.New("%s: %v", path, err)
}

type folderArgs struct {
	Path string `json:"path,omitempty" jsonschema:"the folder's absolute path"`
}

func (s *Session) listNotes(ctx context.Context, args folderArgs) (string, error) {
	var lines []string
	for _, folder := range s.folders(args.Path) {
		at, err := s.reach(ctx, "notes:list", folder, policy.Read, "")
		if err != nil {
			return "", err
		}
		if args.Path == "" {
			lines = append(lines, at.path+"/")
			continue
		}
		entries, all, err := roots.List(at.path, maxListed)
		if err != nil {
			return "", explain(at.path, err)
		}
		for _, entry := range entries {
			if path := filepath.Join(at.path, entry.Name()); entry.IsDir() {
				lines = append(lines, path+"/")
			} else if entry.Mode().IsRegular() {
				lines = append(lines, path)
			}
		}
		if slices.Sort(lines); !all {
			lines = append(lines, fmt.Sprintf("(only %d entries are shown)", maxListed))
		}
	}
	return joined(lines, "There is nothing here."), nil
}

// folders returns the one that was named, or else all the roots.
func (s *Session) folders(named string) []string {
	if named != "" {
		return []string{named}
	}
	return models.RunTerms{Roots: s.Roots}.AllowedRoots()
}

func joined(lines []string, none string) string {
	if len(lines) == 0 {
		return none
	}
	return strings.Join(lines, "\n")
}

type noteArgs struct {
	Path string `json:"path" jsonschema:"the note's absolute path"`
}

func (s *Session) readNote(ctx context.Context, args noteArgs) (string, error) {
	at, err := s.reach(ctx, "notes:read", args.Path, policy.Read, "")
	if err != nil {
		return "", err
	}
	text, err := roots.Read(at.path, maxNote)
	if err == nil && !utf8.ValidString(text) {
		err = errors.New("it is not UTF-8 text")
	}
	return text, explain(at.path, err)
}

type createArgs struct {
	Path    string `json:"path" jsonschema:"the new note's absolute path"`
	Content string `json:"content"`
}

func (s *Session) createNote(ctx context.Context, args createArgs) (string, error) {
	if err := input.Text("content", args.Content, maxNote); err != nil {
		return "", err
	}
	at, err := s.reach(ctx, "notes:create", args.Path, policy.Write, marked("+", args.Content))
	if err != nil {
		return "", err
	}
	return "Created " + at.path, explain(at.path, roots.Create(at.root, at.path, args.Content))
}

type editArgs struct {
	Path string `json:"path" jsonschema:"the note's absolute path"`
	Old  string `json:"old" jsonschema:"the exact passage to replace, which must occur once"`
	New  string `json:"new"`
}

func (s *Session) editNote(ctx context.Context, args editArgs) (string, error) {
	if err := input.Text("the edit", args.Old+args.New, maxNote); err != nil {
		return "", err
	}
	at, err := s.reach(ctx, "notes:edit", args.Path, policy.Write, marked("-", args.Old)+marked("+", args.New))
	if err != nil {
		return "", err
	}
	return "Edited " + at.path, explain(at.path, roots.Edit(at.path, maxNote, args.apply))
}

func (args editArgs) apply(text string) (string, error) {
	if strings.Contains(text, "\r\n") && !strings.Contains(args.Old+args.New, "\r") && strings.Count(text, "\n") == strings.Count(text, "\r\n") {
		args.Old, args.New = strings.ReplaceAll(args.Old, "\n", "\r\n"), strings.ReplaceAll(args.New, "\n", "\r\n")
	}
	if count := strings.Count(text, args.Old); count != 1 {
		return "", fault.InvalidInput.New("the passage occurs %d times; give one that occurs exactly once", count)
	}
	return strings.Replace(text, args.Old, args.New, 1), nil
}

// marked returns text as the lines of a diff.
func marked(sign, text string) string {
	var diff strings.Builder
	for line := range strings.Lines(text) {
		diff.WriteString(sign + strings.TrimSuffix(line, "\n") + "\n")
	}
	return diff.String()
}
