package audit

import "syscall"

// yieldToPostgres gives up the CPU once. Linux queues a local Postgres behind the thread that woke it,
// which would go on with other checks for its whole time slice while the group waits.
func yieldToPostgres() { _, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }
