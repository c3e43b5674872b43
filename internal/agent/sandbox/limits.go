package sandbox

import (
	"cmp"
	"errors"
)

// Limits bound what one sandbox may use. A zero takes its value from DefaultLimits.
type Limits struct {
	// MemoryMiB is for all of its processes and temporary files together.
	MemoryMiB int
	// Processes counts threads too.
	Processes int
	TmpMiB    int
}

// DefaultLimits leave room for a compiler or a test suite.
var DefaultLimits = Limits{MemoryMiB: 4096, Processes: 1024, TmpMiB: 1024}

const mebibyte = 1 << 20

// Check refuses limits that are not sizes.
func (l Limits) Check() error {
	const most = 1 << 30
	if min(l.MemoryMiB, l.Processes, l.TmpMiB) < 1 || max(l.MemoryMiB, l.Processes, l.TmpMiB) > most {
		return errors.New("--sandbox-memory, --sandbox-processes and --sandbox-tmp must be from 1 to 1073741824")
	}
	return nil
}

func (l Limits) orDefaults() Limits {
	return Limits{
		MemoryMiB: cmp.Or(l.MemoryMiB, DefaultLimits.MemoryMiB),
		Processes: cmp.Or(l.Processes, DefaultLimits.Processes),
		TmpMiB:    cmp.Or(l.TmpMiB, DefaultLimits.TmpMiB),
	}
}
