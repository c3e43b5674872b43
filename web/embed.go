// Package web holds the console that `make build` builds. It is exported only
// because an embed cannot reach outside its own folder, and is not an API.
package web

import (
	"embed"
	"io/fs"
)

// The folder always holds a placeholder, so that the binary compiles without Node.
//
//go:embed all:dist
var dist embed.FS

// Files returns the built console, which is empty if it was not built.
func Files() fs.FS {
	files, _ := fs.Sub(dist, "dist/console") // It fails only on an invalid path.
	return files
}
