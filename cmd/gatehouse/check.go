package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
	"github.com/gatehouse-agents/gatehouse/policy"
)

type checkOptions struct {
	check                         client.Check
	dryRun, wait, explain, asJSON bool
}

func checkCommand() *cobra.Command {
	var o checkOptions
	kind := &choice{options: permissionTypes}
	command := &cobra.Command{
		Use:   "check command|file|network|function|data RESOURCE",
		Short: "Ask whether something is permitted",
		Long: "Ask whether something is permitted, as the caller whose token is in GATEHOUSE_TOKEN, or as one of yours with --caller.\n" +
			"The exit status is 0 for allowed, 2 for denied, 3 if a person must answer, and 1 for a failure.",
		Example: "  gatehouse check command 'git push' --wait && git push\n  gatehouse check file /etc/hosts --access write --dry-run --explain\n" +
			"  gatehouse check network https://example.com --json\n  gatehouse check function mcp.notes.delete_page --arguments '{\"id\": 7}'",
		ValidArgs: kind.names(),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("give a type and one resource, in quotes if it has spaces: gatehouse check command 'git push'")
			}
			if err := kind.Set(args[0]); err != nil {
				return fmt.Errorf("%q is not a type; %w", args[0], err)
			}
			return nil
		},
	}
	access := choiceFlag(command, "access", "what is done to a file or data, if not both", "READ", "WRITE")
	command.RunE = withServer(func(command *cobra.Command, server *client.Client, args []string) error {
		o.check.Type, o.check.Resource, o.check.Access = policy.Type(kind.value), args[1], policy.Access(access.value)
		if hasPaths := o.check.Type == policy.CommandLine || o.check.Type == policy.FileAccess; hasPaths && !command.Flags().Changed("cwd") {
			o.check.Cwd, _ = os.Getwd() // Without one, a relative path is not understood.
		}
		decision, err := o.decide(command, server)
		if err != nil {
			return err
		}
		if o.asJSON {
			err = sayJSON(command, decision)
		} else {
			err = say(command, "%s", describeDecision(decision))
		}
		switch {
		case err != nil || decision.Result == policy.Allowed:
			return err
		case decision.Result == policy.AskUser:
			return statusPending
		}
		return statusBlocked
	})
	flags := command.Flags()
	flags.StringVar(&o.check.CallerID, "caller", "", "with a user's token, the `ID` of one of that user's callers")
	flags.StringVar(&o.check.Cwd, "cwd", "", "`folder` that resolves relative paths (default the current one)")
	flags.StringVar(&o.check.Tool, "tool", "", "a `tool:action` to test as well, such as network:post")
	flags.StringVar(&o.check.Arguments, "arguments", "", "a function's arguments, as a `JSON` object")
	flags.StringVar(&o.check.ProjectID, "project", "", "the project's `ID`")
	flags.StringVar(&o.check.Description, "description", "", "`text` for the person who is asked")
	flags.BoolVar(&o.wait, "wait", false, "if a person must answer, wait for them")
	flags.BoolVar(&o.dryRun, "dry-run", false, "only evaluate: ask nobody, and write no audit entry")
	flags.BoolVar(&o.explain, "explain", false, "show what a command does, and what each stage said")
	flags.BoolVar(&o.asJSON, "json", false, "print the decision as JSON")
	command.MarkFlagsMutuallyExclusive("wait", "dry-run")
	return command
}

func (o checkOptions) decide(command *cobra.Command, server *client.Client) (*client.Decision, error) {
	ctx := command.Context()
	if o.dryRun {
		decision, err := server.Evaluate(ctx, o.check)
		if !o.explain {
			decision.Trace, decision.Parts = nil, nil
		}
		return decision, err
	}
	decision, err := server.Decide(ctx, o.check, o.explain)
	if err != nil {
		return nil, err
	}
	if !o.wait || !decision.Pending() {
		return decision, nil
	}
	defer server.Withdraw(ctx, decision)
	command.PrintErrln("Waiting for an answer to request", terminal.Line(decision.Request.ID))
	return decision, server.Await(ctx, decision, o.explain)
}

func describeDecision(decision *client.Decision) string {
	var text strings.Builder
	fmt.Fprintln(&text, terminal.Line(fmt.Sprintf("%s by %s: %s", decision.Result, decision.DecidedBy, decision.Reason)))
	if decision.Pending() {
		fmt.Fprintln(&text, "Request", terminal.Line(decision.Request.ID), "is pending.")
	}
	for _, part := range decision.Parts {
		if part.Effect != "" {
			fmt.Fprintf(&text, "It %s: %s\n", terminal.Line(part.Effect), part.Result)
		}
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, step := range decision.Trace {
		mark := " "
		if step.Decisive {
			mark = ">"
		}
		_, _ = fmt.Fprintf(table, "%s %s\t%s\t%s\t%s\n", mark, step.Stage, cmp.Or(step.Result, "-"), terminal.Line(step.Part), terminal.Line(step.Reason))
	}
	_ = table.Flush() // A Builder never fails.
	return text.String()
}
