package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/cli/doctor"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/installation"
)

func doctorCommand() *cobra.Command {
	var options serveOptions
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the database, the sandbox, the model and each agent",
		Long: "Check the database, the clock, the sandbox, the model and each agent, and name the remedy for each fault.\n" +
			"Give it the flags or variables that you give to serve.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			config := options.app
			agents, err := config.Agents()
			if err := errors.Join(err, checkRunFlags(config)); err != nil {
				return err
			}
			version, skew, err := examineDatabase(command.Context(), config)
			if errors.Is(err, installation.ErrNone) { // The other checks work in the data folder.
				return err
			}
			checks := doctor.Config{
				Database: func(context.Context) (string, error) { return version, err },
				Skew:     skew, Agents: agents, ModelURL: config.Runs.ModelURL, ModelKey: config.Runs.ModelKey,
			}
			var failure error
			for finding := range doctor.Check(command.Context(), checks) {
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

func examineDatabase(ctx context.Context, config app.Config) (version string, _ *postgres.Skew, _ error) {
	ctx, cancel := context.WithTimeout(ctx, doctor.CheckTimeout)
	defer cancel()
	a, err := app.Attach(ctx, config)
	if err != nil {
		return "", nil, err
	}
	defer a.Close()
	skew, err := a.DB.ClockSkew(ctx)
	if err != nil {
		return "", nil, err
	}
	err = a.DB.Pool.QueryRow(ctx, "SHOW server_version").Scan(&version)
	return "Postgres " + version, &skew, err
}
