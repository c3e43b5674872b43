package hermes

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

const keepShellRecords = 30 * 24 * time.Hour

// shellRecord is kept between the calls of a session whose shell has moved. Only a shell hook needs it: the plugin asks Hermes.
type shellRecord struct {
	Folders []string
	// Agent is the process that ran the hook. In another, the session has a new shell.
	Agent int
}

func shellFile(c agent.Call) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "gatehouse", "shells", fmt.Sprintf("%x.json", sha256.Sum256([]byte(c.Session)))), err
}

// shellOf returns where the session's shell may be. With a record that cannot be read, that is anywhere.
func shellOf(c agent.Call) Shell {
	start := c.Cwd
	if configured := os.Getenv("TERMINAL_CWD"); filepath.IsAbs(configured) {
		start = configured
	}
	home, _ := os.UserHomeDir() // Without one, a cd to ~ leads anywhere.
	shell := Shell{Folders: []string{start}, Home: home, Resolve: resolveExisting}
	if isFromPlugin(c) {
		return shell
	}
	file, noCache := shellFile(c)
	text, err := os.ReadFile(file)
	if noCache != nil || errors.Is(err, fs.ErrNotExist) {
		return shell
	}
	var record shellRecord
	if err != nil || json.Unmarshal(text, &record) != nil {
		record.Folders = nil
	}
	shell.Folders = record.Folders
	if record.Agent != os.Getppid() && len(record.Folders) > 0 && !slices.Contains(record.Folders, start) {
		shell.Folders = append(shell.Folders, start)
	}
	return shell
}

func resolveExisting(path string) (real string, exists bool) {
	if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
		return "", false
	}
	real, err := filepath.EvalSymlinks(path)
	return real, err == nil
}

// followShell records where an allowed call may leave the shell.
func followShell(c agent.Call) error {
	if isFromPlugin(c) {
		return nil
	}
	shell := shellOf(c)
	after := shell.After(c.Tool, c.Input)
	if slices.Equal(after, shell.Folders) {
		return nil
	}
	file, err := shellFile(c)
	if err == nil {
		removeOldRecords(filepath.Dir(file))
		text, _ := json.Marshal(shellRecord{after, os.Getppid()})
		err = errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, text, 0o600))
	}
	if err != nil {
		return fmt.Errorf("record the shell's folder: %w", err)
	}
	return nil
}

// removeOldRecords only saves space, so its failures do not matter.
func removeOldRecords(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepShellRecords {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
