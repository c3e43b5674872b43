package main

import (
	"cmp"
	"runtime/debug"
)

// version is set by a release build, with -ldflags "-X main.version=v1.2.3".
var version string

func currentVersion() string {
	var built string
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return cmp.Or(version, built, "(devel)")
}
