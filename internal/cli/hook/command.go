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
	"github.com/gatehouse-agents/gatehouse/internal/cli/hook/notice"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
)

// StatusBlocked is the one status that stops an agent's tool call. It is also that of a panic in any goroutine.
const StatusBlocked = 2

// Command is the subcommand hook, of gatehouse and of its companion alike.
func Command() *cobra.Command {
	var (
		configPath string
		timeout    time.Duration
		noticeFD   uint
		reports    bool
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
			if reports {
				runReport(ctx, command, host, configPath)
				return nil
			}
			ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(timeout, Patience(host)), errors.New("no answer came in time"))
			defer cancel()
			err := runConfigured(ctx, command, host, configPath, noticeFD)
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
	command.Flags().UintVar(&noticeFD, "notice-fd", 0, "open file `descriptor` that gets a line of JSON when the call waits, for an agent that shows it")
	command.Flags().BoolVar(&reports, "report", false, "report how a call ended instead; a failure of this blocks nothing")
	return command
}

func clientOf(command *cobra.Command, host agent.Hook, configPath string) (_ *client.Client, installed []string, _ error) {
	config, installed, err := connect.HookConfig(host, configPath)
	if err != nil {
		return nil, nil, err
	}
	server, err := client.New(config)
	if err != nil {
		return nil, nil, err
	}
	server.UserAgent = fmt.Sprintf("%s/%s (%s)", connect.Companion, command.Root().Version, host.ID())
	return server, installed, nil
}

// runReport never fails, since the call has run, and an agent would hide its result from the model.
func runReport(ctx context.Context, command *cobra.Command, host agent.Hook, configPath string) {
	ctx, cancel := context.WithTimeout(ctx, reportPatience)
	defer cancel()
	server, _, err := clientOf(command, host, configPath)
	if err == nil {
		err = report(ctx, host, server, command.InOrStdin())
	}
	if err != nil {
		command.PrintErrln(terminal.Failure(fmt.Errorf("this tool call was not reported: %w", err)))
	}
}

func runConfigured(ctx context.Context, command *cobra.Command, host agent.Hook, configPath string, noticeFD uint) error {
	server, installed, err := clientOf(command, host, configPath)
	if err != nil {
		return err
	}
	err = Run(ctx, host, server, installed, command.InOrStdin(), command.OutOrStdout(), notice.Descriptor(noticeFD))
	if code := fault.CodeOf(err); code == fault.Unavailable || code == fault.Unauthenticated {
		return fmt.Errorf("%w. Tell the user to run `gatehouse connect --status`", err)
	}
	return err
}
