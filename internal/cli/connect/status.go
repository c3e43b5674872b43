package connect

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

const reachTimeout = 6 * time.Second

// Status says whether an agent that starts here, with this shell's variables, is gated.
type Status struct {
	// Version is the agent's, if it is known. Files hold the hook, and URL is its server.
	Version, URL string
	Files        []string
	// These are the problems of each step.
	Install, Force, Reach []agent.Problem
}

// Stops reports whether one of the problems is more than a warning.
func Stops(problems []agent.Problem) bool {
	return slices.ContainsFunc(problems, func(p agent.Problem) bool { return !p.Warning })
}

// IsOn reports whether the hook is installed, in force and able to reach its server.
func (s Status) IsOn() bool { return !Stops(slices.Concat(s.Install, s.Force, s.Reach)) }

// IsConnected reports whether connect has left something for the agent, for this user or the machine.
func IsConnected(host agent.Hook) bool {
	path, _ := recordPath(host) // No home, no record.
	return machine.Exists(path) || machine.Exists(managedRecordPath(host))
}

// IsInstalled reports whether the agent is on this machine. An editor may bring one that is not on the PATH.
func IsInstalled(host agent.Hook) bool {
	_, notOnPath := exec.LookPath(host.Terms().Program)
	folder, _ := host.Terms().Folder()
	return notOnPath == nil || machine.Exists(folder)
}

// Check changes nothing, and needs no user's token. An error is a record that cannot be read.
func Check(ctx context.Context, o Options) (s Status, err error) {
	site := agent.Site{}
	if site.File, err = o.settingsPath(); err != nil {
		return s, err
	}
	path, err := recordPath(o.Host)
	if err != nil {
		return s, err
	}
	own, err := readRecord(path)
	if err != nil {
		return s, err
	}
	managed, err := readManagedRecord(o.Host)
	if err != nil {
		return s, err
	}
	edits := o.Host.Edits(site.File)
	if site.Managed = managed != nil; site.Managed {
		if s.Install = managed.checkManaged(o.Host); !Stops(s.Install) {
			s.Install = append(s.Install, own.checkBeside(managed, o.Host, edits)...)
		}
		edits = managedEdits(o.Host, runtime.GOOS)
	} else {
		s.Install = checkFiles(o.Host, edits, own.program(o.Executable), path, connectAgain(o.Host))
	}
	for _, edit := range edits {
		if machine.Exists(edit.Path) {
			s.Files = append(s.Files, edit.Path)
		}
	}
	site.Cwd, _ = os.Getwd() // Without one, there is no repository to look at.
	s.Version, s.Force = checkVersion(ctx, o.Host)
	site.Version = s.Version
	s.Force = append(s.Force, o.Host.Inspect(site)...)
	s.URL, s.Reach = own.URL, own.checkReach(ctx, o.Host, managed)
	return s, nil
}

// program is what the hook runs. A record that names none is from before the companion, and its hook runs gatehouse.
func (r *record) program(executable string) string {
	if filepath.Base(executable) == Companion {
		executable = filepath.Join(filepath.Dir(executable), "gatehouse")
	}
	return cmp.Or(r.Program, executable)
}

func connectAgain(host agent.Hook) string { return "Run `gatehouse connect " + host.ID() + "`." }

// checkManaged is checkFiles for a machine's record.
func (r *record) checkManaged(host agent.Hook) []agent.Problem {
	remedy := "Have an admin run `gatehouse connect " + host.ID() + " --managed`."
	return checkFiles(host, managedEdits(host, runtime.GOOS), r.Program, managedRecordPath(host), remedy)
}

// checkBeside looks at a user's settings on a machine whose own hold the hook.
func (r *record) checkBeside(managed *record, host agent.Hook, edits []settings.Edit) []agent.Problem {
	if host.Terms().NeedsUsersCopy {
		return checkFiles(host, edits, managed.Program, managedRecordPath(host), connectAgain(host))
	}
	if len(r.Settings) > 0 {
		return agent.Warn(connectAgain(host), "Your own settings hold the hook too, so it may ask twice.")
	}
	return nil
}

func checkFiles(host agent.Hook, edits []settings.Edit, program, config, remedy string) []agent.Problem {
	command, err := hookCommand(host, program, config)
	if err = cmp.Or(err, settings.Installed(edits, command)); err != nil {
		return agent.Stop(remedy, "%v.", err)
	}
	if _, err := exec.LookPath(program); err != nil {
		return agent.Stop(remedy, "The hook's program, %s, cannot be run.", program)
	}
	if filepath.Base(program) == Companion && !isThisVersion(program) {
		return agent.Warn("Upgrade both. "+remedy, "The hook's program, %s, is of another version than this gatehouse.", program)
	}
	return nil
}

func (r *record) checkReach(ctx context.Context, host agent.Hook, managed *record) []agent.Problem {
	if r.Token == "" {
		return agent.Stop(connectAgain(host), "No token is stored for it.")
	}
	remove := "`gatehouse connect " + host.ID() + " --remove`"
	if managed != nil && !sameServer(managed.URL, r.URL) {
		return agent.Stop("Run "+remove+", and connect again.", "This machine uses %s, and the stored token is for %s.", managed.URL, r.URL)
	}
	ctx, cancel := context.WithTimeout(ctx, reachTimeout)
	defer cancel()
	switch works, err := r.tokenWorks(ctx); {
	case err != nil:
		return agent.Stop("Start the server or mend the way to it. To work without Gatehouse, run "+remove+".", "Every call is blocked, since %v.", err)
	case !works:
		return agent.Stop(connectAgain(host), "Every call is blocked, since the caller is revoked or has expired.")
	}
	return nil
}
