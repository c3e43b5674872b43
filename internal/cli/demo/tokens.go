package demo

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/identity"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
)

const (
	callerName    = "Laptop agent"
	tokenLifetime = 24 * time.Hour
	// A token with less than leastLeft to run is not worth printing again.
	leastLeft     = time.Hour
	tokensVersion = 1
)

// tokens are those that the demo printed. They lie beside its JWT secret, so that what was pasted into a shell outlasts a restart.
type tokens struct {
	Version int               `json:"version"`
	Users   map[string]string `json:"users"`
	Caller  string            `json:"caller"`
	// NotesApp is the id of the tool server that the demo registered.
	NotesApp string `json:"notesApp,omitempty"`
}

func tokensPath(a *app.App) string { return filepath.Join(a.Config.DataDir, "demo-tokens.json") }

func readTokens(a *app.App) (*tokens, error) {
	kept := &tokens{Version: tokensVersion, Users: map[string]string{}}
	if err := client.ReadPrivate(tokensPath(a), tokensVersion, kept); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return kept, nil
}

// renewUser replaces only a token that is missing or near its end.
func (t *tokens) renewUser(a *app.App, who auth.Identity) (err error) {
	if known, err := a.JWT.Verify(t.Users[who.UserID]); err == nil && time.Until(known.ExpiresAt) > leastLeft {
		return nil
	}
	who.ExpiresAt = time.Now().Add(tokenLifetime)
	t.Users[who.UserID], err = a.JWT.Sign(who)
	return err
}

// renewCaller replaces only a token that does not work.
func (t *tokens) renewCaller(ctx context.Context, a *app.App, owner auth.Principal) error {
	if _, err := a.Identity.Authenticate(ctx, t.Caller); fault.CodeOf(err) != fault.Unauthenticated {
		return err
	}
	issued, err := issueCaller(ctx, a, owner)
	if err == nil {
		t.Caller = issued.Token
	}
	return err
}

func issueCaller(ctx context.Context, a *app.App, owner auth.Principal) (*identity.Issued, error) {
	callers, err := a.Identity.Callers(ctx, owner, "", false, page.Request{First: page.MaxSize})
	if err != nil {
		return nil, err
	}
	for _, caller := range callers.Nodes {
		if caller.Name == callerName && caller.RevokedAt == nil && !caller.Hosted() {
			return a.Identity.RotateToken(ctx, owner, caller.ID, nil)
		}
	}
	return a.Identity.CreateCaller(ctx, owner, identity.NewCaller{Name: callerName, IsCurator: true, UseDefaultCallback: true})
}
