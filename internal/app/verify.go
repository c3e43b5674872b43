package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gatehouse-agents/gatehouse/internal/audit"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

// VerifyOptions say what VerifyAudit does besides comparing rows with their seals.
type VerifyOptions struct {
	Kept                      audit.Head
	ReadOnly, RebuildSketches bool
}

// VerifyAudit verifies the chain, after sealing the latest rows unless ReadOnly. It creates
// and migrates nothing, so that a mistyped folder or URL cannot pass as an intact, empty log.
func VerifyAudit(ctx context.Context, config Config, options VerifyOptions) (*audit.Report, error) {
	url := config.DatabaseURL
	if url == "" {
		if _, err := os.Stat(filepath.Join(config.DataDir, "postgres")); err != nil {
			return nil, fmt.Errorf("find the private database (name the server's --data-dir or --database-url): %w", err)
		}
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
	if err := db.CheckSchema(ctx); err != nil {
		return nil, err
	}
	chain := audit.NewChain(db)
	if !options.ReadOnly {
		if err := chain.Seal(ctx); err != nil {
			return nil, fmt.Errorf("seal the latest rows (or pass --read-only): %w", err)
		}
	}
	if options.RebuildSketches {
		if err := chain.RebuildSketches(ctx); err != nil {
			return nil, fmt.Errorf("rebuild the sketches: %w", err)
		}
	}
	return chain.Verify(ctx, options.Kept)
}
