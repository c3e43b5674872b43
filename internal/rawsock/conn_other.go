//go:build !linux

package rawsock

import "net"

// Wrap returns plain, since only Linux keeps its raw system calls stable.
func Wrap(plain net.Conn) net.Conn { return plain }
