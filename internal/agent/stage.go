package agent

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox"
)

// OwnHost is no host of any network. The proxy takes a request for it as one for the server itself.
const OwnHost = "gatehouse.invalid"

// Stage is one turn, with its files and mounts. Its first error is reported by Start.
// An agent that is InProcess gets only the Spec, the Host and the Config.
type Stage struct {
	Spec   Spec
	Host   Host
	Config Config

	Box *sandbox.Box
	// Dir holds the server's files for this run alone, and HomeDir is the home on the server.
	Dir, HomeDir string
	// Cwd and HomePath are as the agent sees them.
	Cwd, HomePath string
	// Args start as the executable alone.
	Args []string

	registry       *Registry
	home           *os.Root
	tmp            string
	env, installed []string
	errs           []error
}

// onStage sets a stage for the spec's agent, and clears it after use.
func onStage[T any](ctx context.Context, r *Registry, spec Spec, host Host, use func(context.Context, *Stage) (T, error)) (none T, err error) {
	s, traits := &Stage{Spec: spec, Host: host, Config: r.config, registry: r}, r.Traits(spec.Agent)
	if traits.InProcess {
		return use(ctx, s)
	}
	if spec.StateDir == "" || spec.Home == "" {
		return none, errors.New("a run needs a home and a state folder")
	}
	executable, err := r.Executable(spec.Agent)
	if err != nil {
		return none, err
	}
	if s.Box, err = sandbox.New(r.sandboxConfig(), spec.Socket); err != nil {
		return none, fmt.Errorf("make its sandbox: %w", err)
	}
	defer s.close()
	s.furnish()
	s.Args = []string{executable}
	s.install(append(launchPaths(executable), r.config.Paths...)...)
	if err := s.mountHome(ctx, traits); err != nil {
		return none, fmt.Errorf("prepare its home: %w", err)
	}
	return use(ctx, s)
}

// furnish gives the agent its folders and the usual variables.
func (s *Stage) furnish() {
	spec, box := s.Spec, s.Box
	s.Dir = filepath.Join(spec.StateDir, "run")
	// The working directory is empty and read-only, since agents take configuration from it.
	cwd := filepath.Join(spec.StateDir, "cwd")
	s.Note(os.RemoveAll(s.Dir), os.RemoveAll(cwd), os.MkdirAll(s.Dir, 0o700), os.MkdirAll(cwd, 0o700))
	s.Cwd = box.ReadOnly(cwd, sandbox.Dir+"/cwd")
	for _, root := range spec.Roots {
		s.Note(box.AddRoot(root))
	}

	if s.tmp = "/tmp"; !box.Confined() {
		s.tmp = filepath.Join(s.Dir, "tmp")
		s.Note(os.Mkdir(s.tmp, 0o700))
	}
	s.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.tmp, "TMPDIR=" + s.tmp, "USER=agent", "LANG=C.UTF-8", "DO_NOT_TRACK=1"}
	s.SetEnv(s.ProxyEnv()...)
}

// KeepInTmp makes a folder in the agent's TMPDIR last as long as the conversation.
// It returns the folder as the agent sees it, and its place on the server.
func (s *Stage) KeepInTmp(name string) (seen, kept string) {
	seen, kept = filepath.Join(s.tmp, name), filepath.Join(s.Spec.StateDir, "kept", name)
	s.Note(os.MkdirAll(kept, 0o700))
	if s.Box.Confined() {
		s.Box.Writable(kept, seen)
	} else {
		s.Note(os.Symlink(kept, seen))
	}
	return seen, kept
}

// Note keeps errors for Start.
func (s *Stage) Note(errs ...error) { s.errs = append(s.errs, errs...) }

// URL is the server, as the agent reaches it.
func (s *Stage) URL() string { return "http://" + s.Box.Address() }

// ModelURL is the same in every run, for an agent that saves it. Without a sandbox URL's port is not, so it leads through the proxy.
func (s *Stage) ModelURL() string {
	if s.Box.Confined() {
		return s.URL() + "/v1"
	}
	return "http://" + OwnHost + "/v1"
}

// ProxyEnv names the server as the proxy for all but itself and the exempt hosts.
func (s *Stage) ProxyEnv(exempt ...string) []string {
	server, _, _ := net.SplitHostPort(s.Box.Address())
	list := strings.Join(append(exempt, server), ",")
	env := []string{"NO_PROXY=" + list, "no_proxy=" + list}
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		env = append(env, name+"="+s.URL())
	}
	return env
}

// SetEnv takes NAME=VALUE pairs.
func (s *Stage) SetEnv(assignments ...string) {
	for _, assignment := range assignments {
		name, _, _ := strings.Cut(assignment, "=")
		s.env = append(slices.DeleteFunc(s.env, func(old string) bool { return strings.HasPrefix(old, name+"=") }), assignment)
	}
}

// install makes programs visible at their own paths.
func (s *Stage) install(paths ...string) {
	for _, path := range paths {
		s.Note(s.Box.AddProgram(path))
	}
	if s.installed = append(s.installed, paths...); s.Box.Confined() {
		s.SetEnv("PATH=" + searchPath(s.installed))
	}
}

// Start starts Args in the sandbox.
func (s *Stage) Start() (*sandbox.Process, error) {
	if err := errors.Join(s.errs...); err != nil {
		return nil, fmt.Errorf("prepare its files: %w", err)
	}
	return s.Box.Start(sandbox.Command{Args: s.Args, Env: s.env, Dir: s.Cwd})
}

func (s *Stage) close() {
	s.Box.Close()
	if s.home != nil {
		_ = s.home.Close()
	}
	_ = os.RemoveAll(s.Dir)
}
