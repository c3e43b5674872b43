package opencode

import (
	"errors"
	"fmt"
	"path"

	"github.com/aymanbagabas/go-udiff"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Actions has none for a tool that only plans or talks. An MCP tool is the function "mcp.SERVER.TOOL",
// and one that it does not know "opencode.NAME".
func (Agent) Actions(c agent.Call) ([]policy.Action, error) {
	args, err := toolcall.Parse(c.Input)
	if err != nil {
		return nil, err
	}
	s, err := surroundingsOf(c)
	if err != nil {
		return nil, err
	}
	// An MCP tool can take a built-in one's name, as "patch" of a server "apply" does. Both must then be allowed.
	mcp := mcpChecks(c, s.MCPServers)
	checks, err := builtInChecks(c, args, s.Worktree)
	switch {
	case !errors.Is(err, errNotBuiltIn):
		return append(checks, mcp...), err
	case len(mcp) > 0:
		return mcp, nil
	}
	return toolcall.Invoke(c.Input, "", ID+"."+c.Tool), nil
}

var errNotBuiltIn = errors.New("not a built-in tool")

func builtInChecks(c agent.Call, args toolcall.Arguments, worktree string) (checks []policy.Action, _ error) {
	switch c.Tool {
	case "":
		return nil, errors.New("the tool has no name")
	// A skill is only text. A script of "execute" can only call MCP tools, each of which passes the hook.
	case "todowrite", "question", "plan_exit", "invalid", "skill", "execute", "list_mcp_resources", "list_mcp_resource_templates":
		return nil, nil
	case "task": // The subagent's calls pass the hook, but not the files that its prompt mentions.
		return toolcall.Files(policy.Read, c.Cwd, mentionedFiles(args.Text("prompt"), worktree)...), nil
	case "websearch":
		return toolcall.Function(ID+"."+c.Tool, "network:get"), nil
	case "read_mcp_resource":
		return toolcall.Invoke(c.Input, "", ID+"."+c.Tool), nil
	case "bash":
		folder, err := folderOf(args, "workdir", c.Cwd)
		if err != nil {
			return nil, err
		}
		if path.IsAbs(folder) { // Unlike the other tools, this one takes out each ".." before it follows links.
			folder = path.Clean(folder)
		}
		return toolcall.Command(toolcall.Arguments{"command": args["command"]}, folder)
	case "glob", "grep": // Their patterns only filter what lies below the folder.
		folder, err := folderOf(args, "path", c.Cwd)
		if err != nil {
			return nil, err
		}
		checks = fileChecks(policy.Read, c.Cwd, folder)
		if c.Tool == "grep" {
			checks = append(checks, fileChecks(policy.Read, c.Cwd, folderAround(folder))...)
		}
	case "read", "lsp":
		checks = fileChecks(policy.Read, c.Cwd, args.Text("filePath"))
	case "write", "edit":
		checks = fileChecks(policy.Write, c.Cwd, args.Text("filePath"))
	case "apply_patch":
		written, moved := patchedFiles(args.Text("patchText"))
		checks = append(fileChecks(policy.Write, c.Cwd, written...), fileChecks(policy.Read, c.Cwd, moved...)...)
	case "webfetch":
		checks = toolcall.Locations(c.Cwd, []string{args.Text("url")}, false)
	default:
		return nil, errNotBuiltIn
	}
	if len(checks) == 0 {
		return nil, fmt.Errorf("%s names no file or address", c.Tool)
	}
	return checks, nil
}

func fileChecks(access policy.Access, cwd string, files ...string) []policy.Action {
	paths := make([]string, len(files))
	for i, file := range files {
		if file != "" {
			paths[i] = resolve(cwd, file)
		}
	}
	return toolcall.Files(access, cwd, paths...)
}

// folderOf returns the folder that a call names under key, or else cwd.
func folderOf(args toolcall.Arguments, key, cwd string) (string, error) {
	folder, isText := args[key].(string)
	if !isText && args[key] != nil {
		return "", fmt.Errorf("the tool's %s is not text", key)
	}
	return resolve(cwd, folder), nil
}

// resolve reads a path as opencode does, to which ~ is a name like any other.
func resolve(cwd, file string) string {
	switch {
	case path.IsAbs(file):
		return file
	case cwd == "":
		return "./" + file
	}
	return path.Join(cwd, file)
}

func diffOf(c agent.Call) string {
	args, _ := toolcall.Parse(c.Input) // Actions refuses what cannot be read.
	switch file := args.Text("filePath"); c.Tool {
	case "write":
		return udiff.Unified(file, file, "", args.Text("content"))
	case "edit":
		return udiff.Unified(file, file, args.Text("oldString"), args.Text("newString"))
	case "apply_patch":
		return args.Text("patchText")
	}
	return ""
}
