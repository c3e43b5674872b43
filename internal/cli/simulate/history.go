package simulate

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// call is a recorded tool call, without its input, which may hold whole files.
type call struct {
	agent.Recorded
	actions []policy.Action
	// unreadable is why the hook would block it.
	unreadable error
}

// history is the calls in a folder of transcripts, oldest first.
type history struct {
	calls []call
	// sessions has the folder where each began.
	sessions map[string]string
	// skipped counts lines that could not be read, such as the last of a transcript that is being written.
	skipped int
	seen    map[string]bool
}

func readHistory(ctx context.Context, o Options) (*history, error) {
	files, err := transcriptsIn(o.Transcripts)
	if err != nil {
		return nil, fmt.Errorf("find %s's transcripts: %w; name their folder with --transcripts", o.Agent.Name(), err)
	}
	h := &history{sessions: map[string]string{}, seen: map[string]bool{}}
	for i, file := range files {
		o.Progress("Reading transcripts", i, len(files))
		if err := errors.Join(ctx.Err(), h.read(o.Agent, file, o.Since)); err != nil {
			return nil, err
		}
	}
	if len(h.calls) == 0 {
		return nil, fmt.Errorf("found no tool call of %s in %s, in %d transcripts; check --transcripts and --since", o.Agent.Name(), o.Transcripts, len(files))
	}
	slices.SortStableFunc(h.calls, func(a, b call) int { return a.Time.Compare(b.Time) })
	for _, c := range slices.Backward(h.calls) {
		h.sessions[c.Session] = c.Cwd
	}
	return h, nil
}

// transcriptsIn takes a folder, or one file.
func transcriptsIn(top string) (files []string, err error) {
	if top, err = filepath.EvalSymlinks(top); err != nil {
		return nil, err
	}
	err = filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
		if isTranscript := file == top || strings.EqualFold(filepath.Ext(file), ".jsonl"); isTranscript && err == nil && !entry.IsDir() {
			files = append(files, file)
		}
		return err
	})
	return files, err
}

func (h *history) read(from agent.Historian, path string, since time.Time) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("read a transcript: %w", err)
	}
	defer file.Close()
	for lines := bufio.NewReader(file); err == nil; {
		var line []byte
		line, err = lines.ReadBytes('\n')
		if line = bytes.Trim(line, "\ufeff \t\r\n"); len(line) == 0 {
			continue
		}
		calls, unreadable := from.Recorded(line)
		if unreadable != nil {
			h.skipped++
		}
		for _, recorded := range calls {
			if recorded.Transcript = path; !recorded.Time.Before(since) {
				h.add(from, recorded)
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return fmt.Errorf("read a transcript: %w", err)
	}
	return nil
}

// add counts a call once, though a resumed session repeats it.
func (h *history) add(from agent.Historian, recorded agent.Recorded) {
	if recorded.ID != "" && h.seen[recorded.ID] {
		return
	}
	actions, err := from.Actions(recorded.Call)
	// Each of these is cut from its whole line, which would stay in memory.
	recorded.Input, recorded.ID, recorded.Tool = nil, strings.Clone(recorded.ID), strings.Clone(recorded.Tool)
	recorded.Session, recorded.Cwd = strings.Clone(recorded.Session), strings.Clone(recorded.Cwd)
	for i := range actions {
		actions[i].Cwd = strings.Clone(actions[i].Cwd)
	}
	h.seen[recorded.ID] = true
	h.calls = append(h.calls, call{recorded, actions, err})
}
