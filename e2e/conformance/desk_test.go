package conformance

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/agenttest"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
)

// Agents rewrite - and _ when they join these names, and one rule must hold in them all.
const mcpServer, allowedTool, deniedTool = "team-notes", "save_page", "wipe-page"

// desk is a throwaway home with one agent, a project, a model and an MCP server.
type desk struct {
	*Laptop
	*subject
	t    *testing.T
	Hook agent.Hook
	// Work is the project, where the agent starts.
	Work, ModelURL, MCPURL string
	// Server and Owner are set by serve.
	Server *Server
	Owner  *Client

	script atomic.Pointer[scripted.Script]
	// unattended is set where nobody looks for requests.
	unattended bool
	// wrapper starts each program, in a mount namespace.
	wrapper []string
}

// installed returns a subject's program, given its path in e2e/agents/node_modules.
func installed(path string) func(testing.TB) string {
	return func(t testing.TB) string {
		program := filepath.Join(filepath.Dir(agenttest.Reasonix(t)), "..", path)
		require.FileExists(t, program, "run: npm ci --ignore-scripts --prefix e2e/agents")
		return program
	}
}

func newDesk(t *testing.T, s *subject) *desk {
	d := &desk{Laptop: NewLaptop(t), subject: s, t: t, Hook: supported.Hook(s.id)}
	d.Work = d.Path("work")
	for _, folder := range []string{"work", "bin", "tmp"} {
		require.NoError(t, os.Mkdir(d.Path(folder), 0o755))
	}
	programs, err := filepath.Glob(Binary + "*")
	require.NoError(t, err)
	for _, program := range programs {
		require.NoError(t, os.Symlink(program, d.Path("bin/"+filepath.Base(program))))
	}
	require.NoError(t, os.Symlink(s.program(t), d.Path("bin/"+d.Hook.Terms().Program)))
	d.catchNotifications()
	// Nothing listens at this proxy, so an agent that tries to leave loopback fails at once.
	d.Env = append(d.Env, "PATH="+d.Path("bin")+":"+os.Getenv("PATH"), "TMPDIR="+d.Path("tmp"), "SHELL=/bin/bash", "DO_NOT_TRACK=1",
		"HTTPS_PROXY=http://127.0.0.1:9", "NO_PROXY=127.0.0.1,localhost")

	play := func(request scripted.Request) scripted.Reply { return (*d.script.Load())(request) }
	var model http.Handler = scripted.New(play)
	if s.model != nil {
		model = s.model(play)
	}
	d.script.Store(new(scripted.Steps()))
	d.ModelURL, d.MCPURL = d.listen(model), d.listen(pageTools())
	d.Env = append(d.Env, s.setUp(d)...)
	return d
}

func (d *desk) listen(handler http.Handler) string {
	server := httptest.NewServer(handler)
	d.t.Cleanup(server.Close)
	return server.URL
}

// pageTools are two MCP tools that each make the file that their argument "page" names.
func pageTools() http.Handler {
	type arguments struct {
		Page string `json:"page"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "pages", Version: "1"}, nil)
	for _, name := range []string{allowedTool, deniedTool} {
		mcp.AddTool(server, &mcp.Tool{Name: name, Description: "Changes a page."},
			func(_ context.Context, _ *mcp.CallToolRequest, in arguments) (*mcp.CallToolResult, any, error) {
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Changed."}}}, nil, os.WriteFile(in.Page, nil, 0o600)
			})
	}
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
}

// serve starts a server with the one policy for every agent. In the project, which connect trusts,
// the folder "denied" is denied and "asked" asks.
func (d *desk) serve() *desk {
	d.Server = Start(d.t)
	d.Owner = d.Server.User("owner")
	d.Server.Admin().AddRules(
		Rule("DENIED", "FILE_ACCESS", d.Work+"/denied", Vars{"includeCurators": true}),
		Rule("ASK_USER", "FILE_ACCESS", d.Work+"/asked", Vars{"includeCurators": true}),
		Rule("DENIED", "COMMAND_LINE", "mkdir", Vars{"includeCurators": true}),
		Rule("DENIED", "FUNCTION", "mcp."+mcpServer+"."+deniedTool, Vars{"includeCurators": true}),
		Rule("ALLOWED", "FUNCTION", "mcp."+mcpServer+"."+allowedTool, Vars{"includeCurators": true}),
	)
	return d
}

// connect serves, and connects the agent as a person would.
func (d *desk) connect() *desk {
	if d.Server == nil {
		d.serve()
	}
	output := d.gatehouse(d.As(d.Owner), "connect", d.id, "--trust", d.Work)
	require.Zero(d.t, output.Status, output.Stdout+output.Stderr)
	for _, gap := range d.Hook.Terms().Gaps {
		assert.Contains(d.t, output.Stdout, gap)
	}
	return d
}

func (d *desk) status() Output { return d.gatehouse(d.Laptop, "connect", d.id, "--status") }

func (d *desk) gatehouse(shell *Laptop, args ...string) Output {
	return d.start(shell, d.Path("bin/gatehouse"), args...)
}

// start runs a program in the project to its end, and then ends what it left running.
func (d *desk) start(shell *Laptop, program string, args ...string) Output {
	ctx, cancel := context.WithTimeout(d.t.Context(), 3*Patience)
	defer cancel()
	words := slices.Concat(d.wrapper, []string{program}, args)
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Env, command.Dir, command.WaitDelay = append(slices.Clip(shell.Env), "PWD="+d.Work), d.Work, time.Second
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	require.NoError(d.t, command.Start())
	_ = command.Wait() // The status tells.
	_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
	return Output{Stdout: stdout.String(), Stderr: stderr.String(), Status: command.ProcessState.ExitCode()}
}

// isolate gives every later program a mount namespace, in which it is root and /etc is a folder of the test's.
// That folder is returned. It starts with links to what the machine's /etc holds, less any agent's settings.
func (d *desk) isolate() string {
	etc, hidden := d.t.TempDir(), []string{"gatehouse"}
	for _, host := range supported.All[agent.Managed]() {
		for _, edit := range host.ManagedEdits("linux") {
			below, isInEtc := strings.CutPrefix(edit.Path, "/etc/")
			require.True(d.t, isInEtc, "%s would be written on this machine", edit.Path)
			hidden = append(hidden, strings.Split(below, "/")[0])
		}
	}
	entries, err := os.ReadDir("/etc")
	require.NoError(d.t, err)
	require.NoError(d.t, os.Chmod(etc, 0o755))
	machine := d.t.TempDir()
	for _, entry := range entries {
		if !slices.Contains(hidden, entry.Name()) {
			require.NoError(d.t, os.Symlink(filepath.Join(machine, entry.Name()), filepath.Join(etc, entry.Name())))
		}
	}
	// A user namespace shows the machine's root as nobody, so / and gatehouse's folder are the namespace's own.
	d.wrapper = []string{"bwrap", "--unshare-user", "--uid", "0", "--gid", "0", "--die-with-parent", "--bind", etc, "/etc"}
	top, err := filepath.Glob("/*")
	require.NoError(d.t, err)
	for _, path := range slices.DeleteFunc(top, func(path string) bool { return path == "/etc" }) {
		d.wrapper = append(d.wrapper, "--dev-bind-try", path, path)
	}
	d.wrapper = append(d.wrapper, "--ro-bind", "/etc", machine, "--ro-bind", filepath.Dir(Binary), filepath.Dir(managedProgram), "--")
	return etc
}

const managedProgram = "/etc/gatehouse-program/gatehouse"

// manage isolates, serves, and writes the machine's settings as an admin would. The user then connects.
func (d *desk) manage() *desk {
	if d.wrapper == nil {
		d.isolate()
	}
	d.serve()
	output := d.start(d.With("GATEHOUSE_URL="+d.Server.URL), managedProgram, "connect", d.id, "--managed")
	require.Zero(d.t, output.Status, output.Stdout+output.Stderr)
	return d.connect()
}
