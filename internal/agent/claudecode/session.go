package claudecode

import (
	"bufio"
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

// session is what decides which skills a running Claude Code has.
type session struct {
	// home is the user's own folder of settings, and folders are those of the project, each named .claude.
	home    string
	folders []string
	// variables are the values of a skill's placeholders, such as {CLAUDE_PROJECT_DIR}.
	variables map[string]string
	// began is when the program started, if that is known.
	began time.Time
	// These say that it was started with skills that the hook cannot find.
	hasUnseenFolders, hasUnseenPlugins, hasUnseenPreloads bool
}

func sessionOf(c agent.Call) session {
	home, err := Agent{}.Terms().Folder()
	project := os.Getenv("CLAUDE_PROJECT_DIR")
	s := session{
		home: home, hasUnseenFolders: err != nil || !filepath.IsAbs(cmp.Or(project, c.Cwd)),
		variables:        map[string]string{"{CLAUDE_PROJECT_DIR}": project, "{CLAUDE_SESSION_ID}": c.Session},
		hasUnseenPlugins: os.Getenv("CLAUDE_CODE_PLUGIN_DIRS")+os.Getenv("CLAUDE_CODE_PLUGIN_SEED_DIR") != "",
	}
	for _, folder := range []string{project, c.Cwd} {
		for ; filepath.IsAbs(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			s.folders = append(s.folders, filepath.Join(folder, ".claude"))
		}
	}
	added := addedFolders(c.Transcript)
	s.folders = append(s.folders, added...)
	if pid, err := strconv.Atoi(os.Getenv("CLAUDE_PID")); err == nil {
		record, _ := settings.ReadJSON(filepath.Join(home, "sessions", strconv.Itoa(pid)+".json")) // Not every version keeps one.
		if began := record.Get("startedAt"); began.Exists() {
			s.began = time.UnixMilli(began.Int())
		}
		flags := strings.Join(machine.ProcessOf(pid).Args, " ")
		s.hasUnseenFolders = s.hasUnseenFolders || strings.Contains(flags, "--add-dir") && len(added) == 0
		s.hasUnseenPlugins = s.hasUnseenPlugins || strings.Contains(flags, "--plugin-dir") || strings.Contains(flags, "--plugin-url")
		s.hasUnseenPreloads = strings.Contains(flags, "--agents") && strings.Contains(flags, `"skills"`)
	}
	return s
}

// roots are the folders that can hold skills, commands and subagents.
func (s session) roots() []string {
	roots := append([]string{filepath.Join(managedFolder(runtime.GOOS), ".claude"), s.home}, s.folders...)
	return slices.Compact(slices.Sorted(slices.Values(roots)))
}

// addedFolders reads a transcript for the folders that were added to the session, and those below the project where it came upon skills.
func addedFolders(transcript string) (folders []string) {
	file, err := os.Open(transcript)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	for lines := bufio.NewReader(file); err == nil; {
		var line []byte
		line, err = lines.ReadBytes('\n')
		if !bytes.Contains(line, []byte(`"additionalWorkingDirectories"`)) && !bytes.Contains(line, []byte(`"dynamic_skill"`)) {
			continue
		}
		attachment := gjson.GetBytes(line, "attachment")
		for _, folder := range attachment.Get("snapshot.additionalWorkingDirectories").Array() {
			folders = append(folders, filepath.Join(folder.Str, ".claude"))
		}
		if skills := attachment.Get("skillDir").Str; skills != "" {
			folders = append(folders, filepath.Dir(skills))
		}
	}
	return folders
}

func ownProcess() machine.Process {
	pid, _ := strconv.Atoi(os.Getenv("CLAUDE_PID")) // No process has the number 0.
	return machine.ProcessOf(pid)
}
