package relay

import (
	"os"
	"strconv"
	"syscall"
)

// isolate keeps the relay, and every descriptor that it inherited, from the program.
func isolate() error {
	open, err := os.ReadDir("/proc/self/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	if _, _, failure := syscall.Syscall(syscall.SYS_PRCTL, syscall.PR_SET_DUMPABLE, 0, 0); failure != 0 {
		return failure
	}
	return err
}
