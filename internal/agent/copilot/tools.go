package copilot

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Actions has none for a tool that only plans, talks or waits. An MCP tool is the function "mcp.SERVER.TOOL", and one that it does not know "copilot.NAME".
func (a Agent) Actions(c agent.Call) (checks []policy.Action, err error) {
	args, err := toolcall.Parse(c.Input)
	if err != nil {
		return nil, err
	}
	function := ID + "." + c.Tool
	switch c.Tool {
	case "":
		return nil, errors.New("the tool has no name")
	case "ask_user", "update_todo", "report_intent", "exit_plan_mode", "task_complete", "fetch_copilot_cli_documentation", "tool_search_tool",
		"get_context_remaining", "new_context", "session_history", "read_bash", "stop_bash", "list_bash", "read_powershell", "stop_powershell", "list_powershell",
		"sql",                                                                          // It holds the session's task list, and cannot open another database.
		"task", "read_agent", "write_agent", "list_agents", "read_inbox", "send_inbox": // A subagent passes the hook with each call of its own.
		return nil, nil
	case "skill": // Copilot runs nothing as it loads one.
		return toolcall.Function(strings.TrimSuffix(function+"."+args.Text("skill"), "."), policy.LoadSkill), nil
	case "web_search":
		return toolcall.Function(function, "network:get"), nil
	case "bash": // Each line gets a new shell, in the session's folder.
		return toolcall.Command(toolcall.Arguments{"command": args["command"]}, c.Cwd)
	case "powershell", "write_bash", "write_powershell": // Read as a POSIX line it can meet a deny, but that reading cannot vouch for it.
		lines, err := args.Texts("command", "input")
		checks = toolcall.Each(policy.Action{Type: policy.CommandLine, Tool: "shell:execute", Cwd: c.Cwd}, lines)
		return append(checks, toolcall.Invoke(c.Input, "shell:execute", function)...), err
	case "view":
		checks = files(policy.Read, c.Cwd, args.Text("path"))
	case "read_file":
		checks = files(policy.Read, c.Cwd, args.Text("filePath"))
	case "create", "edit", "str_replace_editor":
		if c.Tool == "str_replace_editor" && args.Text("command") == "view" {
			checks = files(policy.Read, c.Cwd, args.Text("path"))
		} else {
			checks = files(policy.Write, c.Cwd, args.Text("path"))
		}
		if c.Event == borrowedEvent { // There a patch goes by the same name, and would ignore a path.
			var patched []policy.Action
			patched, err = patchChecks(args.Text("patch")+"\n"+args.Text("input"), c.Cwd)
			checks = append(checks, patched...)
		}
	case "apply_patch":
		checks, err = patchChecks(args.Text("patch")+"\n"+args.Text("input"), c.Cwd)
	case "grep", "rg", "glob":
		checks, err = searchChecks(args, c.Cwd)
	case "grep_search", "file_search", "semantic_search":
		checks = files(policy.Read, c.Cwd, cmp.Or(c.Cwd, "."))
	case "lsp":
		checks = files(policy.Read, c.Cwd, cmp.Or(args.Text("file"), c.Cwd))
		if args.Text("operation") == "rename" { // The language server picks the other files that change.
			checks = append(files(policy.Write, c.Cwd, args.Text("file")), toolcall.Function(function+".rename", "disk:write")...)
		}
	case "web_fetch":
		checks = toolcall.Locations(c.Cwd, []string{args.Text("url")}, false)
	default:
		return toolcall.Invoke(c.Input, "", a.functionsOf(c)...), nil
	}
	if err == nil && len(checks) == 0 {
		err = fmt.Errorf("%s names no file or address", c.Tool)
	}
	return checks, err
}

// files adds the folder named ~ that Copilot opens where the model means the home.
func files(access policy.Access, cwd string, paths ...string) []policy.Action {
	var literal []string
	for _, file := range paths {
		if strings.HasPrefix(file, "~") {
			literal = append(literal, "./"+file)
		}
	}
	return toolcall.Files(access, cwd, slices.Concat(paths, literal)...)
}

// oddHeader matches a line of a patch in which Copilot could find another name than toolcall.PatchPaths does.
var oddHeader = lazy.Regexp(`(?m)(^|\r)[\s\pZ\v]*(\x{feff}[\s\pZ\v\x{feff}]*\*\*\*|\*\*\* (Add|Update|Delete|Move) .*[\x{feff}\x{85}]|\*\*\* Move .*->)`)

func patchChecks(patch, cwd string) ([]policy.Action, error) {
	if oddHeader.MatchString(patch) {
		return nil, errors.New("a file's name in the patch holds an arrow or an invisible character")
	}
	var paths []string
	for _, file := range toolcall.PatchPaths(patch) {
		// Unlike the other tools, this one takes out each ".." before it follows links.
		switch {
		case path.IsAbs(file):
			paths = append(paths, path.Clean(file))
		case toolcall.IsAnchored(file):
			paths = append(paths, file, path.Join(cwd, file))
		case file != "":
			paths = append(paths, path.Join(cwd, file))
		}
	}
	return toolcall.Files(policy.Write, cwd, paths...), nil
}

// searchChecks read the folders where a search starts. A pattern only filters what is below them.
func searchChecks(args toolcall.Arguments, cwd string) ([]policy.Action, error) {
	named, err := args.Texts("paths", "path")
	if len(named) == 0 {
		named = []string{cmp.Or(cwd, ".")}
	}
	var parts []string
	for _, whole := range named { // Copilot splits at spaces a path that is not there, if each part is.
		isMissing := func(file string) bool {
			if !path.IsAbs(file) {
				file = cmp.Or(cwd, ".") + "/" + file
			}
			return !machine.Exists(file)
		}
		split := strings.FieldsFunc(whole, func(r rune) bool { return r == ' ' })
		if strings.Contains(whole, " ") && (isMissing(whole) || !slices.ContainsFunc(split, isMissing)) {
			parts = append(parts, split...)
		}
	}
	return files(policy.Read, cwd, append(named, parts...)...), err
}
