package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/installation"
)

func postgresCommand() *cobra.Command {
	var config app.Config
	command := &cobra.Command{
		Use:   "postgres PROGRAM [ARGUMENT...]",
		Short: "Run pg_dump, pg_restore or psql on the private Postgres",
		Long: "Run a program with PGHOST, PGPORT, PGUSER and PGDATABASE set to the data folder's private Postgres.\n" +
			"If no server holds the folder, Postgres runs for as long as the program does. For a restore, a new folder gets an empty database.",
		Example: "  gatehouse postgres pg_dump --format=custom --file=database.dump\n  gatehouse postgres --data-dir /var/lib/gatehouse psql",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if os.Getenv("GATEHOUSE_DATABASE_URL") != "" {
				return errors.New("GATEHOUSE_DATABASE_URL names an outside Postgres; give that URL to the program itself")
			}
			if config.DataDir == "" {
				return errors.New("name a folder with --data-dir")
			}
			name := filepath.Base(args[0])
			if err := checkFolderFor(name, config.DataDir); err != nil {
				return err
			}
			private, err := postgres.Attach(command.Context(), config.DataDir)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, private.Stop()) }()
			if isDump(name) {
				if err := checkPair(command.Context(), private.URL(), config.DataDir); err != nil {
					return err
				}
			}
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

func isDump(program string) bool { return strings.HasPrefix(program, "pg_dump") }

// checkFolderFor lets only a restore make a database: pg_restore, or a program such as psql once the folder's archive is unpacked.
func checkFolderFor(program, dataDir string) error {
	folder, err := installation.ReadFolder(dataDir)
	if err != nil || folder.HasDatabase || program == "pg_restore" {
		return err
	}
	if folder.HadDatabase() && !isDump(program) {
		return nil
	}
	return folder.NoPrivateDatabase()
}

// checkPair keeps a dump of the wrong database from passing as a backup.
func checkPair(ctx context.Context, url, dataDir string) error {
	db, err := postgres.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer db.Close()
	return installation.Check(ctx, db, dataDir)
}
