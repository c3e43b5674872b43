package hook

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
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// StatusBlocked is the one status that stops an agent's tool call. It is also that of a panic in any goroutine.
const StatusBlocked = 2

// Command is the subcommand hook, of gatehouse and of its companion alike.
func Command() *cobra.Command {
	var (
		configPath string
		timeout    time.Duration
	)
	names := supported.IDs[agent.Hook]()
	command := &cobra.Command{
		Use:   "hook " + strings.Join(names, "|"),
		Short: "Decide an agent's tool call, given on standard input",
		Long: "Decide an agent's tool call, given on standard input. The agent runs this; `gatehouse connect` sets it up.\n" +
			"Any failure ends in status 2, which blocks the call.",
		Example:   `  echo '{"tool_name": "Bash", "tool_input": {"command": "git push"}}' | gatehouse hook ` + names[0],
		ValidArgs: names,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || supported.Hook(args[0]) == nil {
				return errors.New("name one agent: " + strings.Join(names, " or "))
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			host := supported.Hook(args[0])
			// These stay caught to the end: an agent takes death by a signal for consent.
			ctx, _ := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
			ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(timeout, Patience(host)), errors.New("no answer came in time"))
			defer cancel()
			err := runConfigured(ctx, command, host, configPath)
			if _, isRefusal := errors.AsType[agent.Refusal](err); err == nil || isRefusal {
				return err
			}
			err = fmt.Errorf("this tool call is blocked, since it could not be decided: %w", err)
			if host.Terms().RepliesOnFailure {
				return errors.Join(err, reply(command.OutOrStdout(), host.Reply(agent.Call{}, &agent.Verdict{Reason: "Gatehouse: " + err.Error()})))
			}
			return err
		},
	}
	var defaults []string
	for _, host := range supported.All[agent.Hook]() {
		defaults = append(defaults, fmt.Sprintf("%.0fs for %s", Patience(host).Seconds(), host.ID()))
	}
	command.Flags().StringVar(&configPath, "config", "", "private `file` with the server and a caller's token; with it, no variable is read")
	command.Flags().DurationVar(&timeout, "timeout", 0, "when to give up and block; keep it below the agent's own limit (default "+strings.Join(defaults, ", ")+")")
	return command
}

func runConfigured(ctx context.Context, command *cobra.Command, host agent.Hook, configPath string) error {
	config, installed, err := connect.HookConfig(host, configPath)
	if err != nil {
		return err
	}
	server, err := client.New(config)
	if err != nil {
		return err
	}
	err = Run(ctx, host, server, installed, command.InOrStdin(), command.OutOrStdout())
	if code := fault.CodeOf(err); code == fault.Unavailable || code == fault.Unauthenticated {
		return fmt.Errorf("%w. Tell the user to run `gatehouse connect --status`", err)
	}
	return err
}
