package app

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/approval"
	"github.com/gatehouse-agents/gatehouse/internal/input"
	"github.com/gatehouse-agents/gatehouse/internal/oidc"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
	"github.com/gatehouse-agents/gatehouse/internal/run"
)

// Config is what an operator chooses.
type Config struct {
	DataDir string
	// DatabaseURL is empty for a private Postgres in DataDir.
	DatabaseURL string
	// JWT has an empty Secret for the one kept in DataDir.
	JWT auth.JWTConfig
	// OIDC is the zero value without company sign-in.
	OIDC oidc.Config
	// PublicURL is where people reach the server, for links. It may be empty.
	PublicURL string

	AskTimeout time.Duration
	MaxPending int
	// CallerRate and MaxSubscriptions are 0 for no limit, and RetentionDays is 0 to keep everything.
	CallerRate, MaxSubscriptions, RetentionDays int

	Profiles profile.Config
	Runs     run.Config
	// AgentsFile names other ACP programs. It may be empty.
	AgentsFile string
}

// Agents returns the settings of the agents, with those of AgentsFile.
func (c Config) Agents() (agents agent.Config, err error) {
	agents = c.Runs.Agents
	if agents.DataDir, err = filepath.Abs(c.DataDir); err != nil {
		return agents, err
	}
	agents.Programs, err = agent.LoadPrograms(c.AgentsFile)
	return agents, err
}

var errNoDataDir = errors.New("there is no home folder to keep data in; name a folder with --data-dir")

func (c Config) check() error {
	switch {
	case c.DataDir == "":
		return errNoDataDir
	case c.AskTimeout < time.Second || c.AskTimeout > approval.MaxTimeout:
		return errors.New("--ask-timeout must be from 1s to 24h")
	case c.PublicURL != "" && !input.IsWebURL(c.PublicURL):
		return errors.New("--public-url must start with https:// or http://")
	case c.CallerRate < 0 || c.MaxSubscriptions < 0:
		return errors.New("--caller-rate and --max-subscriptions must not be negative; 0 is no limit")
	case c.RetentionDays < 0 || c.RetentionDays > 36500:
		return errors.New("--retention-days must be from 1 to 36500, or 0 to keep everything")
	case c.MaxPending < 1:
		return errors.New("--max-pending must be at least 1")
	}
	return nil
}

// OpenJWT returns the signer and verifier of users' tokens. It needs no database.
func (c Config) OpenJWT() (*auth.JWT, error) {
	if c.JWT.Secret == "" {
		if c.DataDir == "" {
			return nil, errNoDataDir
		}
		var err error
		if c.JWT.Secret, err = keptSecret(filepath.Join(c.DataDir, "jwt-secret")); err != nil {
			return nil, fmt.Errorf("read or make the JWT secret: %w", err)
		}
	}
	return auth.NewJWT(c.JWT)
}

// keptSecret makes the file on first use. Of processes that race to, all get the same secret.
func keptSecret(path string) (string, error) {
	kept, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return strings.TrimSpace(string(kept)), err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	staged, err := os.CreateTemp(filepath.Dir(path), ".jwt-secret-*")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.Remove(staged.Name()) }()
	_, err = staged.WriteString(rand.Text() + rand.Text() + "\n")
	if err := errors.Join(err, staged.Sync(), staged.Close()); err != nil {
		return "", err
	}
	// Unlike a rename, a link never replaces the winner's file.
	if err := os.Link(staged.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	kept, err = os.ReadFile(path)
	return strings.TrimSpace(string(kept)), err
}
