// Package toolcall turns an agent's tool call into the checks that must all
// be allowed before it runs. It is pure. A call that it cannot read is an
// error, and the caller must refuse that call.
package toolcall

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// Arguments is a map because a struct would match keys in any letter case, and
// so could read another value than the agent does.
type Arguments map[string]any

// Parse reads a tool's input.
func Parse(input json.RawMessage) (Arguments, error) {
	var args Arguments
	if len(bytes.TrimSpace(input)) > 0 && json.Unmarshal(input, &args) != nil {
		return nil, errors.New("the tool's input is not a JSON object")
	}
	return args, nil
}

// Texts returns the strings under the keys, each of which may hold one or a list.
func (a Arguments) Texts(keys ...string) ([]string, error) {
	var texts []string
	for _, key := range keys {
		values, ok := a[key].([]any)
		if !ok {
			values = []any{a[key]}
		}
		for _, value := range values {
			text, ok := value.(string)
			if !ok && value != nil {
				return nil, fmt.Errorf("the tool's %s is not text", key)
			}
			if text != "" {
				texts = append(texts, text)
			}
		}
	}
	return texts, nil
}

// Text returns the string under key, or "" if there is none.
func (a Arguments) Text(key string) string {
	text, _ := a[key].(string)
	return text
}

// Command runs in the call's own working directory, if it names one.
func Command(args Arguments, cwd string) ([]policy.Action, error) {
	command := args.Text("command")
	if command == "" {
		return nil, errors.New("the tool's command is missing")
	}
	if dir := args.Text("workdir"); IsAnchored(dir) {
		cwd = dir
	} else if dir != "" && dir[0] != '~' && cwd != "" {
		cwd += "/" + dir // not cleaned, since the meaning of ".." depends on links
	} else if dir != "" {
		return nil, errors.New("the tool's workdir cannot be resolved; give an absolute path")
	}
	return []policy.Action{{Type: policy.CommandLine, Resource: command, Tool: "shell:execute", Cwd: cwd}}, nil
}

// Files is a check for each path.
func Files(access policy.Access, cwd string, paths ...string) []policy.Action {
	tool := "disk:read"
	if access == policy.Write {
		tool = "disk:write"
	}
	return Each(policy.Action{Type: policy.FileAccess, Access: access, Tool: tool, Cwd: cwd}, paths)
}

// Fetches is a check for each address.
func Fetches(urls ...string) []policy.Action {
	return Each(policy.Action{Type: policy.NetworkAccess, Access: policy.Read, Tool: "network:get"}, urls)
}

// Invoke is a check for each function that a call may be to, with its input as the arguments.
// A remembered answer then holds only for that input.
func Invoke(input json.RawMessage, tool string, functions ...string) []policy.Action {
	arguments := string(bytes.TrimSpace(input))
	if arguments == "null" {
		arguments = ""
	}
	return Each(policy.Action{Type: policy.Function, Tool: tool, Arguments: arguments}, functions)
}

// Function is for a call whose name says what it does, such as a search, a skill or a subagent. With its input, each would ask anew.
func Function(name, tool string) []policy.Action {
	return []policy.Action{{Type: policy.Function, Resource: name, Tool: tool}}
}

// Each repeats a check for every resource.
func Each(check policy.Action, resources []string) []policy.Action {
	var checks []policy.Action
	for _, check.Resource = range slices.Compact(slices.Sorted(slices.Values(resources))) {
		if check.Resource != "" {
			checks = append(checks, check)
		}
	}
	return checks
}

// IsAnchored reports whether a path means the same in every folder.
func IsAnchored(file string) bool { return path.IsAbs(file) || strings.HasPrefix(file+"/", "~/") }
