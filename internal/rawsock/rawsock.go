// Package rawsock reads and writes sockets without telling Go's scheduler.
//
// A write wakes the peer, and one on the same machine often takes the writer's CPU. The scheduler then takes the
// call for a blocked one: it moves the work to another thread, and watches for more such calls every 20 µs.
// That costs a busy server a tenth of its checks, and gains nothing, since these sockets never block.
package rawsock

import "net"

// Listener applies Wrap to what it accepts.
type Listener struct{ net.Listener }

// Accept returns the next connection.
func (l Listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	return Wrap(accepted), err
}
