package agent

import (
	"context"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox"
)

// mountHome gives the agent its one writable folder besides its roots.
func (s *Stage) mountHome(ctx context.Context, traits Traits) (err error) {
	if s.HomeDir = s.Spec.Home; s.Spec.Shared {
		if s.HomeDir, err = s.registry.copyHome(ctx, s.Spec.Home, s.Spec.StateDir, traits.Editable && !s.Spec.WithoutEnv); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(s.HomeDir, 0o700); err != nil {
		return err
	}
	at := sandbox.Dir + "/home"
	if traits.HomeParent != "" {
		at += "/" + traits.HomeParent + "/" + filepath.Base(s.Spec.Home)
	}
	s.home, err = os.OpenRoot(s.HomeDir)
	s.HomePath = s.Box.Writable(s.HomeDir, at)
	return err
}

// Protect makes a file in the home read-only, and empty if it is missing. Without a sandbox it stays writable.
func (s *Stage) Protect(name string) {
	if _, err := s.home.Lstat(name); err != nil || s.Box.Confined() {
		s.ensure(name, false)
		s.Box.ReadOnly(filepath.Join(s.HomeDir, name), s.HomePath+"/"+name)
	}
}

// Pin gives a file in the home a content that the agent cannot change.
func (s *Stage) Pin(name, content string) {
	if s.Box.Confined() {
		s.Mask(name, content)
		return
	}
	s.Note(s.home.RemoveAll(name), s.home.WriteFile(name, []byte(content), 0o600))
}

// PinOnly makes a folder in the home hold one subfolder, with these files. Without a sandbox its other entries stay.
func (s *Stage) PinOnly(folder, subfolder string, files map[string]string) {
	s.ensure(folder, true)
	place := filepath.Join(s.HomeDir, folder)
	if s.Box.Confined() {
		place = filepath.Join(s.Dir, "cover-"+url.PathEscape(folder))
	}
	inner := filepath.Join(place, subfolder)
	s.Note(os.RemoveAll(inner), os.MkdirAll(inner, 0o700))
	for name, content := range files {
		s.Note(os.WriteFile(filepath.Join(inner, name), []byte(content), 0o600))
	}
	s.Box.ReadOnly(place, s.HomePath+"/"+folder)
}

// Hide makes files and folders in the home look empty, and stay so.
func (s *Stage) Hide(names ...string) {
	for _, name := range names {
		s.Mask(name, "")
	}
}

// Mask covers a file, or a folder if the name ends in a slash. Without a sandbox it does nothing.
func (s *Stage) Mask(name, content string) {
	if !s.Box.Confined() {
		return
	}
	name, folder := strings.CutSuffix(name, "/")
	s.ensure(name, folder)
	if folder {
		s.Box.Empty(s.HomePath + "/" + name)
		return
	}
	cover := filepath.Join(s.Dir, "cover-"+url.PathEscape(name))
	s.Note(os.WriteFile(cover, []byte(content), 0o600))
	s.Box.ReadOnly(cover, s.HomePath+"/"+name)
}

// ensure makes a mount point. A link in its place would lead the mount elsewhere, and is removed.
func (s *Stage) ensure(name string, folder bool) {
	fits := fs.FileMode.IsRegular
	if folder {
		fits = fs.FileMode.IsDir
	}
	if info, err := s.home.Lstat(name); err == nil && fits(info.Mode()) {
		return
	}
	s.Note(s.home.RemoveAll(name))
	if folder {
		s.Note(s.home.Mkdir(name, 0o700))
	} else {
		s.Note(s.home.WriteFile(name, nil, 0o600))
	}
}
