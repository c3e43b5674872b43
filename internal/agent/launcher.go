package agent

import (
	"io"
	"os"
	"path/filepath"
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const maxShimSize = 64 << 10

// launchPaths is installPaths for an executable and for all that it hands over to.
func launchPaths(executable string) (paths []string) {
	programs := []string{executable}
	for i := 0; i < len(programs); i++ {
		paths = append(paths, installPaths(programs[i])...)
		next := shimTargets(programs[i])
		if actual, err := filepath.EvalSymlinks(programs[i]); err == nil {
			next = append(next, actual)
		}
		for _, program := range next {
			if !slices.Contains(programs, program) {
				programs = append(programs, program)
			}
		}
	}
	return outermost(paths)
}

// outermost leaves out what another path holds. A link cannot be mounted on.
func outermost(paths []string) (kept []string) {
	for _, path := range slices.Sorted(slices.Values(paths)) {
		if !holds(kept, path) {
			kept = append(kept, path)
		}
	}
	return kept
}

// shimTargets returns the files that a shell script names in full when it execs.
func shimTargets(script string) (files []string) {
	file, err := os.Open(script)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	shim, err := syntax.NewParser().Parse(io.LimitReader(file, maxShimSize), "")
	if err != nil {
		return nil
	}
	var variables []string
	text := func(word *syntax.Word) string {
		value, _ := expand.Literal(&expand.Config{Env: expand.ListEnviron(variables...), NoUnset: true}, word) // It runs nothing.
		return value
	}
	for node := range syntax.Preorder(shim) {
		if assign, ok := node.(*syntax.Assign); ok && assign.Name != nil && assign.Value != nil {
			variables = append(variables, assign.Name.Value+"="+text(assign.Value))
		}
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "exec" {
			for _, word := range call.Args[1:] {
				path := text(word)
				if info, err := os.Stat(path); err == nil && filepath.IsAbs(path) && info.Mode().IsRegular() && !holds(systemPath, path) {
					files = append(files, filepath.Clean(path))
				}
			}
		}
	}
	return files
}
