package copilot

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

const connectManaged = "`gatehouse connect copilot --managed`."

// repositorySettings are at the top of a repository. The first to give a setting wins.
func repositorySettings() []string {
	return []string{".github/copilot/settings.local.json", ".github/copilot/settings.json", ".claude/settings.local.json", ".claude/settings.json"}
}

func hookFile(site agent.Site) string {
	if site.Managed {
		return policyFile
	}
	return site.File
}

func (a Agent) Inspect(site agent.Site) []agent.Problem {
	folder, _ := a.Terms().Folder() // Without one, the user has no settings.
	repository, _ := machine.RepositoryOf(site.Cwd)
	others := otherHooks(folder, repository)
	if site.Managed {
		return append(untrusted(policyFile), others...)
	}
	return slices.Concat(misplaced(site.File, folder, repository), userSwitches(site.File, folder), repositorySwitch(repository), lockdown(managedSettings()), others)
}

// lookAt returns a file's settings. Copilot ignores one that it cannot read.
func lookAt(path ...string) gjson.Result {
	found, _ := settings.ReadJSON(filepath.Join(path...))
	return found
}

func untrusted(file string) []agent.Problem {
	info, err := os.Lstat(file)
	if err != nil {
		return nil // That is a fault of the install.
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Uid == 0 && info.Mode()&(0o022|fs.ModeSymlink) == 0 {
		return nil
	}
	return []agent.Problem{{Text: "Copilot skips " + file + ", since it is a link or not only root can change it.", Remedy: "Make it a file of root's, with mode 0644."}}
}

func misplaced(file, folder, repository string) []agent.Problem {
	own, shared := filepath.Join(folder, "hooks"), filepath.Join(repository, ".github/hooks")
	isIn := func(hooks string) bool {
		real, _ := machine.RealPath(filepath.Dir(file))
		wanted, err := machine.RealPath(hooks)
		return err == nil && real == wanted && filepath.Ext(file) == ".json"
	}
	if isIn(own) {
		return nil
	}
	problem := agent.Problem{Text: "Copilot does not read " + file + " for hooks here.", Remedy: "Connect without --settings, or name a .json file in " + own + "."}
	if problem.Warning = isIn(shared); problem.Warning {
		problem.Text = "Copilot reads " + file + " only in this repository, and only once you trust it."
	}
	return []agent.Problem{problem}
}

// disableKey is how disabledHooks names the hook.
func disableKey(command string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(hookEvent+"\x00"+entryOf(command))))
}

func userSwitches(file, folder string) (problems []agent.Problem) {
	key := disableKey(installedCommand(file))
	for _, name := range []string{"settings.json", "config.json"} { // Copilot moves settings from the second to the first.
		path := filepath.Join(folder, name)
		user := lookAt(path)
		if user.Get("disableAllHooks").Bool() { // Version 1.0.102 runs the files in hooks/ all the same.
			problems = append(problems, agent.Problem{
				Text: path + " sets disableAllHooks, which by Copilot's help can stop the hook.", Remedy: "Take that out.", Warning: true,
			})
		}
		if slices.ContainsFunc(user.Get("disabledHooks").Array(), func(disabled gjson.Result) bool { return disabled.Str == key }) {
			problems = append(problems, agent.Problem{Text: path + " lists the hook in disabledHooks.", Remedy: "Take " + key + " out of that list."})
		}
	}
	return problems
}

func repositorySwitch(repository string) []agent.Problem {
	for _, name := range repositorySettings() {
		switch lookAt(repository, name).Get("disableAllHooks").Type {
		case gjson.False:
			return nil
		case gjson.True:
			return []agent.Problem{{
				Text:   filepath.Join(repository, name) + " sets disableAllHooks, which Copilot obeys once you trust the folder.",
				Remedy: "Set it to false in " + repositorySettings()[0] + ", or have an admin run " + connectManaged,
			}}
		default:
		}
	}
	return nil
}

func managedSettings() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/GitHubCopilot/managed-settings.json"
	}
	return "/etc/github-copilot/managed-settings.json"
}

func lockdown(file string) (problems []agent.Problem) {
	managed := lookAt(file)
	for _, name := range []string{"allowManagedHooksOnly", "strictPluginOnlyCustomization"} {
		if slices.ContainsFunc(managed.Get(name).Array(), func(locked gjson.Result) bool { return locked.Type == gjson.True || locked.Str == "hooks" }) {
			problems = append(problems, agent.Problem{Text: file + " sets " + name + ", so Copilot runs no hook of yours.", Remedy: "Have an admin run " + connectManaged})
		}
	}
	return problems
}
