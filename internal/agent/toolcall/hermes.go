package toolcall

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// Hermes returns the checks for the tool_name, tool_input and cwd of a Hermes
// hook. There are none for a tool that only plans or reads the profile's skills.
// A tool that it does not know is the function "hermes.NAME".
func Hermes(name string, input json.RawMessage, cwd string) ([]Check, error) {
	args, err := parse(input)
	if err != nil {
		return nil, err
	}
	function := "hermes." + name
	var checks []Check
	var resources []string
	switch name {
	case "":
		return nil, errors.New("the tool has no name")
	case "todo", "todo_list", "clarify", "skills_list", "skill_view":
		return nil, nil
	case "terminal":
		return commandCheck(args, cwd)
	case "execute_code", "process", "process_manage", "browser_exec", "cronjob", "cronjob_manage", "computer_use":
		return functionCheck(function, "shell:execute"), nil
	case "web_search", "x_search":
		return functionCheck(function, "network:get"), nil
	case "skill_manage":
		return functionCheck(function, "disk:write"), nil
	case "read_file":
		resources, err = args.texts("path")
		checks = fileChecks(policy.Read, cwd, resources...)
	case "search_files":
		if resources, err = args.texts("path"); len(resources) == 0 {
			resources = []string{cmp.Or(cwd, ".")}
		}
		checks = fileChecks(policy.Read, cwd, append(resources, searchedPaths(args.text("path"))...)...)
	case "write_file", "patch":
		resources, err = args.texts("path")
		checks = fileChecks(policy.Write, cwd, append(resources, patchPaths(args.text("patch"))...)...)
	case "web_extract", "browser_navigate":
		resources, err = args.texts("url", "urls")
		checks = locationChecks(cwd, resources, false)
	case "vision_analyze", "video_analyze":
		resources, err = args.texts("image_url", "video_url")
		checks = locationChecks(cwd, resources, true)
	default:
		if strings.HasPrefix(name, "browser_") { // a click or a key can submit a form
			return functionCheck(function, "network:post"), nil
		}
		return functionCheck(function, ""), nil
	}
	if err != nil {
		return nil, err
	}
	if len(checks) == 0 {
		return nil, fmt.Errorf("%s names no file or address", name)
	}
	return checks, nil
}

// searchedPaths lists what Hermes searches in place of a path that does not exist.
// It splits at commas or else at spaces, and some versions at both.
func searchedPaths(written string) (paths []string) {
	isSpace := func(r rune) bool { return unicode.IsSpace(r) || '\x1c' <= r && r <= '\x1f' } // as in Python
	for part := range strings.SplitSeq(written, ",") {
		paths = append(append(paths, strings.TrimFunc(part, isSpace)), strings.FieldsFunc(part, isSpace)...)
	}
	return paths
}

// locationChecks sorts locations into files and addresses.
func locationChecks(cwd string, locations []string, bareIsFile bool) []Check {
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
	return append(fileChecks(policy.Read, cwd, files...), fetchChecks(urls...)...)
}

// fileURLPath returns the file on this machine that a browser opens for a file: URL.
func fileURLPath(location string) (string, bool) {
	parsed, err := url.Parse(strings.ReplaceAll(strings.TrimSpace(location), `\`, "/"))
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" && !strings.EqualFold(parsed.Host, "localhost") {
		return "", false
	}
	return parsed.Path, parsed.Path != ""
}

// patchHeader is looser than any agent's parser, so that it misses no file.
var patchHeader = regexp.MustCompile(`(?im)^[\s\pZ]*\*\*\*[\s\pZ]*(update|add|delete|move)[\s\pZ]*(?:file|to)[\s\pZ]*:(.*)$`)

// patchPaths lists the files that a V4A patch touches.
func patchPaths(patch string) []string {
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
