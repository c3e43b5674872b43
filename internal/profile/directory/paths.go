package directory

import (
	"os"
	"path/filepath"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/safefs"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const maxPath = 1024

// kernelFolders lead into the server's own process and disks.
var kernelFolders = []string{"/proc", "/sys", "/dev"}

// resolve returns the real path of a folder that may be granted.
func (s *Service) resolve(path string, access policy.Access) (string, error) {
	if err := input.Text("path", path, maxPath); err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) {
		return "", fault.InvalidInput.New("the path %q is not absolute; start it with /", path)
	}
	resolved, err := realPath(path)
	if info, statErr := os.Stat(resolved); err != nil || statErr != nil || !info.IsDir() {
		return "", fault.InvalidInput.New("%q is not a folder that the server can reach; create or mount it first", path)
	}
	if err := input.Text("the path, with its links resolved,", resolved, maxPath); err != nil {
		return "", err
	}
	return resolved, s.checkOverlap(resolved, access)
}

func (s *Service) checkOverlap(path string, access policy.Access) error {
	if overlap(path, s.dataDir) {
		return fault.InvalidInput.New("the folder overlaps the server's data folder, which holds every user's profiles; grant one outside it")
	}
	if s.templateDir != "" && access == policy.Write && overlap(path, s.templateDir) {
		return fault.InvalidInput.New("the folder overlaps the Hermes template, which no agent may write; grant it for reading, or grant another")
	}
	for _, folder := range kernelFolders {
		if overlap(path, folder) {
			return fault.InvalidInput.New("%s cannot be granted; grant a folder of ordinary files", folder)
		}
	}
	return nil
}

func realPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		var err error
		if path, err = filepath.Abs(path); err != nil {
			return "", err
		}
	}
	return filepath.EvalSymlinks(path)
}

func overlap(a, b string) bool { return safefs.Inside(a, b) || safefs.Inside(b, a) }
