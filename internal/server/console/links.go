package console

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

// LinkLifetime is how long a one-time link can be used.
const LinkLifetime = 10 * time.Minute

// Links are one-time admin sign-ins. They are rows, so that a link works once across all replicas.
type Links struct{ DB *postgres.DB }

// Issue returns a link to the console at base. The code is in the fragment, which reaches no log or referrer.
func (l *Links) Issue(ctx context.Context, base string) (string, error) {
	code := rand.Text()
	_, err := l.DB.Pool.Exec(ctx, `
		WITH expired AS (DELETE FROM sign_in_links WHERE expires_at < now())
		INSERT INTO sign_in_links (code_hash, expires_at) VALUES ($1, now() + $2::interval)`, hashOf(code), LinkLifetime)
	if err != nil {
		return "", fmt.Errorf("store a sign-in link: %w", err)
	}
	return base + "/#code=" + code, nil
}

func (l *Links) redeem(ctx context.Context, code string) error {
	used, err := l.DB.Pool.Exec(ctx, `DELETE FROM sign_in_links WHERE code_hash = $1 AND expires_at > now()`, hashOf(code))
	if err != nil {
		return fmt.Errorf("redeem a sign-in link: %w", err)
	}
	if used.RowsAffected() == 0 {
		return fault.Unauthenticated.New("this link was used already or has expired; paste a token from `gatehouse token`, or restart the server for a new link")
	}
	return nil
}

func hashOf(code string) []byte {
	hash := sha256.Sum256([]byte(code))
	return hash[:]
}
