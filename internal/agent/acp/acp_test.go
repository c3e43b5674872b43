package acp

import (
	"encoding/json"
	"fmt"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnOptionIsSetUnlessTheNewSessionHasIt(t *testing.T) {
	for reported, wantSet := range map[string]bool{
		`[{"id": "mode", "currentValue": "ask"}]`:                                            false,
		`[{"id": "mode", "currentValue": "yolo"}, {"id": "another", "currentValue": "ask"}]`: true,
		`null`:      true,
		`"garbage"`: true,
	} {
		ours, theirs := net.Pipe()
		methods := make(chan string, 10)
		go func() {
			defer close(methods)
			for requests := json.NewDecoder(theirs); ; {
				var request struct {
					ID     json.RawMessage
					Method string
				}
				if requests.Decode(&request) != nil {
					return
				}
				methods <- request.Method
				_, _ = fmt.Fprintf(theirs, `{"jsonrpc": "2.0", "id": %s, "result": {"protocolVersion": 1, "sessionId": "s", "configOptions": %s}}`+"\n", request.ID, reported)
			}
		}()
		_, err := Run(t.Context(), ours, Turn{Options: map[string]string{"mode": "ask"}, Prompt: func(bool) string { return "Go." }}, Client{})
		require.NoError(t, err)
		require.NoError(t, ours.Close())
		set := false
		for method := range methods {
			set = set || method == "session/set_config_option"
		}
		assert.Equal(t, wantSet, set, reported)
	}
}
