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
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported/hosted"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/identity/oidc"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/installation"
	"github.com/gatehouse-agents/gatehouse/internal/run"
	"github.com/gatehouse-agents/gatehouse/internal/webhook/slack"
)

// Config is what an operator chooses.
type Config struct {
	DataDir string
	// DatabaseURL is empty for a private Postgres in DataDir.
	DatabaseURL string
	// PoolSize is 0 for the default.
	PoolSize int32
	// Adopt has a server join a folder and a database that do not match.
	Adopt bool
	// JWT has an empty Secret for the one kept in DataDir.
	JWT auth.JWTConfig
	// OIDC is the zero value without company sign-in.
	OIDC oidc.Config
	// PublicURL is where people reach the server, for links. It may be empty.
	PublicURL string
	// Slack is the zero value in all but a server that has its tokens.
	Slack slack.Config

	AskTimeout time.Duration
	MaxPending int
	// CallerRate and MaxSubscriptions are 0 for no limit, and RetentionDays is 0 to keep everything.
	CallerRate, MaxSubscriptions, RetentionDays int

	// TemplateDir is the profile that new ones are copied from. It may be empty.
	TemplateDir string
	Runs        run.Config
	// AgentsFile names other ACP programs. It may be empty.
	AgentsFile string
}

// Agents returns the settings of the agents, with those of AgentsFile.
func (c Config) Agents() (agents agent.Config, err error) {
	agents = c.Runs.Agents
	if agents.DataDir, err = filepath.Abs(c.DataDir); err != nil {
		return agents, fmt.Errorf("find the data folder: %w", err)
	}
	agents.Programs, err = agent.LoadPrograms(c.AgentsFile, hosted.IDs())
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
	case c.PoolSize < 0 || c.PoolSize == 1 || c.PoolSize > 1000:
		return errors.New("--database-pool-size must be from 2 to 1000")
	case c.MaxPending < 1:
		return errors.New("--max-pending must be at least 1")
	}
	return c.Slack.Check()
}

// OpenJWT returns the signer and verifier of users' tokens. It needs no database, and makes no file.
func (c Config) OpenJWT() (*auth.JWT, error) {
	if c.JWT.Secret != "" {
		return auth.NewJWT(c.JWT)
	}
	if c.DataDir == "" {
		return nil, errNoDataDir
	}
	kept, err := os.ReadFile(c.secretPath())
	if errors.Is(err, fs.ErrNotExist) {
		if folder, err := installation.ReadFolder(c.DataDir); err == nil && !folder.Exists() {
			return nil, folder.None()
		}
		return nil, fmt.Errorf("the data folder has no JWT secret; if the server has GATEHOUSE_JWT_SECRET, set it here too: %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("read the JWT secret: %w", err)
	}
	c.JWT.Secret = strings.TrimSpace(string(kept))
	return auth.NewJWT(c.JWT)
}

func (c Config) secretPath() string { return filepath.Join(c.DataDir, installation.SecretFile) }

// makeSecret leaves a secret that is there. Of processes that race, all get the same: a link never replaces the winner's file.
func (c Config) makeSecret() error {
	if _, err := os.Stat(c.secretPath()); err == nil {
		return nil
	}
	if err := installation.Keep(c.secretPath(), rand.Text()+rand.Text(), os.Link); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("make the JWT secret: %w", err)
	}
	return nil
}
