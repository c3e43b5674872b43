// Package relay is the first process in a sandbox: it starts the program, carries its
// loopback connections to the server's socket, and takes everything with it when it exits.
//
// The relay is the server's own binary. It takes over during initialisation and imports little,
// not even net, so that it runs before the server's packages have spent some 20 ms on theirs.
package relay

import (
	"errors"
	"io"
	"os"
	"strconv"
	"sync"
	"syscall"
)

const (
	// Command is the relay's first argument. See Args.
	Command = "sandbox-relay"
	// LifelineFD is a socket whose other end the server holds. The relay exits when that
	// closes, and writes a byte once it is the only process left in its sandbox.
	LifelineFD = 3
	// ExitNotStarted is the status when the program could not be started, as in a shell.
	ExitNotStarted = 127
)

// Args are the relay's arguments, which the program and its own follow. The limits hold only in a sandbox, and 0 processes is none.
func Args(socket string, memoryBytes, processes int) []string {
	return []string{Command, socket, strconv.Itoa(memoryBytes), strconv.Itoa(processes)}
}

type limits struct{ memory, processes uint64 }

func init() {
	if len(os.Args) < 6 || os.Args[1] != Command {
		return
	}
	memory, _ := strconv.ParseUint(os.Args[3], 10, 64) // Args wrote them.
	processes, _ := strconv.ParseUint(os.Args[4], 10, 64)
	code, err := run(os.Args[2], limits{memory, processes}, os.Args[5:])
	if err != nil {
		_, _ = os.Stderr.WriteString("gatehouse " + Command + ": " + err.Error() + "\n")
		code = ExitNotStarted
	}
	syscall.Exit(code)
}

// confined reports whether this process has a sandbox around it, whose first process it then is.
func confined() bool { return os.Getpid() == 1 }

func run(socket string, l limits, args []string) (int, error) {
	if err := isolate(); err != nil {
		return 0, os.NewSyscallError("isolate the program", err)
	}
	listener, err := listen()
	if err != nil {
		return 0, os.NewSyscallError("listen on loopback", err)
	}
	child, err := startLimited(l, func() (int, error) {
		return syscall.ForkExec(args[0], args, &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}})
	})
	if err != nil {
		return 0, os.NewSyscallError("starting "+args[0], err)
	}
	go forward(listener, socket)
	lifeline := os.NewFile(LifelineFD, "lifeline")
	var ending sync.Mutex // Whichever end comes first gives the status.
	go func() {
		_, _ = io.Copy(io.Discard, lifeline)
		ending.Lock()
		_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL) // the group that it leads, or all of its sandbox
		syscall.Exit(128 + int(syscall.SIGKILL))        // as process 1, it outlives its own signal
	}()
	for { // orphans are ours to reap
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if pid == child {
			ending.Lock()
			if confined() && killAll() {
				_, _ = lifeline.Write([]byte{0}) // Without it the server waits for our exit.
			}
			return ExitCode(status), nil
		}
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return 0, os.NewSyscallError("wait for the program", err)
		}
	}
}

// killAll reports whether every other process in the sandbox is dead. Nothing but a sandbox's first process may call it.
func killAll() bool {
	for {
		if err := syscall.Kill(-1, syscall.SIGKILL); err != nil {
			return errors.Is(err, syscall.ESRCH)
		}
		if _, err := syscall.Wait4(-1, nil, 0, nil); err != nil && !errors.Is(err, syscall.EINTR) {
			return false
		}
	}
}

// ExitCode is 128 plus the signal's number for a process that a signal ended.
func ExitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}
