package gemini

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// localAgents are built in, and pass the hook with each call of their own. Any other may run on another machine.
var localAgents = []string{"generalist", "codebase_investigator", "cli_help"}

// Actions has none for a tool that only plans or talks. An MCP tool is the
// function "mcp.SERVER.TOOL", and one that it does not know "gemini.NAME".
func (Agent) Actions(c agent.Call) ([]policy.Action, error) {
	args, err := toolcall.Parse(c.Input)
	if err != nil {
		return nil, err
	}
	if mcp := gjson.GetBytes(c.Sent, mcpField); mcp.Type != gjson.Null {
		return mcpCheck(c, mcp)
	}
	function := ID + "." + c.Tool
	var checks []policy.Action
	switch c.Tool {
	case "":
		return nil, errors.New("the tool has no name")
	case "write_todos", "update_topic", "ask_user", "enter_plan_mode", "exit_plan_mode", "complete_task", "activate_skill", "get_internal_docs",
		"list_background_processes", "read_background_output", "list_mcp_resources", "tracker_create_task", "tracker_update_task",
		"tracker_get_task", "tracker_list_tasks", "tracker_add_dependency", "tracker_visualize":
		return nil, nil
	case "invoke_agent":
		if slices.Contains(localAgents, args.Text("agent_name")) {
			return nil, nil
		}
		return toolcall.Function(strings.TrimSuffix(function+"."+args.Text("agent_name"), "."), ""), nil
	case "google_web_search":
		return toolcall.Function(function, "network:get"), nil
	case "run_shell_command":
		return commandCheck(args, c.Cwd)
	case "read_file":
		checks, err = fileChecks(policy.Read, c.Cwd, args.Text("file_path"))
	case "write_file":
		checks, err = fileChecks(policy.Write, c.Cwd, args.Text("file_path"))
	case "replace":
		checks, err = editChecks(args, c.Cwd)
	case "list_directory", "grep_search", "search_file_content":
		checks, err = searchChecks(args, c.Cwd, "")
	case "glob":
		checks, err = searchChecks(args, c.Cwd, args.Text("pattern"))
	case "read_many_files":
		checks, err = manyFilesChecks(args, c.Cwd)
	case "web_fetch":
		checks = toolcall.Fetches(addresses(args)...)
	default:
		return toolcall.Invoke(c.Input, "", function), nil
	}
	if err != nil || len(checks) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s names no file or address", c.Tool))
	}
	return checks, nil
}

var blobPath = lazy.Regexp(`^/([^/]+/[^/]+)/blob/`)

// addresses are the words of the prompt that Gemini CLI takes for URLs, or the url that one of its settings puts in the prompt's place.
func addresses(args toolcall.Arguments) []string {
	words := strings.FieldsFunc(args.Text("prompt"), isSpace)
	urls := append(slices.DeleteFunc(words, func(word string) bool { return !strings.Contains(word, "://") }), args.Text("url"))
	for _, address := range urls {
		// For a file's page on GitHub it fetches the file.
		if page, err := url.Parse(address); err == nil && strings.EqualFold(page.Hostname(), "github.com") && strings.Contains(page.EscapedPath(), "/blob/") {
			urls = append(urls, page.Scheme+"://raw.githubusercontent.com"+blobPath.ReplaceAllString(page.RequestURI(), "/$1/"))
		}
	}
	return urls
}
