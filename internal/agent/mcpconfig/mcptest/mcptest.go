// Package mcptest is for tests of what an agent has loaded.
package mcptest

import (
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
)

// Start returns an agent that is newer than every file so far, and older than every later change.
func Start(args ...string) machine.Process {
	defer time.Sleep(25 * time.Millisecond) // A file's time cannot be set, and lags the clock by up to a tick.
	return machine.Process{ID: 1, Args: args, Began: time.Now()}
}
