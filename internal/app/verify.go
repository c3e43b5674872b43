package app

import (
	"context"
	"fmt"

	"github.com/gatehouse-agents/gatehouse/internal/gate/audit"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/installation"
)

// VerifyOptions say what VerifyAudit does besides comparing rows with their seals.
type VerifyOptions struct {
	Kept     audit.Head
	ReadOnly bool
	// DatabaseOnly leaves the data folder out, for an auditor who has just the database URL.
	DatabaseOnly bool
}

// VerifyAudit verifies the chain, after sealing the latest rows unless ReadOnly. It creates
// and migrates nothing, so that a mistyped folder or URL cannot pass as an intact, empty log.
func VerifyAudit(ctx context.Context, config Config, options VerifyOptions) (*audit.Report, error) {
	if !options.DatabaseOnly {
		if err := config.checkFolder(installation.Use); err != nil {
			return nil, fmt.Errorf("find the private database or the data folder: %w", err)
		}
	}
	url := config.DatabaseURL
	if url == "" {
		private, err := postgres.Attach(ctx, config.DataDir)
		if err != nil {
			return nil, err
		}
		defer func() { _ = private.Stop() }() // The report stands, however the shutdown goes.
		url = private.URL()
	}
	db, err := postgres.Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	if !options.DatabaseOnly {
		if err := installation.Check(ctx, db, config.DataDir); err != nil {
			return nil, err
		}
	}
	if err := db.CheckSchema(ctx); err != nil {
		return nil, err
	}
	chain := audit.NewChain(db)
	if !options.ReadOnly {
		if err := chain.Seal(ctx); err != nil {
			return nil, fmt.Errorf("seal the latest rows (or pass --read-only): %w", err)
		}
	}
	return chain.Verify(ctx, options.Kept)
}
