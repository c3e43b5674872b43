package copilot

import "golang.org/x/sys/unix"

// process returns a process's arguments, each ended by a zero byte, and its parent. One that is gone has neither.
func process(pid int) (arguments string, parent int) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return "", 0
	}
	raw, _ := unix.SysctlRaw("kern.procargs2", pid)
	return string(raw), int(info.Eproc.Ppid)
}
