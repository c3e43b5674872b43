package codex

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const shellTool, patchTool = "Bash", "apply_patch"

// checks takes a tool's name as the hook gets it: most namespaces are joined to it with nothing between.
// For a command, cwd is already the call's own workdir.
func checks(name string, input json.RawMessage, cwd string) ([]policy.Action, error) {
	args, err := toolcall.Parse(input)
	if err != nil {
		return nil, err
	}
	switch name {
	case "":
		return nil, errors.New("the tool has no name")
	case "update_plan", "create_goal", "get_goal", "update_goal", "clockcurr_time", "clocksleep", "get_context_remaining", "new_context",
		"request_user_input", "request_user_input_async", "send_message_to_user_async", "send_user_message_async", "request_permissions",
		"tool_search", "list_mcp_resources", "list_mcp_resource_templates", "list_agent_models", "wait_for_environment",
		"skillslist", "skillsread", "memorieslist", "memoriesread", "memoriessearch", "memoriesadd_ad_hoc_note",
		"multi_agent_v1close_agent", "multi_agent_v1resume_agent", "multi_agent_v1wait_agent",
		"collaborationspawn_agent", "collaborationfollowup_task", "collaborationsend_message",
		"collaborationinterrupt_agent", "collaborationlist_agents", "collaborationwait_agent":
		return nil, nil
	case "spawn_agent", "multi_agent_v1send_input": // A subagent passes the hook with each call of its own.
		return files(policy.Read, cwd, attachments(args["items"]))
	case shellTool:
		return commandChecks(args.Text("command"), cwd)
	case patchTool:
		return someFiles(name, policy.Write, cwd, patchPaths(args.Text("command")))
	case "view_image":
		return someFiles(name, policy.Read, cwd, []string{args.Text("path")})
	case "write_stdin":
		return toolcall.Invoke(input, "shell:execute", "codex.write_stdin"), nil
	case "webrun":
		return webChecks(args), nil
	case "image_genimagegen":
		reads, err := files(policy.Read, cwd, attachments(args["referenced_image_paths"]))
		return append(toolcall.Function("codex.imagegen", ""), reads...), err
	}
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		return toolcall.Invoke(input, "", mcpFunctions(rest, cwd)...), nil
	}
	return toolcall.Invoke(input, "", "codex."+name), nil
}

// commandChecks adds the files of a patch that a longer line applies, so that a deny on one of them holds.
func commandChecks(line, cwd string) ([]policy.Action, error) {
	command, err := toolcall.Command(toolcall.Arguments{"command": line}, cwd)
	if err != nil || !runsPatch(line) {
		return command, err
	}
	writes, err := files(policy.Write, cwd, patchPaths(line))
	return append(command, writes...), err
}

// webChecks is a fetch of each address that is opened, and the function for all else.
func webChecks(args toolcall.Arguments) []policy.Action {
	var addresses []string
	searches := false
	for operation, value := range args {
		steps, _ := value.([]any)
		searches = searches || len(steps) == 0 && value != nil && operation != "response_length"
		for _, step := range steps {
			fields, _ := step.(map[string]any)
			// Anything else refers to an earlier result, and a click follows a link that the call does not name.
			page := toolcall.Arguments(fields).Text("ref_id")
			isAddress := strings.ContainsAny(page, ".:/")
			if searches = searches || !isAddress || operation == "click"; isAddress {
				addresses = append(addresses, page)
			}
		}
	}
	if searches || len(addresses) == 0 {
		return append(toolcall.Function("codex.web_search", "network:get"), toolcall.Fetches(addresses...)...)
	}
	return toolcall.Fetches(addresses...)
}

// attachments lists the files among items, each of which is a path or may have one.
func attachments(items any) (paths []string) {
	list, _ := items.([]any)
	for _, item := range list {
		file, _ := item.(string)
		if fields, ok := item.(map[string]any); ok && fields["type"] != "mention" {
			file = toolcall.Arguments(fields).Text("path")
		}
		paths = append(paths, file)
	}
	return paths
}

func someFiles(tool string, access policy.Access, cwd string, names []string) ([]policy.Action, error) {
	actions, err := files(access, cwd, names)
	if err == nil && len(actions) == 0 {
		return nil, fmt.Errorf("%s names no file", tool)
	}
	return actions, err
}

func files(access policy.Access, cwd string, names []string) ([]policy.Action, error) {
	var paths []string
	for _, name := range names {
		if name == "" {
			continue
		}
		file, err := resolve(cwd, name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, file)
	}
	return toolcall.Files(access, cwd, paths...), nil
}

// resolve reads a path as Codex does: ~ is an ordinary name, and .. drops the name before it even if that is a link.
func resolve(cwd, name string) (string, error) {
	switch {
	case strings.ContainsFunc(name, unicode.IsControl): // Codex leaves some of them out, and so opens another file.
		return "", fmt.Errorf("the path %q has a control character", name)
	case path.IsAbs(name):
		return path.Clean(name), nil
	case !path.IsAbs(cwd):
		return "", errors.New("the call has no working folder")
	}
	return path.Join(cwd, name), nil
}
