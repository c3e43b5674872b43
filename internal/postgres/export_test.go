package postgres

import (
	"context"
	"io/fs"
)

// Migrate is for tests that bring migrations of their own.
func Migrate(db *DB, ctx context.Context, files fs.FS) error {
	return db.Alone(ctx, func(func() error) error { return db.apply(ctx, files) })
}
