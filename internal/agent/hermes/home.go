package hermes

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/safefs"
)

const (
	configFile   = "config.yaml"
	envFile      = ".env"
	soulFile     = "SOUL.md"
	skillsFolder = "skills"

	// Beside the homes, where no agent reaches.
	locksFolder   = ".locks"
	stagingFolder = ".staging"

	lockPatience = 30 * time.Second
	lockRetry    = 3 * time.Millisecond
)

// Home is the folder of one profile. Agents can write in their homes, so nothing found there is trusted: see plainFS.
type Home struct {
	// Store is the server's folder that holds every home.
	Store string
	// Path is the home's place in Store, with slashes.
	Path string
}

// Dir is the home's folder, which is HERMES_HOME.
func (h Home) Dir() string { return filepath.Join(h.Store, h.Path) }

// Exists reports whether the home was created.
func (h Home) Exists() bool {
	_, err := os.Lstat(h.Dir())
	return err == nil
}

// Open opens the home, and refuses a link on the way, which could lead to another user's.
func (h Home) Open() (*os.Root, error) { return safefs.OpenRoot(h.Store, h.Path) }

// Commit lets the caller record a change, while the home is locked and before
// anything is written. Nothing changes unless it calls write.
type Commit[T any] func(before, after T, write func() error) error

// view reads from a home. Writes are atomic, so it needs no lock.
func view[T any](h Home, look func(files fs.FS) (T, error)) (none T, err error) {
	defer fault.While("read a profile's files", &err)
	root, err := h.Open()
	if err != nil {
		return none, err
	}
	defer func() { _ = root.Close() }()
	return look(plainFS{root})
}

// edit changes a home while no other goroutine or process does.
func (h Home) edit(ctx context.Context, change func(files plainFS) error) error {
	return h.locked(ctx, func() error {
		root, err := h.Open()
		if err != nil {
			return err
		}
		defer func() { _ = root.Close() }()
		return change(plainFS{root})
	})
}

func (h Home) locked(ctx context.Context, work func() error) (err error) {
	defer fault.While("change a profile's files", &err)
	if err := os.MkdirAll(filepath.Join(h.Store, locksFolder), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(h.Store, locksFolder, h.privateName()))
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, lockRetry); ctx.Err() != nil && err != nil {
		return fault.Unavailable.Wrap(err, "the profile is being changed by another request; try again")
	} else if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	return work()
}

// privateName names the home's lock and its staging folder.
func (h Home) privateName() string {
	sum := sha256.Sum256([]byte(h.Path))
	return hex.EncodeToString(sum[:16])
}

// Remove deletes the home and all that it holds.
func (h Home) Remove(ctx context.Context) error {
	return h.locked(ctx, func() error {
		store, err := os.OpenRoot(h.Store)
		if err != nil {
			return err
		}
		defer func() { _ = store.Close() }()
		return store.RemoveAll(h.Path)
	})
}

const byteOrderMark = "\ufeff"

// displayText makes a file's bytes fit for JSON and for Postgres.
func displayText(data []byte) string {
	text := strings.ToValidUTF8(strings.TrimPrefix(string(data), byteOrderMark), "\ufffd")
	return strings.ReplaceAll(text, "\x00", "")
}

func checkText(name, text string) error {
	if strings.ContainsRune(text, 0) || strings.ToValidUTF8(text, "") != text {
		return fault.InvalidInput.New("%s is not UTF-8 text; save it as UTF-8, without NUL bytes", name)
	}
	return checkSize(name, len(text))
}
