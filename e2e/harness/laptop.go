package harness

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Laptop runs commands as a person does on their own machine, with a home of its own and none of the developer's variables.
type Laptop struct {
	Home string
	Env  []string
	t    testing.TB
}

// NewLaptop returns a laptop that knows no server.
func NewLaptop(t testing.TB) *Laptop {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	return &Laptop{Home: home, t: t, Env: []string{
		"HOME=" + home, "XDG_CONFIG_HOME=" + home + "/.config", "PATH=" + os.Getenv("PATH"), "TZ=UTC", "GORACE=halt_on_error=1 atexit_sleep_ms=0",
	}}
}

// With returns the same laptop, in a shell with more variables.
func (l *Laptop) With(env ...string) *Laptop {
	return &Laptop{Home: l.Home, t: l.t, Env: slices.Concat(l.Env, env)}
}

// As is With for a client's server and token.
func (l *Laptop) As(c *Client) *Laptop {
	return l.With("GATEHOUSE_URL="+c.URL, "GATEHOUSE_TOKEN="+c.Token)
}

// Path returns the place of a file in the home.
func (l *Laptop) Path(name string) string { return filepath.Join(l.Home, name) }

// Write makes a file in the home, and returns its path.
func (l *Laptop) Write(name, text string) string {
	require.NoError(l.t, os.MkdirAll(filepath.Dir(l.Path(name)), 0o700))
	require.NoError(l.t, os.WriteFile(l.Path(name), []byte(text), 0o600))
	return l.Path(name)
}

// Read returns a file in the home.
func (l *Laptop) Read(name string) string {
	text, err := os.ReadFile(l.Path(name))
	require.NoError(l.t, err)
	return string(text)
}

// Program returns a command that runs in the home, with input on its standard input.
func (l *Laptop) Program(input, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	l.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, args...)
	command.Env, command.Dir, command.Stdin = l.Env, l.Home, strings.NewReader(input)
	return command
}

// Run runs gatehouse to its end, whatever its status.
func (l *Laptop) Run(args ...string) Output {
	l.t.Helper()
	return Finish(l.t, l.Program("", Binary, args...))
}

// Do returns the output of a gatehouse command that must succeed.
func (l *Laptop) Do(args ...string) string {
	l.t.Helper()
	output := l.Run(args...)
	require.Zero(l.t, output.Status, output.Stderr)
	return output.Stdout
}

// Running is a command in the background.
type Running struct {
	*exec.Cmd
	stdout, stderr *bufio.Reader
	t              testing.TB
}

// Start starts gatehouse, which is killed if it outlives Patience or the test.
func (l *Laptop) Start(input string, args ...string) *Running {
	command := l.Program(input, Binary, args...)
	stdout, err := command.StdoutPipe()
	require.NoError(l.t, err)
	stderr, err := command.StderrPipe()
	require.NoError(l.t, err)
	require.NoError(l.t, command.Start())
	return &Running{command, bufio.NewReader(stdout), bufio.NewReader(stderr), l.t}
}

// Line waits for the next line of standard output.
func (r *Running) Line() string { return r.line(r.stdout) }

// Notice waits for the next line of standard error.
func (r *Running) Notice() string { return r.line(r.stderr) }

func (r *Running) line(from *bufio.Reader) string {
	line, err := from.ReadString('\n')
	require.NoError(r.t, err)
	return line
}

// Finish waits for the end, and returns the output that was not read.
func (r *Running) Finish() Output {
	stdout, _ := io.ReadAll(r.stdout) // The status tells of any failure.
	stderr, _ := io.ReadAll(r.stderr)
	_ = r.Wait()
	return Output{string(stdout), string(stderr), r.ProcessState.ExitCode()}
}
