package connect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
)

const recordVersion = 1

// record is a host's private file: what its hook needs, and what Remove needs.
// An agent may get to read it, so it never holds a user's token.
type record struct {
	Version int    `json:"version"`
	URL     string `json:"url"`
	Token   string `json:"token,omitempty"`
	// CallerID is empty for a caller that was registered elsewhere.
	CallerID string `json:"callerId,omitempty"`
	// Program is the gatehouse that the hook runs.
	Program string `json:"program,omitempty"`
	// Settings has an entry for each settings file that holds the hook.
	Settings map[string]settings.Undo `json:"settings,omitempty"`
}

func recordPath(host agent.Hook) (string, error) {
	base, err := os.UserConfigDir()
	return filepath.Join(base, "gatehouse", "hooks", host.ID()+".json"), err
}

// readRecord returns an empty record if there is none.
func readRecord(path string) (*record, error) {
	r := &record{}
	if err := client.ReadPrivate(path, recordVersion, r); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if r.Version = recordVersion; r.Settings == nil {
		r.Settings = map[string]settings.Undo{}
	}
	return r, nil
}

func (r *record) config() client.Config { return client.Config{URL: r.URL, Token: r.Token} }

// HookConfig returns the server and token of a hook: the named file's, else the variables, else the host's own file's.
// installed are that file and the settings that hold the hook.
func HookConfig(host agent.Hook, path string) (config client.Config, installed []string, err error) {
	if path == managedRecordPath(host) {
		return managedHookConfig(host)
	}
	if config = client.FromEnvironment(); path != "" || config.URL == "" || config.Token == "" {
		if path == "" {
			if path, err = recordPath(host); err != nil {
				return config, nil, client.ErrNotConfigured
			}
		}
		r, err := readRecord(path)
		if err != nil {
			return config, nil, err
		}
		config, installed = r.config(), []string{path}
		for file := range r.Settings {
			for _, edit := range host.Edits(file) {
				installed = append(installed, edit.Path)
			}
		}
	}
	if config.Token == "" {
		return config, nil, fmt.Errorf("no server is configured; run `gatehouse connect %s --url URL`, or set GATEHOUSE_URL and GATEHOUSE_TOKEN", host.ID())
	}
	if !config.IsCaller() {
		return config, nil, fmt.Errorf("the hook needs a caller's token: with a user's, the agent could approve its own requests; run `gatehouse connect %s`", host.ID())
	}
	return config, installed, nil
}
