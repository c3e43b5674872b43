package client

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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

// IsCaller reports whether the token is a caller's, which can answer no request, as opposed to a user's.
func (c Config) IsCaller() bool { return strings.HasPrefix(c.Token, "gatehouse_") }

// String leaves the token out, so that printing a Config is safe.
func (c Config) String() string { return c.URL }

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
	var stored Config
	err = ReadPrivate(path, configVersion, &stored)
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrNotConfigured
	}
	return stored, err
}
