// Package sandbox runs a program under bubblewrap, where it sees system
// folders, the mounts that it was given and no network but one Unix socket.
package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox/relay"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// Dir is where a confined program finds everything but system folders and roots.
const Dir = "/sandbox"

const (
	selfPath   = Dir + "/bin/gatehouse"
	socketPath = Dir + "/socket"
)

// Config is the operator's choice of confinement.
type Config struct {
	// Unsandboxed runs programs with all of the server's access to files and network.
	Unsandboxed bool
	// DataDir is hidden even if it lies in a system folder. Its own path may hold symlinks.
	DataDir string
	// Limits do not hold when Unsandboxed.
	Limits Limits
}

// Root is a folder of the user's. It keeps its path inside the sandbox.
type Root struct {
	// Path is absolute. It is refused if any part of it is a symlink, which an agent may have planted.
	Path     string
	Writable bool
}

// Box is one sandbox: add mounts, Start it once, and Close it.
type Box struct {
	config   Config
	socket   string
	listener *net.TCPListener // only when unsandboxed
	mounts   []mount
	emptied  []string
	errs     []error
}

type mount struct {
	source   *os.File
	at       string
	writable bool
}

// New returns a sandbox whose only way out is the Unix socket at the given path.
func New(config Config, socket string) (*Box, error) {
	config.Limits = config.Limits.orDefaults()
	box := &Box{config: config, socket: socket}
	if config.Unsandboxed {
		var err error
		if box.listener, err = net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}); err != nil {
			return nil, err
		}
	}
	return box, nil
}

// Confined is false when the operator turned the sandbox off.
func (b *Box) Confined() bool { return !b.config.Unsandboxed }

// Address is the loopback host and port at which the program reaches the socket.
func (b *Box) Address() string {
	if b.Confined() {
		return relay.Address
	}
	return b.listener.Addr().String()
}

// Self is the path at which the program finds this executable.
func (b *Box) Self() (string, error) {
	if b.Confined() {
		return selfPath, nil
	}
	return os.Executable()
}

// Writable mounts a file or folder of the server's at the given place, and
// returns the path by which the program reaches it. Start reports a failure.
func (b *Box) Writable(source, at string) string { return b.add(source, at, true) }

// ReadOnly is Writable without the right to write. Inside an earlier mount, it masks what is there.
func (b *Box) ReadOnly(source, at string) string { return b.add(source, at, false) }

// Empty makes a folder inside a mount look empty, and stay so. It does nothing without a sandbox.
func (b *Box) Empty(at string) { b.emptied = append(b.emptied, at) }

func (b *Box) add(source, at string, writable bool) string {
	if !b.Confined() {
		return source
	}
	file, err := openPath(source)
	if err != nil {
		b.errs = append(b.errs, err)
		return at
	}
	b.mounts = append(b.mounts, mount{file, at, writable})
	return at
}

// AddProgram shows a file or folder that a program needs, read-only and at its own path.
func (b *Box) AddProgram(path string) error {
	path, err := filepath.Abs(path)
	if err != nil || !b.Confined() || within(path, "/usr") {
		return err
	}
	actual, err := filepath.EvalSymlinks(path)
	if err != nil {
		return fault.Unavailable.Wrap(err, "A folder that the agent needs is missing on the server. Correct --agent-path, or its paths in the agents file.")
	}
	if dataDir, _ := filepath.EvalSymlinks(b.config.DataDir); b.config.DataDir != "" && within(dataDir, actual) {
		return fault.Unavailable.New("A folder that the agent needs holds the server's data folder. Narrow --agent-path, or its paths in the agents file.")
	}
	b.ReadOnly(path, path)
	return nil
}

// AddRoot opens a root and holds it, so that what was checked is what gets mounted.
func (b *Box) AddRoot(root Root) error {
	path := filepath.Clean(root.Path)
	name := filepath.Base(path)
	if !filepath.IsAbs(path) || within(Dir, path) || within(path, Dir) {
		return fault.InvalidInput.New("The folder %q cannot be a root. Ask an admin to grant another.", name)
	}
	file, err := openPath(path)
	if err != nil {
		return fault.InvalidInput.Wrap(err, "The folder %q cannot be opened. Restore it, or ask an admin to revoke its grant.", name)
	}
	info, statErr := file.Stat()
	actual, pathErr := realPath(file)
	if err := errors.Join(statErr, pathErr); err != nil || !info.IsDir() || actual != b.expected(path) {
		_ = file.Close()
		return fault.Forbidden.Wrap(err, "The root %q is not a folder, or its path holds a symlink. Use the folder's real path.", name)
	}
	b.mounts = append(b.mounts, mount{file, path, root.Writable})
	return nil
}

// expected resolves the only symlinks that are trusted: those that lead to the data folder.
func (b *Box) expected(path string) string {
	if b.config.DataDir == "" || !within(path, b.config.DataDir) {
		return path
	}
	actual, err := filepath.EvalSymlinks(b.config.DataDir)
	if err != nil {
		return path
	}
	return filepath.Join(actual, strings.TrimPrefix(path, filepath.Clean(b.config.DataDir)))
}

// Close releases what the Box holds. It does not stop a started Process.
func (b *Box) Close() {
	for _, m := range b.mounts {
		_ = m.source.Close()
	}
	b.mounts = nil
	if b.listener != nil {
		_ = b.listener.Close()
	}
}

// Start runs the command. Its environment is exactly command.Env.
func (b *Box) Start(command Command) (*Process, error) {
	if err := errors.Join(b.errs...); err != nil {
		return nil, fmt.Errorf("opening a mount: %w", err)
	}
	if b.Confined() {
		return b.startConfined(command)
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	listener, err := b.listener.File()
	if err != nil {
		return nil, err
	}
	defer func() { _ = listener.Close() }()
	args := append(append([]string{self}, relay.Args(b.socket, 0, 0)...), command.Args...)
	return start(launch{Command: Command{Args: args, Env: command.Env, Dir: command.Dir}, files: []*os.File{listener}})
}

func within(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
