package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox/relay"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

func (b *Box) startConfined(command Command) (*Process, error) {
	bwrap, err := exec.LookPath("bwrap")
	if err == nil {
		bwrap, err = filepath.EvalSymlinks(bwrap)
	}
	if err != nil {
		return nil, fault.Unavailable.Wrap(err, "Bubblewrap is not installed. Install it (apt-get install bubblewrap), or pass --unsandboxed to run agents without confinement.")
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	for at, source := range map[string]string{selfPath: self, socketPath: b.socket} {
		file, err := openPath(source)
		if err != nil {
			return nil, err
		}
		b.mounts = append(b.mounts, mount{source: file, at: at})
	}
	// A folder is mounted before what is inside it.
	slices.SortStableFunc(b.mounts, func(x, y mount) int { return cmp.Compare(len(x.at), len(y.at)) })

	l := &launch{Command: Command{Env: command.Env, Dir: "/", Args: []string{
		bwrap, "--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--hostname", "sandbox",
		"--die-with-parent", "--new-session", "--as-pid-1", "--cap-drop", "ALL",
		"--proc", "/proc", "--dev", "/dev",
	}}}
	limits := b.config.Limits
	l.add("--size", strconv.Itoa(limits.TmpMiB*mebibyte), "--tmpfs", "/tmp")
	l.add("--size", strconv.Itoa(limits.TmpMiB*mebibyte/4), "--tmpfs", "/dev/shm")
	err = l.addSystem(b.config.DataDir)
	defer func() { closeAll(l.made...) }()
	if err != nil {
		return nil, err
	}
	if os.Geteuid() == 0 {
		trees, err := l.addStaged(b.mounts)
		defer closeAll(trees...)
		if err != nil {
			return nil, err
		}
	} else {
		for _, m := range b.mounts {
			l.add(m.flag()+"-fd", l.pass(m.source), m.at)
		}
	}
	for _, at := range b.emptied {
		l.add("--tmpfs", at, "--remount-ro", at)
	}
	// Each of these is a tmpfs, and so memory. What is mounted below it stays as it is.
	for _, at := range append(l.covers, "/dev", "/") {
		l.add("--remount-ro", at)
	}
	if !countsProcessesByNamespace() {
		limits.Processes = 0
	}
	l.add("--chdir", cmp.Or(command.Dir, "/tmp"), "--", selfPath)
	l.add(relay.Args(socketPath, limits.MemoryMiB*mebibyte, limits.Processes)...)
	l.add(command.Args...)
	return start(*l)
}

// countsProcessesByNamespace is false before Linux 5.14, where a sandbox's limit would count all of its user's processes.
func countsProcessesByNamespace() bool {
	var system unix.Utsname
	var major, minor int
	_ = unix.Uname(&system) // It fails only on a bad pointer.
	_, err := fmt.Sscanf(unix.ByteSliceToString(system.Release[:]), "%d.%d", &major, &minor)
	return err != nil || slices.Compare([]int{major, minor}, []int{5, 14}) >= 0
}

func (l *launch) addSystem(dataDir string) error {
	dataDir, _ = filepath.EvalSymlinks(dataDir) // empty if there is nothing to hide
	for _, pattern := range systemPaths {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			if err := l.addSystemPath(path, dataDir); err != nil {
				return err
			}
		}
	}
	for path, content := range etcFiles {
		fd, err := l.passData([]byte(content))
		if err != nil {
			return err
		}
		l.add("--file", fd, path)
	}
	filter, err := seccompFilter()
	if err != nil {
		return err
	}
	fd, err := l.passData(filter)
	l.add("--seccomp", fd)
	return err
}

// addSystemPath links or copies where it can, since each mount adds to the start of every run.
func (l *launch) addSystemPath(path, dataDir string) error {
	const maxCopied = 256 << 10
	actual, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil //nolint:nilerr // A dead link leads to nothing that a program could use.
	}
	info, err := os.Stat(actual)
	switch {
	case err != nil:
		return err
	case actual != path && within(actual, "/usr"):
		// Older bubblewraps follow an absolute link out of the sandbox when they mount below it.
		l.add("--symlink", strings.Repeat("../", strings.Count(path, "/")-1)+actual[1:], path)
	case info.Mode().IsRegular() && info.Mode()&0o004 != 0 && info.Size() <= maxCopied:
		file, err := os.Open(actual)
		if err != nil {
			return err
		}
		l.made = append(l.made, file)
		l.add("--file", l.pass(file), path)
	default:
		l.add("--ro-bind-try", path, path)
		if within(dataDir, actual) {
			cover := path + dataDir[len(actual):]
			l.add("--tmpfs", cover)
			l.covers = append(l.covers, cover)
		}
	}
	return nil
}

func (m mount) flag() string {
	if m.writable {
		return "--bind"
	}
	return "--ro-bind"
}

func (l *launch) add(args ...string) { l.Args = append(l.Args, args...) }

// pass returns the number that the file will have in bubblewrap.
func (l *launch) pass(file *os.File) string {
	l.files = append(l.files, file)
	return strconv.Itoa(relay.LifelineFD + len(l.files))
}

// passData takes no more than a pipe holds.
func (l *launch) passData(data []byte) (string, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer closeAll(w)
	l.made = append(l.made, r)
	_, err = w.Write(data)
	return l.pass(r), err
}

func openPath(path string) (*os.File, error) { return os.OpenFile(path, unix.O_PATH, 0) }

// realPath asks about the open file, so a path that is swapped meanwhile cannot mislead it.
func realPath(file *os.File) (string, error) {
	return os.Readlink(fmt.Sprintf("/proc/self/fd/%d", file.Fd()))
}

func onMainThread() bool { return syscall.Gettid() == os.Getpid() }
