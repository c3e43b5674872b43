package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/cli/connect"
	"github.com/gatehouse-agents/gatehouse/internal/cli/hook"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

var hostNames = supported.IDs[agent.Hook]()

// eachHost describes every agent that has a hook.
func eachHost(separator string, describe func(agent.Hook) string) string {
	var texts []string
	for _, host := range supported.All[agent.Hook]() {
		texts = append(texts, describe(host))
	}
	return strings.Join(texts, separator)
}

func oneHost(_ *cobra.Command, args []string) error {
	if len(args) != 1 || supported.Hook(args[0]) == nil {
		return errors.New("name one agent: " + strings.Join(hostNames, " or "))
	}
	return nil
}

func hookCommand() *cobra.Command {
	var (
		configPath string
		timeout    time.Duration
	)
	command := &cobra.Command{
		Use:   "hook " + strings.Join(hostNames, "|"),
		Short: "Decide an agent's tool call, given on standard input",
		Long: "Decide an agent's tool call, given on standard input. The agent runs this; `gatehouse connect` sets it up.\n" +
			"Any failure ends in status 2, which blocks the call.",
		Example:   `  echo '{"tool_name": "Bash", "tool_input": {"command": "git push"}}' | gatehouse hook ` + hostNames[0],
		ValidArgs: hostNames,
		Args:      oneHost,
		RunE: func(command *cobra.Command, args []string) error {
			host := supported.Hook(args[0])
			// These stay caught to the end: an agent takes death by a signal for consent.
			ctx, _ := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
			ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(timeout, hook.Patience(host)), errors.New("no answer came in time"))
			defer cancel()
			err := runHook(ctx, command, host, configPath)
			if _, isRefusal := errors.AsType[agent.Refusal](err); err != nil && !isRefusal {
				return fmt.Errorf("this tool call is blocked, since it could not be decided: %w", err)
			}
			return err
		},
	}
	command.Flags().StringVar(&configPath, "config", "", "private `file` with the server and a caller's token; with it, no variable is read")
	defaults := eachHost(", ", func(host agent.Hook) string {
		return fmt.Sprintf("%.0fs for %s", hook.Patience(host).Seconds(), host.ID())
	})
	command.Flags().DurationVar(&timeout, "timeout", 0, "when to give up and block; keep it below the agent's own limit (default "+defaults+")")
	return command
}

func runHook(ctx context.Context, command *cobra.Command, host agent.Hook, configPath string) error {
	config, installed, err := connect.HookConfig(host, configPath)
	if err != nil {
		return err
	}
	server, err := client.New(config)
	if err != nil {
		return err
	}
	err = hook.Run(ctx, host, server, installed, command.InOrStdin(), command.OutOrStdout())
	if code := fault.CodeOf(err); code == fault.Unavailable || code == fault.Unauthenticated {
		return fmt.Errorf("%w. Tell the user to run `gatehouse connect --status`", err)
	}
	return err
}
