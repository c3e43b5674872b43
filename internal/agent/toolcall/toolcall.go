// Package toolcall turns an agent's tool call into the checks that must all
// be allowed before it runs. It is pure. A call that it cannot read is an
// error, and the caller must refuse that call.
package toolcall

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// Check is one question for the chain.
type Check struct {
	Type     policy.Type
	Resource string
	Access   policy.Access
	// Tool is the tool:action that tool permissions are tested for, if any.
	Tool string
	Cwd  string
	// Elsewhere marks a repeat of the check before it, for another folder that the call may run in.
	Elsewhere bool
}

// arguments is a map because a struct would match keys in any letter case, and
// so could read another value than the agent does.
type arguments map[string]any

func parse(input json.RawMessage) (arguments, error) {
	var args arguments
	if len(bytes.TrimSpace(input)) > 0 && json.Unmarshal(input, &args) != nil {
		return nil, errors.New("the tool's input is not a JSON object")
	}
	return args, nil
}

// texts returns the strings under the keys, each of which may hold one or a list.
func (a arguments) texts(keys ...string) ([]string, error) {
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

// text returns the string under key, or "" if there is none.
func (a arguments) text(key string) string {
	text, _ := a[key].(string)
	return text
}

// commandCheck runs in the call's own working directory, if it names one.
func commandCheck(args arguments, cwd string) ([]Check, error) {
	command := args.text("command")
	if command == "" {
		return nil, errors.New("the tool's command is missing")
	}
	if dir := args.text("workdir"); isAnchored(dir) {
		cwd = dir
	} else if dir != "" && dir[0] != '~' && cwd != "" {
		cwd += "/" + dir // not cleaned, since the meaning of ".." depends on links
	} else if dir != "" {
		return nil, errors.New("the tool's workdir cannot be resolved; give an absolute path")
	}
	return []Check{{Type: policy.CommandLine, Resource: command, Tool: "shell:execute", Cwd: cwd}}, nil
}

func fileChecks(access policy.Access, cwd string, paths ...string) []Check {
	tool := "disk:read"
	if access == policy.Write {
		tool = "disk:write"
	}
	return each(Check{Type: policy.FileAccess, Access: access, Tool: tool, Cwd: cwd}, paths)
}

func fetchChecks(urls ...string) []Check {
	return each(Check{Type: policy.NetworkAccess, Access: policy.Read, Tool: "network:get"}, urls)
}

// functionCheck stands for a call that names no file, command or address.
func functionCheck(name, tool string) []Check {
	return []Check{{Type: policy.Function, Resource: name, Tool: tool}}
}

func each(check Check, resources []string) []Check {
	var checks []Check
	for _, check.Resource = range slices.Compact(slices.Sorted(slices.Values(resources))) {
		if check.Resource != "" {
			checks = append(checks, check)
		}
	}
	return checks
}
