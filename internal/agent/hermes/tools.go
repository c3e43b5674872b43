package hermes

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Checks returns the checks for the tool_name, tool_input and cwd of a Hermes
// hook. There are none for a tool that only plans or reads the profile's skills.
// A tool that it does not know is the function "hermes.NAME".
func Checks(name string, input json.RawMessage, cwd string) ([]policy.Action, error) {
	args, err := toolcall.Parse(input)
	if err != nil {
		return nil, err
	}
	function := "hermes." + name
	var checks []policy.Action
	var resources []string
	switch name {
	case "":
		return nil, errors.New("the tool has no name")
	case "todo", "todo_list", "clarify", "skills_list", "skill_view":
		return nil, nil
	case "terminal":
		return toolcall.Command(args, cwd)
	case "execute_code", "process", "process_manage", "browser_exec", "cronjob", "cronjob_manage", "computer_use":
		return toolcall.Function(function, "shell:execute"), nil
	case "web_search", "x_search":
		return toolcall.Function(function, "network:get"), nil
	case "skill_manage":
		return toolcall.Function(function, "disk:write"), nil
	case "read_file":
		resources, err = args.Texts("path")
		checks = toolcall.Files(policy.Read, cwd, resources...)
	case "search_files":
		if resources, err = args.Texts("path"); len(resources) == 0 {
			resources = []string{cmp.Or(cwd, ".")}
		}
		checks = toolcall.Files(policy.Read, cwd, append(resources, searchedPaths(args.Text("path"))...)...)
	case "write_file", "patch":
		resources, err = args.Texts("path")
		checks = toolcall.Files(policy.Write, cwd, append(resources, toolcall.PatchPaths(args.Text("patch"))...)...)
	case "web_extract", "browser_navigate":
		resources, err = args.Texts("url", "urls")
		checks = toolcall.Locations(cwd, resources, false)
	case "vision_analyze", "video_analyze":
		resources, err = args.Texts("image_url", "video_url")
		checks = toolcall.Locations(cwd, resources, true)
	default:
		if strings.HasPrefix(name, "browser_") { // a click or a key can submit a form
			return toolcall.Function(function, "network:post"), nil
		}
		return toolcall.Function(function, ""), nil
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
	isSpace := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\x1c\x1d\x1e\x1f", r) } // as in Python
	for part := range strings.SplitSeq(written, ",") {
		paths = append(append(paths, strings.TrimFunc(part, isSpace)), strings.FieldsFunc(part, isSpace)...)
	}
	return paths
}
