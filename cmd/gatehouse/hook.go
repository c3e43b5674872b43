package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/hook"
)

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "hook hermes",
		Short:     "Decide an agent's tool call, given on standard input",
		ValidArgs: []string{"hermes"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, _ []string) error {
			// These stay caught to the end: an agent takes death by a signal for consent.
			ctx, _ := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
			ctx, cancel := context.WithTimeoutCause(ctx, 295*time.Second, errors.New("no answer came in time"))
			defer cancel()
			return hook.Relay(ctx, os.Getenv("GATEHOUSE_HOOK_URL"), os.Getenv("GATEHOUSE_TOKEN"), command.InOrStdin(), command.OutOrStdout())
		},
	}
}
