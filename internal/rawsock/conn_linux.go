package rawsock

import (
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// stream is a TCP or Unix socket. net/http uses CloseWrite so that a refusal is not lost to a reset.
type stream interface {
	net.Conn
	syscall.Conn
	CloseWrite() error
}

type conn struct {
	stream
	raw     syscall.RawConn
	in, out transfer
}

// Wrap returns a connection that behaves as plain does. Go's poller still does the waiting, and keeps the deadlines.
func Wrap(plain net.Conn) net.Conn {
	socket, ok := plain.(stream)
	if !ok {
		return plain
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return plain
	}
	c := &conn{stream: socket, raw: raw}
	c.in.attempt = func(fd uintptr) bool { return c.in.call(unix.SYS_RECVFROM, fd, 0) }
	c.out.attempt = func(fd uintptr) bool {
		for c.out.call(unix.SYS_SENDTO, fd, unix.MSG_NOSIGNAL) {
			if c.out.errno != 0 || len(c.out.rest) == 0 {
				return true
			}
		}
		return false
	}
	return c
}

func (c *conn) Read(into []byte) (int, error) {
	if len(into) == 0 {
		return c.stream.Read(into)
	}
	count, err := c.in.run(c.raw.Read, into)
	if count == 0 && err == nil {
		return 0, io.EOF
	}
	return count, c.describe("read", err)
}

func (c *conn) Write(from []byte) (int, error) {
	count, err := c.out.run(c.raw.Write, from)
	return count, c.describe("write", err)
}

// describe words an error as package net does, since net/http goes by its Op.
func (c *conn) describe(op string, err error) error {
	if err == nil {
		return nil
	}
	if polled, ok := errors.AsType[*net.OpError](err); ok {
		err = polled.Err
	} else {
		err = os.NewSyscallError(op, err)
	}
	return &net.OpError{Op: op, Net: c.LocalAddr().Network(), Source: c.LocalAddr(), Addr: c.RemoteAddr(), Err: err}
}

// transfer is one direction. It holds the call in progress, so that a call allocates no closure.
type transfer struct {
	mu      sync.Mutex
	rest    []byte
	errno   syscall.Errno
	attempt func(fd uintptr) (done bool)
}

func (t *transfer) run(poll func(func(uintptr) bool) error, buffer []byte) (count int, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.rest = buffer
	if err = poll(t.attempt); err == nil && t.errno != 0 {
		err = t.errno
	}
	count, t.rest = len(buffer)-len(t.rest), nil
	return count, err
}

// call moves what it can of rest, and reports false if the socket is not ready.
func (t *transfer) call(trap, fd, flags uintptr) bool {
	for {
		var moved uintptr
		//nolint:gosec // The kernel stays within the length.
		moved, _, t.errno = unix.RawSyscall6(trap, fd, uintptr(unsafe.Pointer(unsafe.SliceData(t.rest))), uintptr(len(t.rest)), flags|unix.MSG_DONTWAIT, 0, 0)
		if t.errno == 0 {
			t.rest = t.rest[moved:]
		}
		if t.errno != unix.EINTR {
			return t.errno != unix.EAGAIN
		}
	}
}
