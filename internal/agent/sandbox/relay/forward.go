package relay

import (
	"io"
	"os"
	"syscall"
	"time"
)

// Address is where a confined relay listens. It keeps off 127.0.0.1, so that NO_PROXY can exempt it and nothing else.
const Address = "127.77.0.1:7777"

// inheritedListenerFD is where a relay with no sandbox listens.
const inheritedListenerFD = LifelineFD + 1

func listen() (int, error) {
	if !confined() {
		syscall.CloseOnExec(inheritedListenerFD)
		return inheritedListenerFD, syscall.SetNonblock(inheritedListenerFD, false)
	}
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return 0, err
	}
	syscall.CloseOnExec(fd)
	if err := syscall.Bind(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 77, 0, 1}, Port: 7777}); err != nil {
		return 0, err
	}
	return fd, syscall.Listen(fd, syscall.SOMAXCONN)
}

func forward(listener int, socket string) {
	for {
		client, _, err := syscall.Accept(listener)
		if err != nil { // out of descriptors
			time.Sleep(50 * time.Millisecond)
			continue
		}
		go carry(client, socket)
	}
}

func carry(clientFD int, socket string) {
	_ = syscall.SetsockoptInt(clientFD, syscall.IPPROTO_TCP, syscall.TCP_NODELAY, 1) // Or a streamed reply waits for acknowledgements.
	client := polled(clientFD)
	defer func() { _ = client.Close() }()
	serverFD, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return
	}
	err = syscall.Connect(serverFD, &syscall.SockaddrUnix{Name: socket})
	server := polled(serverFD)
	defer func() { _ = server.Close() }()
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, client)
		if open, err := server.SyscallConn(); err == nil { // It may be closed, and its number reused.
			_ = open.Control(func(fd uintptr) { _ = syscall.Shutdown(int(fd), syscall.SHUT_WR) })
		}
	}()
	_, _ = io.Copy(client, server)
}

// polled returns a file that holds no thread while it waits, and whose Close ends the wait.
func polled(fd int) *os.File {
	_ = syscall.SetNonblock(fd, true) // It fails only on a bad descriptor, as the first read then does.
	return os.NewFile(uintptr(fd), "connection")
}
