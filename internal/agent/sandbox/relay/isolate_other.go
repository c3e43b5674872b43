//go:build !linux

package relay

import "syscall"

func isolate() error {
	syscall.CloseOnExec(LifelineFD)
	return nil
}
