package claudecode

import (
	"path/filepath"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

var notInSlug = lazy.Regexp(`[^a-zA-Z0-9]`)

// notes are the plans, and the memory and saved tool output of this project. Transcripts are not among them.
func notes(c agent.Call) []string {
	folders := []string{"plans"}
	// Memory goes by the repository, and a session by the folder where it began.
	repository, _ := machine.RepositoryOf(c.Cwd)
	projects := []string{notInSlug.ReplaceAllString(repository, "-")}
	if c.Transcript != "" {
		projects = append(projects, filepath.Base(filepath.Dir(c.Transcript)))
	}
	for _, project := range projects {
		if project != "" && filepath.IsLocal(project) {
			folders = append(folders, "projects/"+project+"/memory", "projects/"+project+"/*/tool-results")
		}
	}
	return folders
}
