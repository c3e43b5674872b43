package agent

import (
	"errors"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox"
)

// stage gathers a run's files and mounts. Its first error is reported by start.
type stage struct {
	box *sandbox.Box
	dir string // the server's files for this run alone
	// cwd and homePath are as the agent sees them.
	cwd, homePath string
	home          *os.Root
	args, env     []string
	installed     []string
	errs          []error
}

func (r *Registry) newStage(spec Spec) (*stage, error) {
	if spec.StateDir == "" || spec.Home == "" {
		return nil, errors.New("a run needs a home and a state folder")
	}
	box, err := sandbox.New(r.sandboxConfig(), spec.Socket)
	if err != nil {
		return nil, err
	}
	s := &stage{box: box, dir: filepath.Join(spec.StateDir, "run")}
	// The working directory is empty and read-only, since agents take configuration from it.
	cwd := filepath.Join(spec.StateDir, "cwd")
	s.note(os.RemoveAll(s.dir), os.RemoveAll(cwd), os.MkdirAll(s.dir, 0o700), os.MkdirAll(cwd, 0o700))
	s.cwd = box.ReadOnly(cwd, sandbox.Dir+"/cwd")
	for _, root := range spec.Roots {
		s.note(box.AddRoot(root))
	}

	tmp := "/tmp"
	if !box.Confined() {
		tmp = filepath.Join(s.dir, "tmp")
		s.note(os.Mkdir(tmp, 0o700))
	}
	s.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + tmp, "TMPDIR=" + tmp, "USER=agent", "LANG=C.UTF-8", "DO_NOT_TRACK=1"}
	s.bypassProxy()
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		s.env = append(s.env, name+"="+s.url())
	}
	return s, nil
}

func (s *stage) note(errs ...error) { s.errs = append(s.errs, errs...) }

// url is the server, as the agent reaches it.
func (s *stage) url() string { return "http://" + s.box.Address() }

// bypassProxy exempts the server itself, and the hosts, from the proxy.
func (s *stage) bypassProxy(hosts ...string) {
	server, _, _ := net.SplitHostPort(s.box.Address())
	list := strings.Join(append(hosts, server), ",")
	s.setEnv("NO_PROXY="+list, "no_proxy="+list)
}

func (s *stage) setEnv(assignments ...string) {
	for _, assignment := range assignments {
		name, _, _ := strings.Cut(assignment, "=")
		s.env = append(slices.DeleteFunc(s.env, func(old string) bool { return strings.HasPrefix(old, name+"=") }), assignment)
	}
}

// install makes programs visible at their own paths.
func (s *stage) install(paths ...string) {
	for _, path := range paths {
		s.note(s.box.AddProgram(path))
	}
	if s.installed = append(s.installed, paths...); s.box.Confined() {
		s.setEnv("PATH=" + searchPath(s.installed))
	}
}

// mountHome gives the agent its one writable folder besides its roots.
func (s *stage) mountHome(dir, at string) (err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	s.home, err = os.OpenRoot(dir)
	s.homePath = s.box.Writable(dir, sandbox.Dir+at)
	return err
}

// pin gives a file in the home a content that the agent cannot change.
func (s *stage) pin(name, content string) {
	if s.box.Confined() {
		s.mask(name, content)
		return
	}
	s.note(s.home.RemoveAll(name), s.home.WriteFile(name, []byte(content), 0o600))
}

// hide makes files and folders in the home look empty, and stay so.
func (s *stage) hide(names ...string) {
	for _, name := range names {
		s.mask(name, "")
	}
}

// mask covers a file, or a folder if the name ends in a slash. Without a sandbox it does nothing.
func (s *stage) mask(name, content string) {
	if !s.box.Confined() {
		return
	}
	name, folder := strings.CutSuffix(name, "/")
	s.ensure(name, folder)
	if folder {
		s.box.Empty(s.homePath + "/" + name)
		return
	}
	cover := filepath.Join(s.dir, "cover-"+url.PathEscape(name))
	s.note(os.WriteFile(cover, []byte(content), 0o600))
	s.box.ReadOnly(cover, s.homePath+"/"+name)
}

// ensure makes a mount point. A link in its place would lead the mount elsewhere, and is removed.
func (s *stage) ensure(name string, folder bool) {
	if info, err := s.home.Lstat(name); err == nil && (folder && info.IsDir() || !folder && info.Mode().IsRegular()) {
		return
	}
	s.note(s.home.RemoveAll(name))
	if folder {
		s.note(s.home.Mkdir(name, 0o700))
	} else {
		s.note(s.home.WriteFile(name, nil, 0o600))
	}
}

func (s *stage) start() (*sandbox.Process, error) {
	if err := errors.Join(s.errs...); err != nil {
		return nil, err
	}
	return s.box.Start(sandbox.Command{Args: s.args, Env: s.env, Dir: s.cwd})
}

func (s *stage) close() {
	s.box.Close()
	if s.home != nil {
		_ = s.home.Close()
	}
	_ = os.RemoveAll(s.dir)
}
