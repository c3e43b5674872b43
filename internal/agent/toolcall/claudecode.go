package toolcall

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// ClaudeCode returns the checks for the tool_name, tool_input and cwd of a Claude
// Code hook. There are none for a tool that only plans or talks to the user. An MCP
// tool is the function "mcp.SERVER.TOOL", and one that it does not know "claude-code.NAME".
func ClaudeCode(name string, input json.RawMessage, cwd string) ([]Check, error) {
	args, err := parse(input)
	if err != nil {
		return nil, err
	}
	function := "claude-code." + name
	var checks []Check
	switch name {
	case "":
		return nil, errors.New("the tool has no name")
	case "TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskOutput", "TaskStop", "BashOutput", "KillShell", "CronList",
		"AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "ToolSearch", "ListMcpResourcesTool", "ReportFindings", "StructuredOutput":
		return nil, nil
	case "Agent", "Task":
		if args["isolation"] == nil { // A subagent on this machine passes the hook with each call of its own.
			return nil, nil
		}
		return functionCheck(function, ""), nil
	case "Skill": // Loading one can run the commands in it.
		return functionCheck(strings.TrimSuffix(function+"."+args.text("skill"), "."), ""), nil
	case "WebSearch":
		return functionCheck(function, "network:get"), nil
	case "Bash":
		return commandCheck(arguments{"command": args["command"]}, cwd)
	case "PowerShell": // Read as a POSIX line it can meet a deny, but that reading cannot vouch for it.
		checks, err = commandCheck(arguments{"command": args["command"]}, cwd)
		return append(checks, functionCheck(function, "shell:execute")...), err
	case "Monitor":
		if socket, ok := args["ws"].(map[string]any); ok {
			checks = fetchChecks(arguments(socket).text("url"))
		}
		checks = append(checks, each(Check{Type: policy.CommandLine, Tool: "shell:execute", Cwd: cwd}, []string{args.text("command")})...)
	case "Read", "LSP":
		checks = fileChecks(policy.Read, cwd, args.text("file_path"), args.text("filePath"))
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		checks = fileChecks(policy.Write, cwd, args.text("file_path"), args.text("notebook_path"))
	case "Grep", "Glob", "LS":
		return searchCheck(name, args, cwd)
	case "WebFetch":
		checks = locationChecks(cwd, []string{args.text("url")}, false)
	default:
		if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
			function = "mcp." + strings.Replace(rest, "__", ".", 1)
		}
		return functionCheck(function, ""), nil
	}
	if len(checks) == 0 {
		return nil, fmt.Errorf("%s names no file, command or address", name)
	}
	return checks, nil
}

// wandering matches the wildcard end of a glob that can leave the folder where it starts.
var wandering = regexp.MustCompile(`(^|[/\\{,])\.\.([/\\,}]|$)|^\{(.*,)?[/\\~]`)

// searchCheck is a read of the folder where a search starts.
func searchCheck(name string, args arguments, cwd string) ([]Check, error) {
	dirs, err := args.texts("path")
	if err != nil {
		return nil, err
	}
	if len(dirs) == 0 {
		dirs = []string{cmp.Or(cwd, ".")}
	}
	if pattern := args.text("pattern"); name == "Glob" {
		start, _ := path.Split(pattern[:strings.IndexAny(pattern+"*", "*?[{")])
		if wandering.MatchString(pattern[len(start):]) {
			return nil, errors.New("the pattern may leave its folder; give the folder as the path")
		}
		for i := range dirs {
			if path.IsAbs(start) || strings.HasPrefix(start, "~/") || strings.Contains(start, ":/") {
				dirs[i] = start
			} else if start != "" {
				dirs[i] += "/" + start
			}
		}
	}
	return fileChecks(policy.Read, cwd, dirs...), nil
}
