package app

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/identity/oidc"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/installation"
)

// opening is how a command comes to an installation.
type opening struct {
	intent       installation.Intent
	startPrivate func(context.Context, string) (*postgres.Private, error)
	// lasting is for a process that runs until it is stopped.
	lasting bool
}

// Open is for a server, and sets an installation up if there is none. With no database URL, it holds the data folder's private Postgres.
func Open(ctx context.Context, config Config) (*App, error) {
	how := opening{intent: installation.SetUp, startPrivate: postgres.StartPrivate, lasting: true}
	if config.Adopt {
		how.intent = installation.Adopt
	}
	return open(ctx, config, how)
}

// Attach is for a command that acts on an existing installation. It shares a private Postgres that a server holds.
func Attach(ctx context.Context, config Config) (*App, error) {
	return open(ctx, config, opening{intent: installation.Use, startPrivate: postgres.Attach})
}

// AttachWorker is Attach for a process that runs until it is stopped.
func AttachWorker(ctx context.Context, config Config) (*App, error) {
	return open(ctx, config, opening{intent: installation.Use, startPrivate: postgres.Attach, lasting: true})
}

// AttachOrSetUp is Attach for a command that may come before the first start.
func AttachOrSetUp(ctx context.Context, config Config) (*App, error) {
	return open(ctx, config, opening{intent: installation.SetUp, startPrivate: postgres.Attach})
}

// checkFolder refuses what needs no database to refuse, before a private one is made.
func (c Config) checkFolder(intent installation.Intent) error {
	if c.DataDir == "" {
		return errNoDataDir
	}
	folder, err := installation.ReadFolder(c.DataDir)
	if err != nil || intent == installation.Adopt {
		return err
	}
	lacksPrivate := c.DatabaseURL == "" && !folder.HasDatabase
	// With the database and the secret elsewhere, a folder holds nothing until a server starts.
	mayBeEmpty := c.JWT.Secret != "" && folder.IsEmpty()
	mustExist := intent == installation.Use
	switch {
	case lacksPrivate && folder.HadDatabase(), lacksPrivate && mustExist:
		return folder.NoPrivateDatabase()
	case mustExist && !folder.Exists() && !mayBeEmpty:
		return folder.None()
	}
	return nil
}

func (a *App) connect(ctx context.Context, how opening) (err error) {
	if a.Config.DataDir, err = filepath.Abs(a.Config.DataDir); err != nil {
		return fmt.Errorf("find the data folder: %w", err)
	}
	if err := a.Config.checkFolder(how.intent); err != nil {
		return err
	}
	if a.Issuer, err = oidc.Open(ctx, a.Config.OIDC, a.Config.JWT); err != nil {
		return err
	} else if a.Issuer != nil {
		a.Config.JWT.Company = &a.Issuer.Company
	}
	if a.Config.JWT.Secret != "" {
		if a.JWT, err = auth.NewJWT(a.Config.JWT); err != nil {
			return err
		}
	}
	url := a.Config.DatabaseURL
	if url == "" {
		if a.private, err = how.startPrivate(ctx, a.Config.DataDir); err != nil {
			return err
		}
		url = a.private.URL()
	}
	if a.DB, err = postgres.ConnectWith(ctx, url, postgres.Options{PoolSize: a.Config.PoolSize, Reserve: how.lasting}); err != nil {
		return err
	}
	if err := installation.Open(ctx, a.DB, a.Config.DataDir, how.intent); err != nil {
		return err
	}
	if how.lasting {
		a.loops = append(a.loops, a.watchClock)
	}
	if a.JWT == nil {
		a.JWT, err = a.Config.folderJWT(how.intent)
	}
	return err
}

// folderJWT makes the folder's secret only for who may set up. Were another command to make
// one beside a server that has its own, `token` would go on to print tokens that do not work.
func (c Config) folderJWT(intent installation.Intent) (*auth.JWT, error) {
	if intent != installation.Use {
		if err := c.makeSecret(); err != nil {
			return nil, err
		}
	}
	signer, err := c.OpenJWT()
	if errors.Is(err, fs.ErrNotExist) {
		return auth.NewJWT(auth.JWTConfig{Secret: rand.Text() + rand.Text()}) // Such a command meets no user's token.
	}
	return signer, err
}

func (a *App) watchClock(ctx context.Context) {
	now := postgres.NewAlarm()
	now.Ring("")
	now.Loop(ctx, 10*time.Minute, "compare the clock with the database's", func(ctx context.Context) error {
		skew, err := a.DB.ClockSkew(ctx)
		if skew.Matters() {
			slog.WarnContext(ctx, "clock skew: tokens, requests and rules will expire at the wrong time; synchronise both machines, as with NTP", "clock", skew.String())
		}
		return err
	})
}
