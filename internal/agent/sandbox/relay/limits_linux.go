package relay

import (
	"os"
	"strconv"
	"syscall"
	"time"
)

const (
	rlimitProcesses = 6 // RLIMIT_NPROC, which package syscall lacks
	// ownThreads are kept for the relay, since Go ends a process that cannot start a thread.
	ownThreads    = 32
	watchInterval = 100 * time.Millisecond
)

// startLimited has the program inherit its limits. They are set here, inside the sandbox's user namespace,
// because the kernel holds all of the user's processes to a limit that was in force when the namespace was made.
func startLimited(l limits, start func() (int, error)) (int, error) {
	if !confined() {
		return start()
	}
	// Not RLIMIT_AS: Go, Node and Java reserve far more addresses than they use.
	if err := lower(syscall.RLIMIT_DATA, l.memory, l.memory); err != nil {
		return 0, err
	}
	go watchMemory(l.memory)
	if l.processes == 0 {
		return start()
	}
	if err := lower(rlimitProcesses, l.processes, l.processes+ownThreads); err != nil {
		return 0, err
	}
	child, err := start()
	if err != nil {
		return 0, err
	}
	return child, lower(rlimitProcesses, l.processes+ownThreads, l.processes+ownThreads)
}

// lower keeps a hard limit that is stricter already.
func lower(resource int, soft, hard uint64) error {
	var now syscall.Rlimit
	if err := syscall.Getrlimit(resource, &now); err != nil {
		return err
	}
	return syscall.Setrlimit(resource, &syscall.Rlimit{Cur: min(soft, now.Max), Max: min(hard, now.Max)})
}

// watchMemory ends the sandbox once it holds too much in all. Only a cgroup could refuse the memory, and few processes may make one.
func watchMemory(limit uint64) {
	gauge := newMemoryGauge()
	for range time.Tick(watchInterval) {
		if gauge.exceeds(limit) {
			_, _ = os.Stderr.WriteString("gatehouse " + Command + ": the sandbox used more than " + strconv.FormatUint(limit>>20, 10) + " MiB (--sandbox-memory)\n")
			syscall.Exit(128 + int(syscall.SIGKILL)) // The kernel kills the rest.
		}
	}
}
