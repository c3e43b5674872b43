package client

import (
	"cmp"
	"runtime/debug"
)

// Version returns the version that a release build linked in, or else the one that Go recorded.
func Version(linked string) string {
	var built string
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return cmp.Or(linked, built, "(devel)")
}
