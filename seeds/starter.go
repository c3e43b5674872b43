package seeds

import (
	"embed"
	"io/fs"
)

//go:embed starter
var starter embed.FS

// StarterProfile returns the files of the Hermes profile that new ones are copied from when the operator names no template.
func StarterProfile() fs.FS {
	files, _ := fs.Sub(starter, "starter") // fails only for an invalid name
	return files
}
