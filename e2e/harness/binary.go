// Package harness runs the real gatehouse binary on a real Postgres, and talks to it as clients do.
package harness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
)

// Patience bounds every wait for something that should happen. It measures no speed.
const Patience = 90 * time.Second

// Tick is how often to look, where there is no signal to wait on.
const Tick = 50 * time.Millisecond

// Secret signs the tokens of every server and command that the harness starts.
const Secret = "a secret for tests, long enough for HS256"

// Binary is the path of the gatehouse that Main built. Its companion is beside it.
var Binary string

// Main is the body of a TestMain. The binary gets the race detector when the tests have it.
func Main(m *testing.M) { os.Exit(run(m)) }

func run(m *testing.M) int {
	dir, err := os.MkdirTemp("", "gatehouse-e2e-")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }()
		err = build(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "build gatehouse:", err)
		return 1
	}
	return pgtest.Run(m)
}

func build(dir string) error {
	Binary = filepath.Join(dir, "gatehouse")
	args := []string{"build", "-ldflags=-w", "-o", dir + "/"}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	command := exec.CommandContext(context.Background(), "go", append(args, "github.com/gatehouse-agents/gatehouse/cmd/...")...)
	command.Stderr = os.Stderr
	return errors.Join(command.Run(), os.Chmod(dir, 0o755)) //nolint:gosec // A sandbox's unprivileged user must reach the binary too.
}

// Command returns a gatehouse command, with none of the developer's own GATEHOUSE_* variables.
func Command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, Binary, args...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GATEHOUSE_") })
	command.Env = append(command.Env, "GATEHOUSE_JWT_SECRET="+Secret, "GORACE=halt_on_error=1 atexit_sleep_ms=0",
		"GATEHOUSE_POSTGRES_BIN="+os.Getenv("GATEHOUSE_POSTGRES_BIN"))
	return command
}

// Output is what a command that has ended left.
type Output struct {
	Stdout, Stderr string
	Status         int
}

// Finish runs command to its end, whatever its status.
func Finish(t testing.TB, command *exec.Cmd) Output {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err)
	}
	return Output{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}
