package machine

import (
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// ProcessOf looks at a process.
func ProcessOf(pid int) Process {
	const parentField, startField, tick = 1, 19, 10 * time.Millisecond
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])) // The name before them can hold anything.
	var up unix.Timespec
	if len(fields) <= startField || unix.ClockGettime(unix.CLOCK_BOOTTIME, &up) != nil {
		return Process{}
	}
	parent, _ := strconv.Atoi(fields[parentField])
	ticks, _ := strconv.Atoi(fields[startField])
	age := time.Duration(up.Nano()) - time.Duration(ticks+1)*tick // The count is rounded down.
	return Process{ID: pid, Args: strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00"), Parent: parent, Began: time.Now().Add(-age)}
}

func changed(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctim.Unix())
	}
	return time.Now()
}
