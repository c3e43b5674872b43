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

// appArmorRemedy has the form of the profiles with which AppArmor lets a program use user namespaces. Its stock profile for bubblewrap
// is no remedy: it denies every capability to what bubblewrap starts, so no sandbox can be made inside ours.
const appArmorRemedy = "On Ubuntu 24.04 or later, disable the AppArmor profile bwrap-userns-restrict if it is there, " +
	"write `abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }` to /etc/apparmor.d/bwrap, " +
	"and run `apparmor_parser -r` on that file (see AppArmor in docs/agents.md)."

// Probe starts a sandbox and writes to the data folder from inside it. Its
// error is a fault that names the remedy.
func Probe(ctx context.Context, config Config) error {
	return probe(ctx, config, ": > written", unusable)
}

// ProbeNesting is Probe for a sandbox inside the sandbox, such as an agent makes for its shell.
func ProbeNesting(ctx context.Context, config Config) error {
	const nested = `bwrap --unshare-user --unshare-net --ro-bind / / --dev /dev --proc /proc --bind "$PWD" "$PWD" /bin/sh -c ': > written'`
	return probe(ctx, config, nested, func(cause error) error {
		return fault.Unavailable.Wrap(cause, "Bubblewrap does not start inside the sandbox, so an agent that confines its own shell can run no command. "+
			"It must be installed under /usr, and be allowed user namespaces there too. %s", appArmorRemedy)
	})
}

// probe runs a script that must make the file "written".
func probe(ctx context.Context, config Config, script string, failed func(cause error) error) error {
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
	process, err := box.Start(Command{Args: []string{"/bin/sh", "-c", script}, Env: []string{"PATH=/usr/local/bin:/usr/bin:/bin"}, Dir: box.Writable(dir, Dir+"/probe")})
	if fault.CodeOf(err) == fault.Unavailable {
		return err
	} else if err != nil {
		return unusable(err)
	}
	defer process.Stop(0)
	defer context.AfterFunc(ctx, func() { process.Stop(0) })()
	_, _ = io.Copy(io.Discard, process)
	if process.ExitCode() != 0 {
		return failed(errors.Join(ctx.Err(), errors.New(strings.TrimSpace(process.Stderr()))))
	}
	if _, err := os.Stat(filepath.Join(dir, "written")); err != nil {
		return failed(err)
	}
	return nil
}

func unusable(cause error) error {
	remedy := "Allow unprivileged user namespaces: set the sysctl user.max_user_namespaces above 0. " + appArmorRemedy +
		" In Docker, add --security-opt seccomp=unconfined, apparmor=unconfined and systempaths=unconfined."
	if strings.Contains(cause.Error(), "Unknown option") {
		remedy = "Install bubblewrap 0.10 or later."
	}
	return fault.Unavailable.Wrap(cause, "The sandbox does not start. %s Or pass --unsandboxed to run agents without confinement.", remedy)
}
