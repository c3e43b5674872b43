package claudecode

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Checks returns the checks for the tool_name, tool_input and cwd of a Claude
// Code hook. There are none for a tool that only plans or talks to the user. An MCP
// tool is the function "mcp.SERVER.TOOL", and one that it does not know "claude-code.NAME".
func Checks(name string, input json.RawMessage, cwd string) ([]policy.Action, error) {
	args, err := toolcall.Parse(input)
	if err != nil {
		return nil, err
	}
	function := "claude-code." + name
	var checks []policy.Action
	switch name {
	case "":
		return nil, errors.New("the tool has no name")
	case "TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskOutput", "TaskStop", "BashOutput", "KillShell", "CronList",
		"AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "ToolSearch", "ListMcpResourcesTool", "ReportFindings", "StructuredOutput",
		"ListAgents", "ListSkills", "GetGoal", "GetTask", "MarkChapter", "SubagentHandback", "WrapUp", "EndConversation", "NoReplyNeeded",
		"WaitForMcpServers", "Yield", "wait":
		return nil, nil
	case "Agent", "Task":
		if args["isolation"] == nil { // A subagent on this machine passes the hook with each call of its own.
			return nil, nil
		}
		return toolcall.Function(function, ""), nil
	case "SendUserMessage": // It only talks, unless it has attachments.
		return fileChecks(name, input, cwd)
	case "Skill": // With only its input to go by, loading one can do anything.
		return toolcall.Function(skillFunction(args), ""), nil
	case "WebSearch":
		return toolcall.Function(function, "network:get"), nil
	case "Bash":
		return toolcall.Command(toolcall.Arguments{"command": args["command"]}, cwd)
	case "PowerShell": // Read as a POSIX line it can meet a deny, but that reading cannot vouch for it.
		checks, err = toolcall.Command(toolcall.Arguments{"command": args["command"]}, cwd)
		return append(checks, toolcall.Invoke(input, "shell:execute", function)...), err
	case "Monitor":
		if socket, ok := args["ws"].(map[string]any); ok {
			checks = toolcall.Fetches(toolcall.Arguments(socket).Text("url"))
		}
		checks = append(checks, toolcall.Each(policy.Action{Type: policy.CommandLine, Tool: "shell:execute", Cwd: cwd}, []string{args.Text("command")})...)
	case "Read": // The paths of Read, Write and Edit come to the hook tidied.
		checks = toolcall.Files(policy.Read, cwd, args.Text("file_path"))
	case "LSP":
		checks = toolcall.Files(policy.Read, cwd, spellings([]string{args.Text("file_path"), args.Text("filePath")})...)
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		checks = toolcall.Files(policy.Write, cwd, append(spellings([]string{args.Text("notebook_path")}), args.Text("file_path"))...)
	case "Grep", "Glob", "LS":
		return searchCheck(name, args, cwd)
	case "WebFetch":
		checks = toolcall.Locations(cwd, []string{args.Text("url")}, false)
	default:
		if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
			function = "mcp." + strings.Replace(rest, "__", ".", 1)
		}
		if checks, err = fileChecks(name, input, cwd); err != nil {
			return nil, err
		}
		return append(checks, toolcall.Invoke(input, "", function)...), nil
	}
	if len(checks) == 0 {
		return nil, fmt.Errorf("%s names no file, command or address", name)
	}
	return checks, nil
}

// searchCheck is a read of the folder where a search starts.
func searchCheck(name string, args toolcall.Arguments, cwd string) ([]policy.Action, error) {
	dirs, err := args.Texts("path")
	if err != nil {
		return nil, err
	}
	if dirs = spellings(dirs); len(dirs) == 0 {
		dirs = []string{cmp.Or(cwd, ".")}
	}
	for i := 0; name == "Glob" && i < len(dirs); i++ {
		if dirs[i], err = toolcall.GlobStart(dirs[i], args.Text("pattern")); err != nil {
			return nil, err
		}
	}
	return toolcall.Files(policy.Read, cwd, dirs...), nil
}
