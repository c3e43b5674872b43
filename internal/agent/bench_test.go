package agent_test

import (
	"context"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent/acp"
	"github.com/gatehouse-agents/gatehouse/internal/agent/reasonix"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// BenchmarkOneLineRun sets a Reasonix run in the sandbox against the same run with nothing around it.
func BenchmarkOneLineRun(b *testing.B) {
	b.Run("direct", func(b *testing.B) {
		w := newWorld(b, reasonix.ID)
		model := httptest.NewServer(w.model)
		defer model.Close()
		executable, err := w.registry.Executable(reasonix.ID)
		require.NoError(b, err)
		launch := reasonix.Launch{Home: w.spec.Home, URL: model.URL, Token: "x", Model: scripted.Name, ContextWindow: 128_000}
		files, err := launch.Files()
		require.NoError(b, err)
		for name, content := range files {
			w.write(w.spec.Home+"/"+name, content)
		}
		for b.Loop() {
			command := exec.Command(executable, "acp")
			command.Dir, command.Env = w.root, append(launch.Env(), "PATH=/usr/local/bin:/usr/bin:/bin", "DO_NOT_TRACK=1", "HOME="+w.dir, "TMPDIR="+os.TempDir())
			input, _ := command.StdinPipe()
			output, _ := command.StdoutPipe()
			require.NoError(b, command.Start())
			_, err := acp.Run(b.Context(), struct {
				io.Reader
				io.Writer
			}{output, input},
				acp.Turn{Cwd: w.root, Prompt: func(bool) string { return "Go." }},
				acp.Client{Update: func(acp.Update) {}, Ask: func(context.Context, acp.Ask) string { return "" }})
			require.NoError(b, err)
			require.NoError(b, input.Close())
			require.NoError(b, command.Wait())
		}
	})
	b.Run("sandboxed", func(b *testing.B) {
		w := newWorld(b, reasonix.ID)
		for b.Loop() {
			w.run()
		}
	})
}
