package sandbox

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"syscall"
	"time"
)

const (
	relayCommand      = "sandbox-relay"
	inheritedListener = "inherited"
	lifelineFD        = 3
	listenerFD        = 4
	exitNotStarted    = 127 // as in a shell
)

// Main returns at once, unless this process was started as a sandbox's relay:
// the first process inside, which starts the program, carries its loopback
// connections to the socket, and takes everything with it when it exits.
// Call it first in main, and in the TestMain of tests that start sandboxes.
func Main() {
	if len(os.Args) < 5 || os.Args[1] != relayCommand {
		return
	}
	code, err := relay(os.Args[2], os.Args[3], os.Args[4:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "gatehouse "+relayCommand+":", err)
		code = exitNotStarted
	}
	syscall.Exit(code)
}

func relay(address, socket string, args []string) (int, error) {
	if err := isolateRelay(); err != nil {
		return 0, err
	}
	listener, err := listen(address)
	if err != nil {
		return 0, err
	}
	go forward(listener, socket)
	child, err := syscall.ForkExec(args[0], args, &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}})
	if err != nil {
		return 0, fmt.Errorf("starting %s: %w", args[0], err)
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.NewFile(lifelineFD, "lifeline"))
		_ = syscall.Kill(0, syscall.SIGKILL)
		syscall.Exit(128 + int(syscall.SIGKILL)) // as process 1, it outlives its own signal
	}()
	for { // orphans are ours to reap
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if pid == child {
			return exitCode(status), nil
		}
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return 0, err
		}
	}
}

func exitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

func listen(address string) (net.Listener, error) {
	if address != inheritedListener {
		return net.Listen("tcp", address)
	}
	file := os.NewFile(listenerFD, "listener")
	defer closeAll(file)
	return net.FileListener(file)
}

func forward(listener net.Listener, socket string) {
	for {
		client, err := listener.Accept()
		if err != nil { // out of descriptors
			time.Sleep(50 * time.Millisecond)
			continue
		}
		go func() {
			defer func() { _ = client.Close() }()
			server, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
			if err != nil {
				return
			}
			defer func() { _ = server.Close() }()
			go func() {
				_, _ = io.Copy(server, client)
				_ = server.CloseWrite()
			}()
			_, _ = io.Copy(client, server)
		}()
	}
}
