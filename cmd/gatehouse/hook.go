package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/cli/connect"
	"github.com/gatehouse-agents/gatehouse/internal/cli/hook"
)

var hostNames = slices.Sorted(maps.Keys(hook.Hosts))

func oneHost(_ *cobra.Command, args []string) error {
	if len(args) != 1 || hook.Hosts[args[0]] == nil {
		return errors.New("name one agent: claude-code or hermes")
	}
	return nil
}

func hookCommand() *cobra.Command {
	var (
		configPath string
		timeout    time.Duration
	)
	command := &cobra.Command{
		Use:   "hook claude-code|hermes",
		Short: "Decide an agent's tool call, given on standard input",
		Long: "Decide an agent's tool call, given on standard input. The agent runs this; `gatehouse connect` sets it up.\n" +
			"Any failure ends in status 2, which blocks the call.",
		Example:   `  echo '{"tool_name": "Bash", "tool_input": {"command": "git push"}}' | gatehouse hook claude-code`,
		ValidArgs: hostNames,
		Args:      oneHost,
		RunE: func(command *cobra.Command, args []string) error {
			host := hook.Hosts[args[0]]
			// These stay caught to the end: an agent takes death by a signal for consent.
			ctx, _ := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
			ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(timeout, host.Patience()), errors.New("no answer came in time"))
			defer cancel()
			if err := runHook(ctx, command, host, configPath); err != nil {
				return fmt.Errorf("this tool call is blocked, since it could not be decided: %w", err)
			}
			return nil
		},
	}
	command.Flags().StringVar(&configPath, "config", "", "private `file` with the server and a caller's token; with it, no variable is read")
	command.Flags().DurationVar(&timeout, "timeout", 0, "when to give up and block; keep it below the agent's own limit (default 590s for claude-code, 290s for hermes)")
	return command
}

func runHook(ctx context.Context, command *cobra.Command, host *hook.Host, configPath string) error {
	if url := os.Getenv("GATEHOUSE_HOOK_URL"); url != "" && host == hook.Hermes && configPath == "" {
		return hook.Relay(ctx, url, os.Getenv("GATEHOUSE_TOKEN"), command.InOrStdin(), command.OutOrStdout())
	}
	config, err := connect.HookConfig(host, configPath)
	if err != nil {
		return err
	}
	server, err := client.New(config)
	if err != nil {
		return err
	}
	return host.Run(ctx, server, command.InOrStdin(), command.OutOrStdout())
}
