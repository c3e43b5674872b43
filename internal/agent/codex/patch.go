package codex

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// patchPaths differs from toolcall.PatchPaths as Codex does: a name keeps its leading spaces, and "->" is part of it.
func patchPaths(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if name, ok := strings.CutPrefix(strings.TrimSpace(line), header); ok {
				paths = append(paths, name)
			}
		}
	}
	return paths
}

var (
	patchProgram = lazy.Regexp(`(?m)(^|[;&|({])\s*apply_?patch\s`)
	// onlyPatch is narrow, so that a shell would do nothing else with the line if Codex passed it to one.
	onlyPatch = lazy.Regexp(`^[ \n]*(?:cd +('[\w./][\w./ -]*'|[\w./][\w./-]*) *&& *)?apply_?patch +<< *('\w+'|"\w+"|\w+)\n((?s:.*))\n(\w+)\n*$`)
)

// runsPatch spares most lines the compiling of a pattern.
func runsPatch(line string) bool {
	return strings.Contains(line, "patch") && patchProgram.MatchString(line)
}

// patchOfCommand reads a line that gives apply_patch a here-document, perhaps in another folder.
func patchOfCommand(line string) (patch, folder string, ok bool) {
	if !runsPatch(line) {
		return "", "", false
	}
	found := onlyPatch.FindStringSubmatch(line)
	if found == nil {
		return "", "", false
	}
	folder, opener, patch, closer := strings.Trim(found[1], "'"), found[2], found[3], found[4]
	expands := opener == closer && strings.ContainsAny(patch, "$`\\")
	endsEarly := slices.Contains(strings.Split(patch, "\n"), closer)
	return patch, folder, strings.Trim(opener, `'"`) == closer && !expands && !endsEarly
}
