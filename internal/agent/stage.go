package agent

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox"
)

// Stage is one turn, with its files and mounts. Its first error is reported by Start.
// An agent that is ModelOnly gets only the Spec, the Host and the Config.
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
	env, installed []string
	errs           []error
}

// onStage sets a stage for the spec's agent, and clears it after use.
func onStage[T any](ctx context.Context, r *Registry, spec Spec, host Host, use func(context.Context, *Stage) (T, error)) (none T, err error) {
	s, traits := &Stage{Spec: spec, Host: host, Config: r.config, registry: r}, r.Traits(spec.Agent)
	if traits.ModelOnly {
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
	s.install(append(installPaths(executable), r.config.Paths...)...)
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

	tmp := "/tmp"
	if !box.Confined() {
		tmp = filepath.Join(s.Dir, "tmp")
		s.Note(os.Mkdir(tmp, 0o700))
	}
	s.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + tmp, "TMPDIR=" + tmp, "USER=agent", "LANG=C.UTF-8", "DO_NOT_TRACK=1"}
	s.bypassProxy()
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		s.env = append(s.env, name+"="+s.URL())
	}
}

// Note keeps errors for Start.
func (s *Stage) Note(errs ...error) { s.errs = append(s.errs, errs...) }

// URL is the server, as the agent reaches it.
func (s *Stage) URL() string { return "http://" + s.Box.Address() }

// bypassProxy exempts the server itself, and the hosts, from the proxy.
func (s *Stage) bypassProxy(hosts ...string) {
	server, _, _ := net.SplitHostPort(s.Box.Address())
	list := strings.Join(append(hosts, server), ",")
	s.SetEnv("NO_PROXY="+list, "no_proxy="+list)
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

// mountHome gives the agent its one writable folder besides its roots.
func (s *Stage) mountHome(ctx context.Context, traits Traits) (err error) {
	if s.HomeDir = s.Spec.Home; s.Spec.Shared {
		if s.HomeDir, err = s.registry.copyHome(ctx, s.Spec.Home, s.Spec.StateDir, traits.Editable && !s.Spec.WithoutEnv); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(s.HomeDir, 0o700); err != nil {
		return err
	}
	at := sandbox.Dir + "/home"
	if traits.HomeParent != "" {
		at += "/" + traits.HomeParent + "/" + filepath.Base(s.Spec.Home)
	}
	s.home, err = os.OpenRoot(s.HomeDir)
	s.HomePath = s.Box.Writable(s.HomeDir, at)
	return err
}

// Protect makes a file in the home read-only. Without a sandbox it does nothing.
func (s *Stage) Protect(name string) {
	if s.Box.Confined() {
		s.ensure(name, false)
		s.Box.ReadOnly(filepath.Join(s.HomeDir, name), s.HomePath+"/"+name)
	}
}

// Pin gives a file in the home a content that the agent cannot change.
func (s *Stage) Pin(name, content string) {
	if s.Box.Confined() {
		s.Mask(name, content)
		return
	}
	s.Note(s.home.RemoveAll(name), s.home.WriteFile(name, []byte(content), 0o600))
}

// Hide makes files and folders in the home look empty, and stay so.
func (s *Stage) Hide(names ...string) {
	for _, name := range names {
		s.Mask(name, "")
	}
}

// Mask covers a file, or a folder if the name ends in a slash. Without a sandbox it does nothing.
func (s *Stage) Mask(name, content string) {
	if !s.Box.Confined() {
		return
	}
	name, folder := strings.CutSuffix(name, "/")
	s.ensure(name, folder)
	if folder {
		s.Box.Empty(s.HomePath + "/" + name)
		return
	}
	cover := filepath.Join(s.Dir, "cover-"+url.PathEscape(name))
	s.Note(os.WriteFile(cover, []byte(content), 0o600))
	s.Box.ReadOnly(cover, s.HomePath+"/"+name)
}

// ensure makes a mount point. A link in its place would lead the mount elsewhere, and is removed.
func (s *Stage) ensure(name string, folder bool) {
	fits := fs.FileMode.IsRegular
	if folder {
		fits = fs.FileMode.IsDir
	}
	if info, err := s.home.Lstat(name); err == nil && fits(info.Mode()) {
		return
	}
	s.Note(s.home.RemoveAll(name))
	if folder {
		s.Note(s.home.Mkdir(name, 0o700))
	} else {
		s.Note(s.home.WriteFile(name, nil, 0o600))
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
