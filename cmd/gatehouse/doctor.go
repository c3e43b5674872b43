package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/doctor"
)

func doctorCommand() *cobra.Command {
	var options serveOptions
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the database, the sandbox, the model and each agent",
		Long: "Check the database, the sandbox, the model and each agent, and name the remedy for each fault.\n" +
			"Give it the flags or variables that you give to serve.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			config := options.app
			agents, err := config.Agents()
			if err := errors.Join(err, config.Runs.Check()); err != nil {
				return err
			}
			database := func(ctx context.Context) (string, error) { return describeDatabase(ctx, config) }
			var failure error
			for finding := range doctor.Check(command.Context(), doctor.Config{
				Database: database, Agents: agents, ModelURL: config.Runs.ModelURL, ModelKey: config.Runs.ModelKey,
			}) {
				if finding.Status == doctor.Failed {
					failure = errors.New("a check failed")
				}
				if err := say(command, "%-8s %-10s %s\n", finding.Status, finding.Part, finding.Detail); err != nil {
					return err
				}
			}
			return failure
		},
	}
	options.define(command.Flags())
	return command
}

func describeDatabase(ctx context.Context, config app.Config) (version string, err error) {
	a, err := app.Attach(ctx, config)
	if err != nil {
		return "", err
	}
	defer a.Close()
	err = a.DB.Pool.QueryRow(ctx, "SHOW server_version").Scan(&version)
	return "Postgres " + version, err
}
