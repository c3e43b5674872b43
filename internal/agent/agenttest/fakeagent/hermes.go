package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var toolKinds = map[string]string{"terminal": "execute", "read_file": "read", "write_file": "edit", "memory": "other"}

// hermes follows what Hermes's source says of its home, overlay, hook and ACP adapter.
type hermes struct {
	client   *peer
	home     string
	config   config
	servers  []toolServer
	messages []object
}

type toolServer struct {
	Name, URL string
	Headers   []struct{ Name, Value string }
}

func startHermes(client *peer) *hermes {
	home := os.Getenv("HERMES_HOME")
	return &hermes{client: client, home: home, config: loadConfig(home)}
}

func (h *hermes) sessionFile() string {
	return filepath.Join(h.home, "sessions", h.client.session+".json")
}

func (h *hermes) memoryFile() string { return filepath.Join(h.home, "memories", "MEMORY.md") }

// open starts a session or replays one. An unknown id is no error.
func (h *hermes) open(id string, servers []toolServer) string {
	if id == "" {
		id = rand.Text()
	}
	h.client.session, h.servers, h.messages = id, servers, nil
	data, _ := os.ReadFile(h.sessionFile())
	_ = json.Unmarshal(data, &h.messages)
	for _, message := range h.messages {
		if text, _ := message["content"].(string); message["role"] == "assistant" && text != "" {
			h.client.say(text)
		}
	}
	return id
}

func (h *hermes) prompt(text string) object {
	usage := map[string]int{}
	if strings.HasPrefix(text, "/") {
		h.client.say("Ran the command " + text)
	} else if err := h.converse(text, usage); err != nil {
		h.client.say("Error: " + err.Error()) // with end_turn, as in Hermes
	}
	data, _ := json.Marshal(h.messages)
	_ = save(h.sessionFile(), data)
	return object{"stopReason": "end_turn", "usage": usage}
}

func (h *hermes) converse(text string, usage map[string]int) error {
	system, _ := os.ReadFile(filepath.Join(h.home, "SOUL.md"))
	if enabled := h.config.Memory.Enabled; enabled == nil || *enabled {
		memory, _ := os.ReadFile(h.memoryFile())
		system = append(system, memory...)
	}
	var tools []object
	for name := range toolKinds {
		tools = append(tools, object{"type": "function", "function": object{"name": name}})
	}
	h.messages = append(h.messages, object{"role": "user", "content": text})
	for {
		var reply struct {
			Choices []struct {
				Message struct {
					Content   string
					ToolCalls []struct {
						ID       string
						Function struct{ Name, Arguments string }
					} `json:"tool_calls"`
				}
			}
			Usage map[string]int
		}
		model := h.config.Model
		if model.APIMode != "" && model.APIMode != "chat_completions" {
			return fmt.Errorf("the fake does not speak %s", model.APIMode)
		}
		messages := append([]object{{"role": "system", "content": string(system)}}, h.messages...)
		if err := post(model.BaseURL+"/chat/completions", "Bearer "+os.Getenv(model.KeyEnv), object{"model": model.Default, "messages": messages, "tools": tools}, &reply); err != nil {
			return err
		}
		usage["inputTokens"] += reply.Usage["prompt_tokens"]
		usage["outputTokens"] += reply.Usage["completion_tokens"]
		message := reply.Choices[0].Message
		h.messages = append(h.messages, object{"role": "assistant", "content": message.Content})
		if len(message.ToolCalls) == 0 {
			h.client.say(message.Content)
			return nil
		}
		for _, call := range message.ToolCalls {
			var args object
			_ = json.Unmarshal([]byte(call.Function.Arguments), &args)
			name := call.Function.Name
			h.client.update(object{"sessionUpdate": "tool_call", "toolCallId": call.ID, "title": name, "kind": toolKinds[name], "rawInput": args})
			result, err := h.use(name, args)
			status := "completed"
			if err != nil {
				result, status = result+err.Error(), "failed"
			}
			h.client.update(object{"sessionUpdate": "tool_call_update", "toolCallId": call.ID, "status": status,
				"content": []object{{"type": "content", "content": object{"type": "text", "text": result}}}})
			h.messages = append(h.messages, object{"role": "tool", "tool_call_id": call.ID, "content": result})
		}
	}
}

// use runs a tool: first the hooks, then an ACP request for an edit or a command that looks dangerous.
func (h *hermes) use(name string, args object) (string, error) {
	cwd, _ := os.Getwd()
	for _, hook := range h.config.Hooks.PreToolCall {
		if why := hook.blocks(object{
			"hook_event_name": "pre_tool_call", "tool_name": name, "tool_input": args,
			"session_id": h.client.session, "cwd": cwd, "profile": filepath.Base(h.home), "extra": object{},
		}); why != "" {
			return "", fmt.Errorf("%s", why)
		}
	}
	text := func(key string) string { value, _ := args[key].(string); return value }
	switch name {
	case "terminal":
		if strings.Contains(text("command"), "rm ") && h.config.Approvals.Mode == "manual" {
			call := object{"toolCallId": "perm-check-1", "kind": "execute", "rawInput": object{"command": text("command"), "description": "delete"}}
			if h.client.ask(call, "allow_session", "allow_always", "allow_once", "allow_once", "deny_always", "reject_always", "deny", "reject_once") != "allow_once" {
				return "", os.ErrPermission
			}
		}
		output, err := exec.Command("/bin/sh", "-c", text("command")).CombinedOutput()
		return string(output), err
	case "read_file":
		content, err := os.ReadFile(text("path"))
		return string(content), err
	case "write_file":
		call := object{
			"toolCallId": "edit-approval-1", "title": "Approve edit: " + text("path"), "kind": "edit", "rawInput": object{"tool": name, "arguments": args},
			"content": []object{{"type": "diff", "path": text("path"), "newText": text("content")}},
		}
		if h.client.ask(call, "allow_once", "allow_once", "deny", "reject_once") != "allow_once" {
			return "", os.ErrPermission
		}
		return "written", save(text("path"), []byte(text("content")))
	case "memory": // as in older versions, whatever the settings say
		return "remembered", save(h.memoryFile(), []byte(text("content")))
	}
	for _, server := range h.servers {
		if tool, ok := strings.CutPrefix(name, "mcp_"+server.Name+"_"); ok {
			var reply json.RawMessage
			err := post(server.URL, server.Headers[0].Value, object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": object{"name": tool, "arguments": args}}, &reply)
			return string(reply), err
		}
	}
	return "", fmt.Errorf("no tool %s", name)
}

func post(url, authorization string, body object, reply any) error {
	data, _ := json.Marshal(body)
	request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(data))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {authorization}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("HTTP %d", response.StatusCode)
	}
	return json.NewDecoder(response.Body).Decode(reply)
}

func save(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
