package client

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/google/renameio/v2/maybe"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// ReadPrivate decodes a JSON file that holds a token, unless others can open it or its format is past version.
func ReadPrivate(path string, version int, into any) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return fmt.Errorf("%s holds a token, and other users can open it; run chmod 600 on it", path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var stored struct{ Version int }
	if json.Unmarshal(text, &stored) == nil && stored.Version > version {
		return fmt.Errorf("%s has format version %d, and this program reads %d; upgrade gatehouse", path, stored.Version, version)
	}
	// The parser's error would quote the file.
	if json.Unmarshal(text, into) != nil {
		return fmt.Errorf(`%s is not JSON of the form {"version": 1, "url": "...", "token": "..."}`, path)
	}
	return nil
}

// WritePrivate replaces a JSON file in one step, readable by its owner alone.
func WritePrivate(path string, value any) (err error) {
	defer fault.While("store a token", &err)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return maybe.WriteFile(path, append(text, '\n'), 0o600)
}
