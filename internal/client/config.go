package client

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const configVersion = 1

// ErrNotConfigured says that neither the variables nor the file name a server and a token.
var ErrNotConfigured = errors.New("no server is configured; set GATEHOUSE_URL and GATEHOUSE_TOKEN")

// Config names a server, and who calls it.
type Config struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// String leaves the token out, so that printing a Config is safe.
func (c Config) String() string { return c.URL }

// storedConfig is the config file.
type storedConfig struct {
	Version int    `json:"version"`
	URL     string `json:"url"`
	Token   string `json:"token"`
}

// FromEnvironment returns GATEHOUSE_URL and GATEHOUSE_TOKEN, either of which may be empty.
func FromEnvironment() Config {
	return Config{URL: strings.TrimSpace(os.Getenv("GATEHOUSE_URL")), Token: strings.TrimSpace(os.Getenv("GATEHOUSE_TOKEN"))}
}

// ConfigPath returns where the config file is kept.
func ConfigPath() (string, error) {
	base, err := os.UserConfigDir()
	return filepath.Join(base, "gatehouse", "config.json"), err
}

// Load returns the variables, with what they lack taken from the config file.
// The file's token is only ever sent to the file's server.
func Load() (Config, error) {
	given := FromEnvironment()
	if given.URL != "" && given.Token != "" {
		return given, nil
	}
	kept, err := readConfig()
	if err != nil {
		return Config{}, err
	}
	if given.URL != "" && strings.TrimRight(given.URL, "/") != strings.TrimRight(kept.URL, "/") {
		return Config{}, errors.New("GATEHOUSE_URL is not the server of the saved token; set GATEHOUSE_TOKEN too")
	}
	return Config{URL: kept.URL, Token: cmp.Or(given.Token, kept.Token)}, nil
}

func readConfig() (Config, error) {
	path, err := ConfigPath()
	if err != nil {
		return Config{}, ErrNotConfigured
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Config{}, ErrNotConfigured
	case err != nil:
		return Config{}, err
	case runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0:
		return Config{}, fmt.Errorf("%s holds a token, and other users can open it; run chmod 600 on it", path)
	}
	text, err := os.ReadFile(path) //nolint:gosec // the user's own config folder
	if err != nil {
		return Config{}, err
	}
	var stored storedConfig
	// The parser's error would quote the file, which holds a token.
	if json.Unmarshal(text, &stored) != nil {
		return Config{}, fmt.Errorf(`%s is not JSON of the form {"version": 1, "url": "...", "token": "..."}`, path)
	}
	if stored.Version > configVersion {
		return Config{}, fmt.Errorf("%s has format version %d, and this program reads %d; upgrade gatehouse", path, stored.Version, configVersion)
	}
	return Config{URL: stored.URL, Token: stored.Token}, nil
}

// Save replaces the config file in one step, readable by its owner alone.
func (c Config) Save() error {
	path, err := ConfigPath()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	staged, err := os.CreateTemp(filepath.Dir(path), ".config-*") // renameio does not build for Windows
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(staged.Name()) }()
	err = json.NewEncoder(staged).Encode(storedConfig{Version: configVersion, URL: c.URL, Token: c.Token})
	if err := errors.Join(err, staged.Sync(), staged.Close()); err != nil {
		return err
	}
	return os.Rename(staged.Name(), path)
}
