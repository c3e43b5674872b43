package e2e

import (
	"context"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/acp"
	"github.com/gatehouse-agents/gatehouse/internal/agent/agenttest"
	"github.com/gatehouse-agents/gatehouse/internal/agent/reasonix"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported/hosted"
)

// BenchmarkHostedRun takes turns between a one-line Reasonix run from runStart
// to its pushed receipt, and the same run with nothing around it. It reports medians.
func BenchmarkHostedRun(b *testing.B) {
	server := New(b, "--reasonix-command", agenttest.Reasonix(b))
	server.DatabaseURL = "" // The tests' own Postgres skips fsync.
	model := server.WithModel()
	owner := server.Start().User("owner")
	receipts := owner.Subscribe(`subscription {runReceiptIssued(after: "") {status}}`, nil)
	hosted := func() {
		owner.Do(StartOp, Vars{"input": Vars{"agentId": "reasonix", "prompt": "Go."}})
		require.Equal(b, "COMPLETED", receipts.Next().Get("status").Str)
	}
	ways := []func(){directRun(b, model), hosted}
	for _, warmUp := range ways {
		warmUp()
	}
	times := make([][]float64, len(ways))
	for b.Loop() {
		for i, run := range ways {
			began := time.Now()
			run()
			times[i] = append(times[i], time.Since(began).Seconds()*1000)
		}
	}
	median := func(all []float64) float64 { return slices.Sorted(slices.Values(all))[len(all)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times[0]), "direct-ms")
	b.ReportMetric(median(times[1]), "hosted-ms")
	b.ReportMetric(100*(median(times[1])/median(times[0])-1), "%added")
}

func directRun(b *testing.B, model *scripted.Model) func() {
	mock := httptest.NewServer(model)
	b.Cleanup(mock.Close)
	executable, err := hosted.NewRegistry(agent.Config{Commands: map[string]*string{reasonix.ID: new(agenttest.Reasonix(b))}}).Executable(reasonix.ID)
	require.NoError(b, err)
	launch, cwd, tmp := reasonix.Launch{Home: b.TempDir(), URL: mock.URL, Token: "x", Model: scripted.Name, ContextWindow: 128_000}, b.TempDir(), b.TempDir()
	files, err := launch.Files()
	require.NoError(b, err)
	for name, content := range files {
		require.NoError(b, os.WriteFile(filepath.Join(launch.Home, name), []byte(content), 0o600))
	}
	return func() {
		command := exec.CommandContext(b.Context(), executable, "acp")
		command.Dir, command.Env = cwd, append(launch.Env(), "PATH=/usr/local/bin:/usr/bin:/bin", "DO_NOT_TRACK=1", "HOME="+tmp, "TMPDIR="+tmp)
		var pipes struct {
			io.Reader
			io.WriteCloser
		}
		pipes.WriteCloser, _ = command.StdinPipe()
		pipes.Reader, _ = command.StdoutPipe()
		require.NoError(b, command.Start())
		result, err := acp.Run(b.Context(), pipes,
			acp.Turn{Cwd: cwd, Prompt: func(bool) string { return "Go." }},
			acp.Client{Update: func(acp.Update) {}, Ask: func(context.Context, acp.Ask) string { return "" }})
		require.NoError(b, err)
		require.Equal(b, "end_turn", result.StopReason)
		require.NoError(b, pipes.Close())
		require.NoError(b, command.Wait())
	}
}
