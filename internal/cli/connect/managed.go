package connect

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
)

// A machine's record names its server and holds no token, since each user has a caller of their own.
const (
	managedRecords = "/etc/gatehouse/hooks"
	// machineSettings is its one key in Settings.
	machineSettings = "machine"
)

func managedRecordPath(host agent.Hook) string {
	return filepath.Join(managedRecords, host.ID()+".json")
}

// readManagedRecord returns nil if the machine has none.
func readManagedRecord(host agent.Hook) (*record, error) {
	text, err := os.ReadFile(managedRecordPath(host))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	r := &record{Settings: map[string]settings.Undo{}}
	if json.Unmarshal(text, r) != nil || r.Version != recordVersion {
		return nil, fmt.Errorf("%s is damaged, or from a later gatehouse", managedRecordPath(host))
	}
	return r, nil
}

func managedEdits(host agent.Hook, system string) []settings.Edit {
	if managed, ok := host.(agent.Managed); ok {
		return managed.ManagedEdits(system)
	}
	return nil
}

// managedHookConfig is HookConfig for the machine's hook, which takes the user's token and only the machine's server.
func managedHookConfig(host agent.Hook) (config client.Config, installed []string, _ error) {
	machine, err := readManagedRecord(host)
	if err != nil {
		return config, nil, err
	} else if machine == nil {
		return config, nil, fmt.Errorf("%s is missing; an admin must run `gatehouse connect %s --managed`", managedRecordPath(host), host.ID())
	}
	path, err := recordPath(host)
	if err != nil {
		return config, nil, err
	}
	if config, installed, err = HookConfig(host, path); err == nil && !sameServer(config.URL, machine.URL) {
		err = fmt.Errorf("this machine uses %s, and the stored token is another server's; run `gatehouse connect --status`", machine.URL)
	}
	return config, installed, err
}

// Machine describes the hook for every user of a machine.
type Machine struct {
	Host agent.Hook
	// Program is where gatehouse is on that machine, and System is its kind, such as "linux".
	URL, Program, System string
}

func (m Machine) edits() ([]settings.Edit, string, error) {
	edits := managedEdits(m.Host, m.System)
	switch {
	case len(edits) == 0:
		return nil, "", fmt.Errorf("%s has no machine-wide settings that can hold a hook", m.Host.Name())
	case !input.IsServerURL(m.URL):
		return nil, "", errors.New("name the server with --url or in GATEHOUSE_URL, such as https://gatehouse.example.com")
	case !filepath.IsAbs(m.Program):
		return nil, "", fmt.Errorf("--program: %q is not an absolute path", m.Program)
	}
	command, err := hookCommand(m.Host, m.Program, managedRecordPath(m.Host))
	return edits, command, err
}

func (r *record) text() string {
	text, _ := json.MarshalIndent(r, "", "  ") // It holds only text and a number.
	return string(text) + "\n"
}

// Files returns the text of each file, by its path, for a machine that has none of them.
func (m Machine) Files() (map[string]string, error) {
	edits, command, err := m.edits()
	if err != nil {
		return nil, err
	}
	files, r := map[string]string{}, &record{Version: recordVersion, URL: m.URL, Program: m.Program, Settings: map[string]settings.Undo{}}
	for _, c := range edits {
		r.undoOf(machineSettings).Note(c.Path, "")
		if files[c.Path], err = c.Add("", command, r.undoOf(machineSettings)); err != nil {
			return nil, fmt.Errorf("%s: %w", c.Path, err)
		}
	}
	files[managedRecordPath(m.Host)] = r.text()
	return files, nil
}

// Write puts the hook into this machine's settings, and returns their files.
func (m Machine) Write() ([]string, error) {
	edits, command, err := m.edits()
	if err != nil {
		return nil, err
	}
	if os.Geteuid() != 0 {
		return nil, errors.New("only root can write a machine's settings; use sudo, or --print for a fleet tool")
	}
	if err := onlyRootCanReplace(m.Program); err != nil {
		return nil, err
	}
	r, err := readManagedRecord(m.Host)
	if err != nil {
		return nil, err
	} else if r == nil {
		r = &record{Version: recordVersion, Settings: map[string]settings.Undo{}}
	}
	r.URL, r.Program = m.URL, m.Program
	files, err := planEdits(edits, command, r.undoOf(machineSettings), public)
	if err != nil {
		return nil, err
	}
	kept, err := edit(managedRecordPath(m.Host), public, func(string) (string, error) { return r.text(), nil })
	if err != nil {
		return nil, err
	}
	defer syscall.Umask(syscall.Umask(0o022)) // An agent may skip settings that it cannot read.
	files = append([]*file{kept}, files...)
	return namesOf(files), writeAll(files)
}

// onlyRootCanReplace refuses a program whose owner could switch the hook off, and run code as every user.
func onlyRootCanReplace(program string) error {
	real, err := filepath.EvalSymlinks(program)
	if err != nil {
		return fmt.Errorf("--program: %w", err)
	}
	for _, path := range []string{filepath.Dir(program), real} {
		for ; path != "/"; path = filepath.Dir(path) {
			info, err := os.Stat(path)
			if err != nil {
				return err
			}
			if stat, ok := info.Sys().(*syscall.Stat_t); !ok || !isRootsAlone(info.Mode(), stat.Uid, stat.Gid) {
				return fmt.Errorf("someone other than root can change %s, and so replace the hook; install gatehouse as root, in /usr/local/bin say, and run that copy", path)
			}
		}
	}
	return nil
}

// isRootsAlone passes a sticky folder, in which nobody can replace another's file.
func isRootsAlone(mode fs.FileMode, owner, group uint32) bool {
	isOpen := mode&0o002 != 0 || mode&0o020 != 0 && group != 0
	return owner == 0 && (!isOpen || mode.IsDir() && mode&fs.ModeSticky != 0)
}

// RemoveManaged takes the hook out of this machine's settings, and returns the files that changed.
func RemoveManaged(host agent.Hook) ([]string, error) {
	r, err := readManagedRecord(host)
	if err != nil || r == nil {
		return nil, err
	}
	r.undoOf(machineSettings)
	changed, err := r.unhook(func(string) []settings.Edit { return managedEdits(host, runtime.GOOS) })
	if err != nil {
		return nil, err
	}
	return append(changed, managedRecordPath(host)), os.Remove(managedRecordPath(host))
}
