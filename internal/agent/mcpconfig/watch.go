package mcpconfig

import (
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
)

const keepNotes = 7 * 24 * time.Hour

// Watch is the files, there or missing, that an agent reads only as it starts or as a session does.
// Only a folder's age shows that no file has gone from it, and any work in the project ends that. So the hook takes a note first.
type Watch struct {
	Agent   machine.Process
	Session string
	Files   []string
}

// Note is for each call, before it runs. Once it has seen a change, the note is gone for good.
func (w Watch) Note() {
	name, ok := w.noteFile()
	switch {
	case !ok || w.isNoted():
	case w.isUntouched():
		machine.MakeRoomFor(name, keepNotes)
		_ = os.WriteFile(name, []byte(w.state()), 0o600) // Without it, the person is only asked twice.
	default:
		_ = os.Remove(name) // There may be none.
	}
}

// Kept reports whether the files are those that the agent loaded, with none gone or swapped.
func (g Gateway) Kept(w Watch) bool {
	return g.AfterCall || g.Loaded(w.Agent, w.Files...) && (w.isUntouched() || w.isNoted())
}

// Untouched is Kept for files that the agent may read again at any time, which no note can vouch for.
func (g Gateway) Untouched(by machine.Process, files ...string) bool {
	return g.AfterCall || Watch{Agent: by, Files: files}.isUntouched()
}

func (w Watch) isUntouched() bool { return !slices.ContainsFunc(w.Files, w.Agent.MayHaveSeenOther) }

func (w Watch) isNoted() bool {
	name, ok := w.noteFile()
	note, _ := os.ReadFile(name) // What cannot be read holds nothing.
	return ok && string(note) == w.state() && w.Agent.IsOlderThan(name)
}

func (w Watch) noteFile() (string, bool) {
	name, ok := machine.NoteFile("settings", w.Session, strconv.Itoa(w.Agent.ID))
	return name, ok && w.Session != "" && w.Agent.ID != 0
}

func (w Watch) state() string {
	var parts []string
	for _, file := range w.Files {
		text, _ := os.ReadFile(file) // A folder has none.
		parts = append(parts, file, strconv.FormatBool(machine.Exists(file)), string(text))
	}
	return machine.Digest(parts...)
}
