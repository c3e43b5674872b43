package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

func postgresCommand() *cobra.Command {
	var config app.Config
	command := &cobra.Command{
		Use:   "postgres PROGRAM [ARGUMENT...]",
		Short: "Run pg_dump, pg_restore or psql on the private Postgres",
		Long: "Run a program with PGHOST, PGPORT, PGUSER and PGDATABASE set to the data folder's private Postgres.\n" +
			"If no server holds the folder, Postgres runs for as long as the program does. A new folder gets an empty database.",
		Example: "  gatehouse postgres pg_dump --format=custom --file=database.dump\n  gatehouse postgres --data-dir /var/lib/gatehouse psql",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if os.Getenv("GATEHOUSE_DATABASE_URL") != "" {
				return errors.New("GATEHOUSE_DATABASE_URL names an outside Postgres; give that URL to the program itself")
			}
			if config.DataDir == "" {
				return errors.New("name a folder with --data-dir")
			}
			private, err := postgres.Attach(command.Context(), config.DataDir)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, private.Stop()) }()
			address, err := pgconn.ParseConfig(private.URL())
			if err != nil {
				return err
			}
			// Not ended with the command's context: in psql, Ctrl-C only cancels a statement.
			program := exec.Command(args[0], args[1:]...)
			program.Env = append(os.Environ(), "PGHOST="+address.Host, fmt.Sprint("PGPORT=", address.Port), "PGUSER="+address.User, "PGDATABASE="+address.Database)
			program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stderr
			if err := program.Run(); err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return nil
		},
	}
	command.Flags().SetInterspersed(false)
	dataDirFlag(command.Flags(), &config)
	return command
}
