package connect

import (
	"debug/buildinfo"
	"os/exec"
	"path/filepath"
	"runtime/debug"
)

// Companion is the program that has only the hook, and so starts in a third of the time. It is installed beside gatehouse.
const Companion = "gatehouse-hook"

// HookProgram returns the companion beside this gatehouse, or else gatehouse, which has the same hook.
func HookProgram(gatehouse string) string {
	companion, err := exec.LookPath(filepath.Join(filepath.Dir(gatehouse), Companion))
	if err != nil || !isThisVersion(companion) {
		return gatehouse
	}
	return companion
}

// isThisVersion is false of a program that an upgrade left behind.
func isThisVersion(program string) bool {
	own, ok := debug.ReadBuildInfo()
	other, err := buildinfo.ReadFile(program)
	return ok && err == nil && other.Main.Path == own.Main.Path && other.Main.Version == own.Main.Version
}
