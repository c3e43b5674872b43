package toolcall

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// ACPCall is the tool call of an ACP permission request.
type ACPCall struct {
	Agent, Kind, Title string
	Input              json.RawMessage
	// Paths are the files that the request names outside its input.
	Paths []string
	Cwd   string
	// InputIsWhole means that the agent is known to put every command that it runs in the input.
	InputIsWhole bool
}

var (
	pathKeys = []string{"path", "paths", "file_path", "filePath", "filepath", "source_path", "destination_path"}
	toolName = lazy.Regexp(`^[\w.-]{1,100}`)
)

// ACP returns at least one check. A request that runs no command and names no file or
// address is the function "AGENT.NAME", after the first word of its title. Its input is the arguments, unless it only searches or thinks.
func ACP(call ACPCall) ([]policy.Action, error) {
	args, err := Parse(call.Input)
	if err != nil {
		return nil, err
	}
	paths, err := args.Texts(pathKeys...)
	if err != nil {
		return nil, err
	}
	urls, err := args.Texts("url", "urls")
	if err != nil {
		return nil, err
	}
	for _, named := range call.Paths { // One that is only the input's, resolved, would be asked about twice.
		if !slices.ContainsFunc(paths, func(known string) bool {
			return path.Clean(known) == named || !path.IsAbs(known) && path.Join(call.Cwd, known) == named
		}) {
			paths = append(paths, named)
		}
	}

	var checks []policy.Action
	var tool string
	switch call.Kind {
	case "execute":
		if hasCommand(args) || !call.InputIsWhole {
			return executeChecks(call, args)
		}
		tool = "shell:execute"
	case "edit", "delete", "move":
		checks, tool = Files(policy.Write, call.Cwd, append(paths, PatchPaths(args.Text("patchText"))...)...), "disk:write"
	case "read", "search":
		if pattern := args.Text("pattern"); len(paths) == 0 && strings.HasPrefix(call.Title, "glob") {
			paths = globFolder(pattern)
		}
		checks, tool = Files(policy.Read, call.Cwd, paths...), "disk:read"
	case "fetch":
		tool = "network:get"
	default:
		// Its files might be read or written, and an allow on them must not allow the tool.
		checks = Each(policy.Action{Type: policy.FileAccess, Cwd: call.Cwd}, paths)
		if hasCommand(args) { // The kind is optional.
			command, err := executeChecks(call, args)
			if err != nil {
				return nil, err
			}
			checks = append(checks, command...)
		}
	}
	checks = append(checks, Locations(call.Cwd, urls, false)...)
	switch function := call.Agent + "." + cmp.Or(toolName.FindString(call.Title), "tool"); {
	case len(checks) > 0 && tool != "":
		return checks, nil
	case call.Kind == "search" || call.Kind == "fetch" || call.Kind == "think":
		return append(checks, Function(function, tool)...), nil
	default:
		return append(checks, Invoke(call.Input, tool, function)...), nil
	}
}

// globFolder returns the folder that holds every match of a pattern, or nothing if that is not plain.
func globFolder(pattern string) []string {
	wild := strings.IndexAny(pattern, `*?[{\`)
	if wild < 0 {
		return []string{pattern}
	}
	if strings.Contains(pattern[wild:], "..") {
		return nil
	}
	return []string{path.Dir(pattern[:wild])}
}
