package installation

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

// Intent is what a command may do about a folder and a database that are not yet a pair.
type Intent int

// Each allows what those before it do.
const (
	// Use acts on an installation that exists.
	Use Intent = iota
	// SetUp also makes a new one.
	SetUp
	// Adopt also joins a folder and a database that do not match.
	Adopt
)

// database is what a database shows of its installation.
type database struct {
	id       string
	inFolder bool
	migrated bool
	// served says that a server has run on it, which always leaves profiles in its folder.
	served bool
}

func readDatabase(ctx context.Context, db *postgres.DB) (d database, err error) {
	var hasTable bool
	err = db.Pool.QueryRow(ctx, `SELECT to_regclass('profiles') IS NOT NULL AND to_regclass('goose_db_version') IS NOT NULL, to_regclass('installation') IS NOT NULL`).
		Scan(&d.migrated, &hasTable)
	if err == nil && hasTable {
		err = db.Pool.QueryRow(ctx, `SELECT coalesce(min(id), ''), coalesce(bool_or(in_folder), false) FROM installation`).Scan(&d.id, &d.inFolder)
	}
	if err == nil && d.migrated && d.id == "" {
		err = db.Pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM callers) OR EXISTS (SELECT FROM audit_entries)
			OR EXISTS (SELECT FROM profiles WHERE id <> 'shared_lite') OR EXISTS (SELECT FROM admin_events WHERE actor_user_id <> 'cli')`).Scan(&d.served)
	}
	if err != nil {
		return d, fmt.Errorf("read which installation the database belongs to: %w", err)
	}
	return d, nil
}

// mismatch names why the two are not a pair, or is empty.
func mismatch(f Folder, d database) string {
	switch {
	case f.HadDatabase() && !d.migrated:
		return "the folder belongs to an installation, but the database is empty"
	case f.ID != "" && d.id == "":
		return fmt.Sprintf("the folder belongs to installation %s, and the database does not", f.ID)
	case f.ID != "" && f.ID != d.id:
		return fmt.Sprintf("the folder belongs to installation %s, and the database to another, %s", f.ID, d.id)
	case f.ID == "" && d.inFolder:
		return fmt.Sprintf("the database belongs to installation %s, whose data folder is another", d.id)
	case d.served && !f.hasProfiles:
		return "the database belongs to an installation, but the folder has none of its files"
	}
	return ""
}

func admit(ctx context.Context, db *postgres.DB, path string, intent Intent) (Folder, database, error) {
	f, err := ReadFolder(path)
	if err != nil {
		return f, database{}, err
	}
	d, err := readDatabase(ctx, db)
	if err != nil {
		return f, d, err
	}
	if cause := mismatch(f, d); cause != "" && intent != Adopt {
		return f, d, fmt.Errorf("the data folder %s and the database do not match: %s. Check --data-dir and --database-url, or restore both from one backup. "+
			"If one of them is lost for good, `gatehouse serve --adopt` joins these two", path, cause)
	}
	if intent == Use && !d.migrated {
		return f, d, fmt.Errorf("there is %w in the database of %s: check --data-dir and --database-url, or set one up with `gatehouse serve`", ErrNone, path)
	}
	return f, d, nil
}

// Check refuses a folder and a database that are not one installation. It changes neither.
func Check(ctx context.Context, db *postgres.DB, path string) error {
	_, _, err := admit(ctx, db, path, Use)
	return err
}

// Open migrates the database and ties the folder to it, unless it refuses the two, and then it changes neither.
func Open(ctx context.Context, db *postgres.DB, path string, intent Intent) error {
	return db.Alone(ctx, func(migrate func() error) error {
		f, d, err := admit(ctx, db, path, intent)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(path, 0o700); err != nil {
			return fmt.Errorf("make the data folder (choose another with --data-dir): %w", err)
		}
		tied := d.inFolder && f.ID == d.id
		if err := migrate(); err != nil || tied {
			return err
		}
		if !d.migrated {
			slog.InfoContext(ctx, "setting up a new installation", "folder", path)
		}
		if err := tie(ctx, db, path, cmp.Or(d.id, rand.Text())); err != nil {
			return fmt.Errorf("tie the data folder to its database: %w", err)
		}
		return nil
	})
}

func tie(ctx context.Context, db *postgres.DB, path, id string) error {
	if _, err := db.Pool.Exec(ctx, `INSERT INTO installation (id, in_folder) VALUES ($1, false) ON CONFLICT DO NOTHING`, id); err != nil {
		return err
	}
	if err := Keep(filepath.Join(path, idFile), id, os.Rename); err != nil {
		return err
	}
	_, err := db.Pool.Exec(ctx, `UPDATE installation SET in_folder = true`)
	return err
}

// Keep writes a line to a private file, whole and durably. place, such as os.Rename, gives the file its name.
func Keep(path, line string, place func(from, to string) error) error {
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	staged, err := os.CreateTemp(dir.Name(), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(staged.Name()) }()
	_, err = staged.WriteString(line + "\n")
	if err := errors.Join(err, staged.Sync(), staged.Close()); err != nil {
		return err
	}
	if err := place(staged.Name(), path); err != nil {
		return err
	}
	return dir.Sync()
}
