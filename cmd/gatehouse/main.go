// Command gatehouse is the Gatehouse server and its tools.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/cli/hook"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	if command, err := rootCommand().ExecuteContextC(ctx); err != nil {
		os.Exit(reportFailure(command, err))
	}
}

func rootCommand() *cobra.Command {
	var logs logOptions
	root := &cobra.Command{
		Use:           "gatehouse",
		Short:         "Share AI agents safely: permissions, live approvals and audit",
		Version:       currentVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if err := fillFromEnvironment(command.Flags()); err != nil {
				return err
			}
			logger, err := logs.logger(os.Stderr)
			if err == nil {
				slog.SetDefault(logger)
			}
			return err
		},
	}
	logs.define(root.PersistentFlags())
	root.AddCommand(
		serveCommand(),
		workerCommand(),
		demoCommand(),
		doctorCommand(),
		tokenCommand(),
		policyCommand(),
		connectCommand(),
		hook.Command(),
		checkCommand(),
		approvalsCommand(),
		auditCommand(),
		profileCommand(),
		postgresCommand(),
		bridgeCommand(),
	)
	return root
}

// say prints a command's result. Logs and errors go to standard error.
func say(command *cobra.Command, format string, args ...any) error {
	_, err := fmt.Fprintf(command.OutOrStdout(), format, args...)
	return err
}
