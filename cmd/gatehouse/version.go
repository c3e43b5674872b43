package main

import "github.com/gatehouse-agents/gatehouse/internal/cli/client"

// version is set by a release build, with -ldflags "-X main.version=v1.2.3".
var version string

func currentVersion() string { return client.Version(version) }
