package hermes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// fileChecks is for the tools that read, search and edit files. They hand their arguments to
// programs such as sed and rg, which take one that starts with a hyphen for an option.
func fileChecks(name string, args toolcall.Arguments, cwd string) ([]policy.Action, error) {
	paths, err := args.Texts("path")
	if err != nil {
		return nil, err
	}
	access, written := policy.Read, paths
	switch name {
	case "search_files":
		if byName := slices.Contains([]string{"files", "find"}, args.Text("target")); !byName && strings.HasPrefix(args.Text("pattern"), "-") {
			return nil, errors.New("the pattern would be taken for an option; write its first hyphen as [-]")
		}
		if len(paths) == 0 {
			paths = []string{cmp.Or(cwd, ".")}
		}
		paths = append(paths, searchedPaths(args.Text("path"))...)
	case "write_file", "patch":
		patch := args.Text("patch")
		if slices.ContainsFunc(strings.Split(patch, "\n"), isUnclearHeader) {
			return nil, errors.New("a file's name in the patch has a control character or a second arrow")
		}
		paths = append(paths, toolcall.PatchPaths(patch)...)
		access, written = policy.Write, paths
	}
	if slices.ContainsFunc(written, func(path string) bool { return strings.HasPrefix(path, "-") }) {
		return nil, errors.New("the path would be taken for an option; start it with ./")
	}
	checks := toolcall.Files(access, cwd, paths...)
	if len(checks) == 0 {
		return nil, fmt.Errorf("%s names no file", name)
	}
	return checks, nil
}

// isUnclearHeader reports whether Python could find another file's name in a patch's line than Go does.
func isUnclearHeader(line string) bool {
	isControl := func(r rune) bool { return r != '\t' && unicode.IsControl(r) }
	return strings.HasPrefix(line, "***") && (strings.ContainsFunc(strings.TrimSuffix(line, "\r"), isControl) || strings.Count(line, "->") > 1)
}

// searchedPaths lists what Hermes may search in place of a path that does not exist. Some versions split it at commas, at spaces or at both.
func searchedPaths(written string) (paths []string) {
	for part := range strings.SplitSeq(written, ",") {
		paths = append(append(paths, strings.TrimFunc(part, isSpace)), strings.FieldsFunc(part, isSpace)...)
	}
	return paths
}

// isSpace is Python's.
func isSpace(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\x1c\x1d\x1e\x1f", r) }

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
