//go:build !linux

package relay

func startLimited(_ limits, start func() (int, error)) (int, error) { return start() }
