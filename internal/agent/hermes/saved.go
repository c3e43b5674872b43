package hermes

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Hermes saves what is too long for its model, and tells the model to read the file:
// tool results in the temporary folder, and web pages and subagents' reports in its home.
// Versions after 0.19 keep the tool results there too.
const savedInTmp = "hermes-results"

var savedInHome = []string{"cache/web", "cache/delegation", "cache/spillover", "cache/terminal-output"}

// savedOutput maps those folders, as Hermes sees them, to their places on the server.
type savedOutput map[string]savedFolder

type savedFolder struct {
	in   Home
	name string
}

func keepOutput(s *agent.Stage) savedOutput {
	seen, kept := s.KeepInTmp(savedInTmp)
	saved := savedOutput{seen: {Home{Store: filepath.Dir(kept), Path: filepath.Base(kept)}, "."}}
	for _, name := range savedInHome {
		saved[s.HomePath+"/"+name] = savedFolder{runHome(s), name}
	}
	return saved
}

// isReadBy reports whether a check only reads saved output. A link there could lead anywhere, and does not count.
func (s savedOutput) isReadBy(check policy.Action) bool {
	if check.Type != policy.FileAccess || check.Access != policy.Read {
		return false
	}
	for seen, folder := range s {
		if rest, inside := strings.CutPrefix(check.Resource+"/", seen+"/"); inside && !strings.Contains(rest, "..") {
			_, err := view(folder.in, func(files fs.FS) (fs.FileInfo, error) { return fs.Stat(files, filepath.Join(folder.name, rest)) })
			return err == nil
		}
	}
	return false
}
