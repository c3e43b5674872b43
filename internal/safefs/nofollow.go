// Package safefs opens folders that an agent may have replaced by links.
package safefs

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

var errNotFolder = errors.New("a link or a file stands where a folder should")

// OpenRoot opens the folder at a slash-separated path below base. It descends
// one name at a time and follows no link, not even one that stays below base.
func OpenRoot(base, path string) (*os.Root, error) {
	root, err := os.OpenRoot(base)
	if err != nil || strings.Trim(path, "/") == "" {
		return root, err
	}
	defer func() { _ = root.Close() }()
	return OpenBelow(root, path)
}

// OpenBelow is OpenRoot from a folder that is open, and stays so. The path has at least one name.
func OpenBelow(base *os.Root, path string) (*os.Root, error) {
	var err error
	root := base
	for name := range strings.SplitSeq(path, "/") {
		if err == nil && name != "" {
			parent := root
			if root, err = descend(parent, name); parent != base {
				_ = parent.Close()
			}
		}
	}
	return root, err
}

func descend(parent *os.Root, name string) (*os.Root, error) {
	listed, err := parent.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !listed.IsDir() {
		return nil, errNotFolder
	}
	folder, err := parent.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	if opened, err := folder.Stat("."); err != nil || !os.SameFile(listed, opened) {
		return nil, errors.Join(errNotFolder, folder.Close())
	}
	return folder, nil
}

// Inside reports whether path is folder, or lies below it. It compares folders by
// identity, so that a bind mount or another letter case of one is no way in.
func Inside(path, folder string) bool {
	target, err := os.Stat(folder)
	if err != nil {
		return false
	}
	for ; ; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, target) {
			return true
		}
		if path == filepath.Dir(path) {
			return false
		}
	}
}
