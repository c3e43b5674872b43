package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/app"
)

func workerCommand() *cobra.Command {
	var config app.Config
	command := &cobra.Command{
		Use:     "worker",
		Short:   "Work runs and webhook deliveries, and serve nothing",
		Long:    "Work runs and webhook deliveries, and serve nothing.\nA worker needs the servers' database, and their data folder and granted folders at the same paths.",
		Example: "  gatehouse worker --database-url postgres://gatehouse@db/gatehouse --data-dir /srv/gatehouse --max-runs 16",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			if config.Runs.Workers < 1 {
				return errors.New("a worker's --max-runs must be at least 1")
			}
			if err := checkRunFlags(config); err != nil {
				return err
			}
			a, err := app.AttachWorker(ctx, config)
			if err != nil {
				return err
			}
			defer a.Close()
			stop, err := a.Jobs.Start(ctx)
			if err != nil {
				return err
			}
			defer stop()
			if err := say(command, "Gatehouse is working up to %d runs at once\n", config.Runs.Workers); err != nil {
				return err
			}
			<-ctx.Done()
			return nil
		},
	}
	appFlags(command.Flags(), &config)
	runFlags(command.Flags(), &config)
	return command
}
