package claudecode

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

// layer is one file of settings.
type layer struct {
	gjson.Result
	path string
	err  error
}

// layers are the settings that Claude Code reads when it starts in a folder. In each list, the first has the last word.
type layers struct {
	managed, local []layer
	// remote is the copy of what an organization sets on claude.ai, and state is .claude.json.
	remote, project, user, state layer
}

func managedFolder(system string) string {
	if system == "darwin" {
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

func stateFile() string {
	home, _ := os.UserHomeDir() // Without one, there is no such file.
	return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json")
}

func readLayers(site agent.Site, managed string) layers {
	l := layers{
		user:   readLayer(site.File),
		remote: readLayer(filepath.Join(filepath.Dir(site.File), "remote-settings.json")),
		state:  readLayer(stateFile()),
	}
	dropIns, _ := os.ReadDir(filepath.Join(managed, "managed-settings.d")) // Most machines have none.
	for _, entry := range slices.Backward(dropIns) {
		if name := entry.Name(); strings.HasSuffix(name, ".json") && name[0] != '.' {
			l.managed = append(l.managed, readLayer(filepath.Join(managed, "managed-settings.d", name)))
		}
	}
	l.managed = append(l.managed, readLayer(filepath.Join(managed, "managed-settings.json")))
	if site.Cwd == "" {
		return l
	}
	if shared := filepath.Join(site.Cwd, ".claude", "settings.json"); shared != site.File {
		l.project = readLayer(shared)
	}
	// Local settings are also read at the top of the repository, and shared ones are not.
	top, _ := machine.RepositoryOf(site.Cwd)
	for _, folder := range slices.Compact([]string{top, site.Cwd}) {
		l.local = append(l.local, readLayer(filepath.Join(folder, ".claude", "settings.local.json")))
	}
	return l
}

// readLayer reads a file as Claude Code does: with no comments, and with the last of two equal keys.
func readLayer(path string) layer {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return layer{path: path}
	}
	f, unreadable := settings.ParseJSON(string(text))
	if err := cmp.Or(err, unreadable); err != nil {
		return layer{path: path, err: fmt.Errorf("%s: %w", path, err)}
	}
	tidy, err := json.Marshal(decoded(f.Get("").Raw))
	return layer{gjson.ParseBytes(tidy), path, err}
}

func decoded(text string) (value any) {
	_ = json.Unmarshal([]byte(text), &value) // It has been parsed once already.
	return value
}

// policies are the settings of the machine and the organization.
func (l layers) policies() []layer { return append([]layer{l.remote}, l.managed...) }

// personal are the settings that a user or a repository can write.
func (l layers) personal() []layer { return append(slices.Clip(l.local), l.project, l.user) }

// deciding returns the first of the layers that sets a key, and its value.
func deciding(key string, among ...layer) (path string, value gjson.Result) {
	for _, l := range among {
		if value := l.Get(key); value.Exists() {
			return l.path, value
		}
	}
	return "", gjson.Result{}
}
