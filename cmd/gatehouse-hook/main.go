// Command gatehouse-hook is `gatehouse hook` without the server, whose packages take longer to
// load than a check takes. It has the same arguments, and `gatehouse connect` installs it.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/cli/connect"
	"github.com/gatehouse-agents/gatehouse/internal/cli/hook"
	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
)

// version is set by a release build, as gatehouse's is.
var version string

func main() {
	root := &cobra.Command{
		Use:               connect.Companion,
		Short:             "The hook of gatehouse, as a program that starts quickly",
		Version:           client.Version(version),
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE: func(*cobra.Command, []string) error {
			return errors.New("agents run this program; set it up with `gatehouse connect`")
		},
	}
	root.AddCommand(hook.Command())
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, terminal.Failure(err))
		os.Exit(hook.StatusBlocked)
	}
}
