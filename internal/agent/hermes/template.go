package hermes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// Template is a profile to copy from. It is only ever read.
type Template struct {
	open       func() (*os.Root, error)
	embedded   fs.FS
	withoutEnv bool
	// disposable copies are made again for each run, so they need not survive a crash.
	disposable bool
}

// TemplateIn is the Hermes profile in a folder that the operator named.
func TemplateIn(dir string) Template {
	return Template{open: func() (*os.Root, error) { return os.OpenRoot(dir) }}
}

// TemplateOf is a profile that is built into the program.
func TemplateOf(files fs.FS) Template { return Template{embedded: files} }

// Inspect reports what a copy would take and leave, and writes nothing.
func (t Template) Inspect() (_ Report, err error) {
	defer fault.While("inspect a profile", &err)
	return t.copyTo(nil)
}

func (t Template) copyTo(target *os.Root) (Report, error) {
	c := &copier{source: t.embedded, target: target, withoutEnv: t.withoutEnv, room: maxCopySize}
	if t.embedded == nil {
		root, err := t.open()
		if err != nil {
			return Report{}, fault.InvalidInput.Wrap(err, "the folder to copy the profile from cannot be opened; name one that holds a %s", configFile)
		}
		defer func() { _ = root.Close() }()
		c.source = plainFS{root}
	}
	err := c.copyAll()
	return c.Report, err
}

// Create makes the home from a template, unless it exists. The copy is staged
// and renamed, so that nobody sees half of it.
func (h Home) Create(ctx context.Context, template Template) error {
	return h.locked(ctx, func() error {
		if h.Exists() {
			return nil
		}
		return h.staged(template, func(store *os.Root, stage string) error {
			if err := store.MkdirAll(filepath.Dir(h.Path), 0o700); err != nil {
				return err
			}
			return store.Rename(stage, h.Path)
		})
	})
}

// CreateEmpty makes the home, unless it exists, for an agent that needs no template.
func (h Home) CreateEmpty() error { return os.MkdirAll(h.Dir(), 0o700) }

// Refresh replaces the four things that a copy takes with the template's, and leaves the rest of the home.
func (h Home) Refresh(ctx context.Context, template Template) error {
	return h.locked(ctx, func() error {
		return h.staged(template, func(store *os.Root, stage string) error {
			for _, name := range copiedNames {
				current, fresh := filepath.Join(h.Path, name), filepath.Join(stage, name)
				info, err := store.Lstat(fresh)
				if err != nil || info.IsDir() { // a file is replaced by the rename alone
					if err := store.Rename(current, fresh+".old"); err != nil && !errors.Is(err, fs.ErrNotExist) {
						return err
					}
				}
				if err := store.Rename(fresh, current); err != nil && !errors.Is(err, fs.ErrNotExist) {
					return err
				}
			}
			return nil
		})
	})
}

// staged copies the template to the home's staging folder, which it removes after use. The lock must be held.
func (h Home) staged(template Template, use func(store *os.Root, stage string) error) error {
	store, err := os.OpenRoot(h.Store)
	if err != nil {
		return err
	}
	defer func() { _ = store.Close() }()
	stage := filepath.Join(stagingFolder, h.privateName())
	if err := errors.Join(store.RemoveAll(stage), store.MkdirAll(stage, 0o700)); err != nil { // a crash may have left one
		return err
	}
	defer func() { _ = store.RemoveAll(stage) }()
	target, err := store.OpenRoot(stage)
	if err != nil {
		return err
	}
	defer func() { _ = target.Close() }()
	if _, err := template.copyTo(target); err != nil {
		return fmt.Errorf("copy the profile: %w", err)
	}
	if template.disposable {
		return use(store, stage)
	}
	// Or a power cut could leave a home of empty files, which nothing would ever copy again.
	if err := syncTree(target); err != nil {
		return err
	}
	if err := use(store, stage); err != nil {
		return err
	}
	for folder := h.Path; err == nil && folder != "."; folder = filepath.Dir(folder) {
		err = syncFile(store, folder)
	}
	return err
}

// syncTree syncs many files at once, so that they share the file system's commits.
func syncTree(root *os.Root) error {
	var syncing errgroup.Group
	syncing.SetLimit(32)
	err := fs.WalkDir(root.FS(), ".", func(name string, _ fs.DirEntry, err error) error {
		syncing.Go(func() error { return syncFile(root, name) })
		return err
	})
	return errors.Join(err, syncing.Wait())
}

func syncFile(root *os.Root, name string) error {
	file, err := root.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// Report says what a copy took and what it left.
type Report struct {
	Copied  []string
	LeftOut []Omission
	// EnvNames are the variables that were copied. Whoever runs the profile can read them.
	EnvNames []string
	// ConfigSecrets are the keys of config.yaml that seem to hold a secret, which is as readable.
	ConfigSecrets []string
	// ConfigProblem says why config.yaml, which was copied as it is, does not parse.
	ConfigProblem string
}

// Omission is something that a copy left out.
type Omission struct{ What, Why string }

// Empty reports whether the folder held nothing of a profile.
func (r Report) Empty() bool {
	return !slices.ContainsFunc(r.Copied, func(name string) bool { return name != envFile })
}

// Surprising is false for what no copy ever takes, such as memories and caches.
func (o Omission) Surprising() bool { return o.Why != whyPrivate && o.Why != whyCache }
