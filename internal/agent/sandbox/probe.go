package sandbox

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// Probe starts a sandbox and writes to the data folder from inside it. Its
// error is a fault that names the remedy.
func Probe(ctx context.Context, config Config) error {
	if config.Unsandboxed {
		return nil
	}
	dir, err := os.MkdirTemp(config.DataDir, ".probe-")
	if err != nil {
		return fault.Unavailable.Wrap(err, "The data folder cannot be written. Check --data-dir and its owner.")
	}
	defer func() { _ = os.RemoveAll(dir) }()
	box, err := New(config, dir) // nothing connects, so any file serves as the socket
	if err != nil {
		return err
	}
	defer box.Close()
	process, err := box.Start(Command{Args: []string{"/bin/sh", "-c", ": > written"}, Dir: box.Writable(dir, Dir+"/probe")})
	if fault.CodeOf(err) == fault.Unavailable {
		return err
	} else if err != nil {
		return unusable(err)
	}
	defer process.Stop(0)
	defer context.AfterFunc(ctx, func() { process.Stop(0) })()
	_, _ = io.Copy(io.Discard, process)
	if process.ExitCode() != 0 {
		return unusable(errors.Join(ctx.Err(), errors.New(strings.TrimSpace(process.Stderr()))))
	}
	if _, err := os.Stat(filepath.Join(dir, "written")); err != nil {
		return unusable(err)
	}
	return nil
}

func unusable(cause error) error {
	remedy := "Allow unprivileged user namespaces: set the sysctl user.max_user_namespaces above 0; on Ubuntu, load the AppArmor profile bwrap-userns-restrict; in Docker, add --security-opt seccomp=unconfined, apparmor=unconfined and systempaths=unconfined."
	if strings.Contains(cause.Error(), "Unknown option") {
		remedy = "Install bubblewrap 0.10 or later."
	}
	return fault.Unavailable.Wrap(cause, "The sandbox does not start. %s Or pass --unsandboxed to run agents without confinement.", remedy)
}
