package hermes

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Checks returns the checks for a tool's name and input, in a folder. There are none for a tool that only plans,
// talks to the user or reads the profile's skills. An MCP tool is the function "mcp.SERVER.TOOL", and one that it does not know "hermes.NAME".
func Checks(name string, input json.RawMessage, cwd string) ([]policy.Action, error) {
	args, err := toolcall.Parse(input)
	if err != nil {
		return nil, err
	}
	function := "hermes." + name
	switch name {
	case "":
		return nil, errors.New("the tool has no name")
	case "todo", "todo_list", "clarify", "skills_list", "skill_view", "tool_search", "tool_describe":
		return nil, nil
	case "delegate_task": // A subagent passes the hook with each call of its own.
		return nil, nil
	case "terminal":
		return toolcall.Command(args, cwd)
	case "process", "process_manage":
		return processChecks(function, input, args, cwd)
	case "execute_code", "browser_exec", "cronjob", "cronjob_manage", "computer_use":
		return toolcall.Invoke(input, "shell:execute", function), nil
	case "session_search":
		return toolcall.Function(function, ""), nil
	case "web_search", "x_search":
		return toolcall.Function(function, "network:get"), nil
	case "skill_manage":
		return toolcall.Invoke(input, "disk:write", function), nil
	case "read_file", "search_files", "write_file", "patch":
		return fileChecks(name, args, cwd)
	case "web_extract", "browser_navigate":
		urls, err := locationsIn(args, "url", "urls")
		if err == nil && len(urls) == 0 {
			err = fmt.Errorf("%s names no address", name)
		}
		return toolcall.Locations(cwd, urls, false), err
	case "vision_analyze", "video_analyze":
		checks, err := mediaChecks(args, cwd)
		if len(checks) == 0 { // The picture may be in the call itself.
			checks = toolcall.Function(function, "")
		}
		return checks, err
	case "kanban_attach_url", "kanban_complete", "yb_send_dm":
		checks, err := mediaChecks(args, cwd)
		return append(toolcall.Invoke(input, "", function), checks...), err
	case "image_generate", "video_generate", "xai_video_edit", "xai_video_extend":
		checks, err := mediaChecks(args, cwd)
		return append(toolcall.Function(function, ""), checks...), err
	case "text_to_speech":
		output, err := args.Texts("output_path")
		return append(toolcall.Function(function, ""), toolcall.Files(policy.Write, cwd, output...)...), err
	}
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		return toolcall.Invoke(input, "", "mcp."+strings.Replace(rest, "__", ".", 1)), nil
	}
	if strings.HasPrefix(name, "browser_") { // a click or a key can submit a form
		return toolcall.Invoke(input, "network:post", function), nil
	}
	return toolcall.Invoke(input, "", function), nil
}

// processChecks is for a command that was allowed, and is still running.
func processChecks(function string, input json.RawMessage, args toolcall.Arguments, cwd string) ([]policy.Action, error) {
	if slices.Contains([]string{"list", "poll", "log", "wait", "kill", "close"}, args.Text("action")) {
		return nil, nil
	}
	// Read as a command line, what it is sent can meet a deny. That reading cannot vouch for it: any program may be listening.
	data, isText := args["data"].(string)
	if !isText && args["data"] != nil {
		return nil, errors.New("the tool's data is not text")
	}
	line := policy.Action{Type: policy.CommandLine, Tool: "shell:execute", Cwd: cwd}
	return append(toolcall.Invoke(input, "shell:execute", function), toolcall.Each(line, []string{strings.TrimFunc(data, isBlank)})...), nil
}

// mediaChecks reads the files and addresses that a tool takes a picture, a film or an attachment from.
func mediaChecks(args toolcall.Arguments, cwd string) ([]policy.Action, error) {
	locations, err := locationsIn(args, "image_url", "reference_image_urls", "video_url", "url", "artifacts", "media_files")
	locations = slices.DeleteFunc(locations, func(location string) bool {
		return strings.HasPrefix(location, "data:") && !strings.Contains(location, "..")
	})
	return toolcall.Locations(cwd, locations, true), err
}

// locationsIn reads the forms that Hermes takes for one location or a list of them.
func locationsIn(args toolcall.Arguments, keys ...string) (locations []string, err error) {
	for _, key := range keys {
		items, isList := args[key].([]any)
		if text := strings.TrimFunc(args.Text(key), isSpace); strings.HasPrefix(text, "[") && strings.HasSuffix(key, "s") {
			if json.Unmarshal([]byte(text), &items) != nil { // Hermes decodes a list only after its hook has seen it.
				return nil, fmt.Errorf("the tool's %s is not a list", key)
			}
		} else if !isList {
			items = []any{args[key]}
		}
		for _, item := range items {
			fields, isObject := item.(map[string]any)
			if !isObject {
				fields = map[string]any{"url": item}
			}
			texts, err := toolcall.Arguments(fields).Texts("url", "href", "path")
			if err != nil {
				return nil, fmt.Errorf("the tool's %s is not text", key)
			}
			for _, text := range texts {
				locations = append(locations, strings.TrimFunc(text, isSpace))
			}
		}
	}
	return slices.DeleteFunc(locations, func(location string) bool { return location == "" }), nil
}
