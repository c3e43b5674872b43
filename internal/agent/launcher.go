package agent

import (
	"encoding/json"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const (
	maxShimSize = 64 << 10
	maxLinks    = 40
)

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
	for _, folder := range slices.Clone(paths) {
		if _, err := os.Stat(filepath.Join(folder, "pyvenv.cfg")); err == nil {
			paths = slices.Concat(paths, linkedInstallations(filepath.Join(folder, "bin", "python")), editableSources(folder))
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

// linkedInstallations follows a link to a program step by step, since each step must be there in the sandbox.
func linkedInstallations(link string) (paths []string) {
	for range maxLinks {
		target, err := os.Readlink(link)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(link), target)
		}
		link = target
		paths = append(paths, installation(filepath.Dir(link))...)
	}
	return paths
}

// editableSources lists the source of a virtual environment's editable packages.
// It leaves out a checkout's hidden files, since .env and .git can hold keys.
func editableSources(venv string) (paths []string) {
	records, _ := filepath.Glob(filepath.Join(venv, "lib", "*", "site-packages", "*.dist-info", "direct_url.json"))
	for _, record := range records {
		var origin struct {
			URL string
			Dir struct{ Editable bool } `json:"dir_info"`
		}
		data, _ := os.ReadFile(record)
		if json.Unmarshal(data, &origin) != nil || !origin.Dir.Editable {
			continue
		}
		source, err := url.Parse(origin.URL)
		if err != nil {
			continue
		}
		entries, _ := os.ReadDir(source.Path) // If it is gone, the run fails and says so.
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") && (entry.IsDir() || entry.Type().IsRegular()) {
				paths = append(paths, filepath.Join(source.Path, entry.Name()))
			}
		}
	}
	return paths
}
