package postgres

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	socketName = ".s.PGSQL." + socketPort
	// maxSocketPath is macOS's limit; Linux allows four bytes more.
	maxSocketPath = 103
)

// socketURL returns a URL for the socket in dir, valid in any process of this user until release is called.
func socketURL(dir string) (address string, release func() error, err error) {
	host, release := dir, func() error { return nil }
	// A comma would be read as a list of hosts.
	if len(filepath.Join(dir, socketName)) > maxSocketPath || strings.Contains(dir, ",") {
		if host, release, err = shortcutTo(dir); err != nil {
			return "", nil, fmt.Errorf("make a short path to the private database's socket: %w", err)
		}
	}
	return fmt.Sprintf("postgres://%s@/postgres?host=%s&port=%s&sslmode=disable", superuser, escapeHost(host), socketPort), release, nil
}

// escapeHost avoids "+" for a space, which psql and pg_dump do not decode.
func escapeHost(host string) string {
	return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(host))
}

// shortcutTo gives dir a short name. Whoever follows it still needs permission to enter dir.
func shortcutTo(dir string) (path string, release func() error, err error) {
	if runtime.GOOS == "linux" {
		// A descriptor leaves nothing behind, and no cleaner of /tmp can remove it.
		parent, err := os.Open(filepath.Dir(dir))
		if err != nil {
			return "", nil, err
		}
		return fmt.Sprintf("/proc/%d/fd/%d/%s", os.Getpid(), parent.Fd(), filepath.Base(dir)), parent.Close, nil
	}
	holder, err := os.MkdirTemp("", "gatehouse")
	if err != nil {
		return "", nil, err
	}
	path = filepath.Join(holder, "pg")
	return path, func() error { return os.RemoveAll(holder) }, os.Symlink(dir, path)
}
