package scripted

import (
	"encoding/json"
	"slices"
)

// Request is what an agent sent to the model.
type Request struct {
	Model    string
	Stream   bool
	Messages []Message
	// Tools names the tools on offer.
	Tools               []string
	Body, Authorization string
	// Done is closed when the agent stops waiting for the reply.
	Done <-chan struct{}
}

// Message is a message's role and text.
type Message struct{ Role, Text string }

// Last returns the final message: the prompt, or the result of a tool call.
func (r Request) Last() Message {
	if len(r.Messages) == 0 {
		return Message{}
	}
	return r.Messages[len(r.Messages)-1]
}

// Shell is a reply that runs a command with this agent's shell tool. It is false if there is none.
func (r Request) Shell(command string) (Reply, bool) {
	for _, name := range []string{"bash", "terminal", "shell", "run_shell_command"} {
		if slices.Contains(r.Tools, name) {
			return Call(name, map[string]any{"command": command}), true
		}
	}
	return Reply{}, false
}

func parseRequest(body []byte) (Request, error) {
	var wire struct {
		Model    string
		Stream   bool
		Messages []struct {
			Role    string
			Content json.RawMessage
		}
		Tools []struct{ Function struct{ Name string } }
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	request := Request{Model: wire.Model, Stream: wire.Stream, Body: string(body)}
	for _, tool := range wire.Tools {
		request.Tools = append(request.Tools, tool.Function.Name)
	}
	for _, sent := range wire.Messages {
		message := Message{Role: sent.Role}
		var parts []struct{ Text string }
		if json.Unmarshal(sent.Content, &message.Text) != nil && json.Unmarshal(sent.Content, &parts) == nil {
			for _, part := range parts {
				message.Text += part.Text
			}
		}
		request.Messages = append(request.Messages, message)
	}
	return request, nil
}
