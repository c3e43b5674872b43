//go:build !darwin

package copilot

import (
	"fmt"
	"os"
	"strings"
)

// process returns a process's arguments, each ended by a zero byte, and its parent. One that is gone has neither.
func process(pid int) (arguments string, parent int) {
	raw, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	_, _ = fmt.Sscan(rest, &parent)
	return string(raw), parent
}
