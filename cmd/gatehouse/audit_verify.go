package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/gate/audit"
)

func auditVerifyCommand() *cobra.Command {
	var (
		config  app.Config
		head    string
		options app.VerifyOptions
	)
	command := &cobra.Command{
		Use:   "verify",
		Short: "Find edited, missing and inserted audit rows, and print the chain's head",
		Long: "Seal the latest rows, then compare all audit entries and admin events with the hash chain. It reads the database directly.\n" +
			"The head goes to standard output. Keep it where the database's admins cannot write, and pass it to a later run.",
		Example: "  gatehouse audit verify > head\n  gatehouse audit verify --head \"$(cat head)\"",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if command.Flags().Changed("head") {
				if options.Kept, err = audit.ParseHead(head); err != nil {
					return fmt.Errorf("--head: %w", err)
				}
			}
			options.DatabaseOnly = config.DatabaseURL != "" && !command.Flags().Changed("data-dir")
			report, err := app.VerifyAudit(command.Context(), config, options)
			if err != nil {
				return err
			}
			command.PrintErrf("Checked %d audit entries and %d admin events.\n", report.Entries, report.Events)
			if report.Removed > 0 {
				command.PrintErrf("Retention has removed %d audit entries, the newest from %s.\n", report.Removed, report.RemovedUntil.Format(time.RFC3339))
			}
			if report.ProblemCount > 0 {
				return fmt.Errorf("the audit log is not as it was sealed (problems: %d):\n  %s", report.ProblemCount, strings.Join(report.Problems, "\n  "))
			}
			command.PrintErrln("The audit log is intact. Its head is:")
			return say(command, "%s\n", report.Head)
		},
	}
	dataDirFlag(command.Flags(), &config)
	databaseFlag(command.Flags(), &config)
	command.Flags().StringVar(&head, "head", "", "a `head` from an earlier run, which the chain must still contain")
	command.Flags().BoolVar(&options.ReadOnly, "read-only", false, "check only what is already sealed, as on a standby")
	command.Flags().Bool("rebuild-sketches", false, "")
	_ = command.Flags().MarkDeprecated("rebuild-sketches", "searches need no rebuilding; leave it out") // It fails only for an unknown flag.
	return command
}
