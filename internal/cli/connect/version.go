package connect

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

const versionTimeout = 30 * time.Second

// VersionIn finds the version in what an agent prints for --version. It is empty if there is none.
func VersionIn(output string) string { return regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(output) }

// checkVersion asks the agent's program, if the terms depend on it.
func checkVersion(ctx context.Context, host agent.Hook) (version string, _ []agent.Problem) {
	terms := host.Terms()
	if terms.Oldest == "" {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, terms.Program, "--version")
	command.WaitDelay = time.Second
	// The user's own token could approve the agent's requests.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GATEHOUSE_") })
	output, _ := command.Output() // A failure leaves no version.
	remedy := fmt.Sprintf("Use %s %s or later.", host.Name(), terms.Oldest)
	switch version = VersionIn(string(output)); {
	case version == "":
		return "", agent.Warn(remedy, "`%s --version` gave no version.", terms.Program)
	case semver.Compare("v"+version, "v"+terms.Oldest) < 0:
		return version, agent.Stop(remedy, "Version %s cannot be gated. %s", version, terms.TooOld)
	}
	return version, nil
}
