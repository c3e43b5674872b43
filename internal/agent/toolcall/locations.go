package toolcall

import (
	"net/url"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Locations sorts locations into files and addresses.
func Locations(cwd string, locations []string, bareIsFile bool) []policy.Action {
	var files, urls []string
	for _, location := range locations {
		path, isFileURL := fileURLPath(location)
		switch {
		case isFileURL && bareIsFile: // A tool that takes paths may just cut the scheme off.
			_, rest, _ := strings.Cut(location, "://")
			files = append(files, path, rest)
		case isFileURL:
			files = append(files, path)
		case bareIsFile && !strings.Contains(location, "://"):
			files = append(files, location)
		default: // The server refuses a file: URL that comes this far.
			urls = append(urls, location)
		}
	}
	return append(Files(policy.Read, cwd, files...), Fetches(urls...)...)
}

// fileURLPath returns the file on this machine that a browser opens for a file: URL.
func fileURLPath(location string) (string, bool) {
	parsed, err := url.Parse(strings.ReplaceAll(strings.TrimSpace(location), `\`, "/"))
	if err != nil || parsed.Scheme != "file" || !slices.Contains([]string{"", "localhost"}, strings.ToLower(parsed.Host)) {
		return "", false
	}
	return parsed.Path, parsed.Path != ""
}

// patchHeader is looser than any agent's parser, so that it misses no file. Languages differ on which controls are spaces.
var patchHeader = lazy.Regexp(`(?im)^[\p{Cc}\pZ]*\*\*\*[\p{Cc}\pZ]*(update|add|delete|move)[\p{Cc}\pZ]*(?:file|to)[\p{Cc}\pZ]*:(.*)$`)

// PatchPaths lists the files that a V4A patch touches.
func PatchPaths(patch string) []string {
	var paths []string
	for _, match := range patchHeader.FindAllStringSubmatch(strings.ReplaceAll(patch, "\r", "\n"), -1) {
		named := []string{match[2]}
		if strings.EqualFold(match[1], "move") {
			named = strings.SplitN(match[2], "->", 2)
		}
		for _, path := range named {
			paths = append(paths, strings.TrimSpace(path))
		}
	}
	return paths
}
