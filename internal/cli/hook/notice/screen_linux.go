package notice

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// shells stand between an agent and its hook.
var shells = []string{"sh", "ash", "dash", "bash", "zsh", "ksh", "fish"}

// agentScreen returns nil unless the agent's standard error is a terminal. The controlling terminal
// would not do: some agents start a hook without one, and under an editor it is the editor's.
func agentScreen() *screen {
	pid := os.Getppid()
	for name, parent := processOf(pid); slices.Contains(shells, name); name, parent = processOf(pid) {
		pid = parent
	}
	path, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/2", pid))
	if !strings.HasPrefix(path, "/dev/pts/") && !strings.HasPrefix(path, "/dev/tty") {
		return nil
	}
	return openScreen(path)
}

// processOf returns no name for a process that is gone.
func processOf(pid int) (name string, parent int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	for line := range strings.Lines(string(status)) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ":\t"); key {
		case "Name":
			name = value
		case "PPid":
			parent, _ = strconv.Atoi(value)
		}
	}
	return name, parent
}

func openScreen(path string) *screen {
	fd, err := unix.Open(path, unix.O_WRONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	s := &screen{file: os.NewFile(uintptr(fd), path)}
	modes, noModes := unix.IoctlGetTermios(fd, unix.TCGETS)
	size, noSize := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
	if noModes == nil && noSize == nil && modes.Lflag&unix.TOSTOP == 0 { // With TOSTOP, writing could stop the hook.
		s.rows, s.columns, s.isDrawnOn = int(size.Row), int(size.Col), modes.Lflag&unix.ICANON == 0
		if hasRoom := s.rows >= 4 && s.columns > 0; hasRoom || !s.isDrawnOn {
			return s
		}
	}
	s.close()
	return nil
}
