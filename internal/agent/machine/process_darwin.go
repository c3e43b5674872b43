package machine

import (
	"encoding/binary"
	"io/fs"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// ProcessOf looks at a process.
func ProcessOf(pid int) Process {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	raw, _ := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < 4 {
		return Process{}
	}
	// That is the count of arguments, the program's path, padding, the arguments and the variables.
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	count := min(len(words), int(binary.NativeEndian.Uint32(raw)))
	return Process{ID: pid, Args: words[:count], Parent: int(info.Eproc.Ppid), Began: time.Unix(info.Proc.P_starttime.Unix())}
}

func changed(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctimespec.Unix())
	}
	return time.Now()
}
