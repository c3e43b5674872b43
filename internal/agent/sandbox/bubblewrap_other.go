//go:build !linux

package sandbox

import (
	"os"
	"path/filepath"
	"syscall"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

func (b *Box) startConfined(Command) (*Process, error) {
	return nil, fault.Unavailable.New("The sandbox needs Linux. Run the worker on Linux, or pass --unsandboxed to run agents without confinement.")
}

func openPath(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func realPath(file *os.File) (string, error) { return filepath.EvalSymlinks(file.Name()) }

func onMainThread() bool { return false }
