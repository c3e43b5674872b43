package claudecode

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

var notInSlug = regexp.MustCompile(`[^a-zA-Z0-9]`)

// notes are the plans, and the memory and saved tool output of this project. Transcripts are not among them.
func notes(c agent.Call) []string {
	folders := []string{"plans"}
	// Memory goes by the repository, and a session by the folder where it began.
	projects := []string{notInSlug.ReplaceAllString(repositoryOf(c.Cwd), "-")}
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

// repositoryOf returns cwd itself if it is in no repository.
func repositoryOf(cwd string) string {
	for folder := cwd; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
	}
	return cwd
}
