// Package installation ties a data folder to its database, so that neither is used with a stranger.
package installation

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Neither file is hidden, or the documented backup would leave it out.
const (
	idFile = "installation"
	// SecretFile holds the generated JWT secret.
	SecretFile = "jwt-secret"
)

// ErrNone says that there is nothing to act on.
var ErrNone = errors.New("no Gatehouse installation")

// Folder is what a data folder shows of its installation.
type Folder struct {
	Path string
	// ID is empty until the folder is tied to a database.
	ID string
	// HasDatabase says that it holds a private Postgres.
	HasDatabase            bool
	hasProfiles, hasSecret bool
	isEmpty                bool
}

// ReadFolder changes nothing. A folder that is missing shows nothing.
func ReadFolder(path string) (Folder, error) {
	folder := Folder{Path: path}
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return folder, nil
	} else if err != nil {
		return folder, fmt.Errorf("read the data folder (choose another with --data-dir): %w", err)
	}
	id, err := os.ReadFile(filepath.Join(path, idFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return folder, fmt.Errorf("read the data folder's id: %w", err)
	}
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(path, name))
		return err == nil || errors.Is(err, fs.ErrPermission) // Whoever opens it will name that.
	}
	folder.ID, folder.isEmpty = strings.TrimSpace(string(id)), len(entries) == 0
	folder.HasDatabase, folder.hasProfiles, folder.hasSecret = has("postgres/PG_VERSION"), has("homes/.locks") || has("homes/shared"), has(SecretFile)
	return folder, nil
}

// HadDatabase reports whether the folder's files belong with some database, here or elsewhere.
func (f Folder) HadDatabase() bool { return f.ID != "" || f.hasProfiles }

// Exists reports whether anything of an installation is in the folder.
func (f Folder) Exists() bool { return f.HadDatabase() || f.HasDatabase || f.hasSecret }

// IsEmpty reports whether the folder is there, and holds nothing.
func (f Folder) IsEmpty() bool { return f.isEmpty }

// None is the refusal of a folder that has no installation.
func (f Folder) None() error {
	return fmt.Errorf("there is %w in %s: give the server's --data-dir, or set one up with `gatehouse serve`", ErrNone, f.Path)
}

// NoPrivateDatabase is the refusal of a folder that does not hold the database that it is taken to.
func (f Folder) NoPrivateDatabase() error {
	if !f.HadDatabase() {
		return f.None()
	}
	return fmt.Errorf("the data folder %s holds no private database, so its installation uses an outside one: give the server's --database-url, or restore the database from a backup", f.Path)
}
