package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
	"github.com/gatehouse-agents/gatehouse/internal/rules"
)

const policyTarget = `

With GATEHOUSE_URL and an admin's GATEHOUSE_TOKEN, or the client's config file, it calls
that server. Without them, or with --data-dir or --database-url, it opens the database.`

// statusDrift means that a dry run found changes to make. An error gives 1.
const statusDrift exitStatus = 2

// policyEditor is whoever can open the database, which is more than any admin can do.
var policyEditor = auth.Principal{UserID: "cli", Role: auth.RoleAdmin}

func policyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "policy",
		Short: "Keep the policy in a file: export, apply, test and simulate",
		Args:  cobra.NoArgs, // so that a misspelt subcommand fails a CI job
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(policyExportCommand(), policyApplyCommand(), policyTestCommand(), policySimulateCommand())
	return command
}

func policyExportCommand() *cobra.Command {
	var (
		config app.Config
		syntax string
	)
	command := &cobra.Command{
		Use:     "export",
		Short:   "Print the policy as a file",
		Long:    "Print the rules, the callbacks, the programs and the projects as a file.\nYAML names a preset whose rules stand whole and unedited; JSON lists every rule." + policyTarget,
		Example: "  gatehouse policy export > policy.yaml",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			format := policyfile.Format(strings.ToUpper(syntax))
			if format != policyfile.YAML && format != policyfile.JSON {
				return errors.New("--format must be yaml or json")
			}
			var out struct{ PolicyExport string }
			err := onServerOrDatabase(command, config, func(ctx context.Context, server *client.Client) error {
				return server.Do(ctx, `query($format: PolicyFormat!) {policyExport(format: $format)}`, client.Vars{"format": format}, &out)
			}, func(ctx context.Context, service *rules.Service) (err error) {
				out.PolicyExport, err = service.Export(ctx, policyEditor, format)
				return err
			})
			if err != nil {
				return err
			}
			return say(command, "%s", out.PolicyExport)
		},
	}
	appFlags(command.Flags(), &config)
	command.Flags().StringVar(&syntax, "format", "yaml", "yaml or json")
	return command
}

func policyApplyCommand() *cobra.Command {
	var (
		config           app.Config
		dryRun, exitCode bool
	)
	command := &cobra.Command{
		Use:     "apply FILE",
		Short:   "Make the policy match a file, all or nothing",
		Long:    "Make the policy match a file (- is standard input), all or nothing, and print the diff.\nA section that the file leaves out stays as it is, and no project is ever deleted." + policyTarget,
		Example: "  gatehouse policy apply --dry-run policy.yaml\n  gatehouse policy apply --dry-run --exit-code policy.yaml",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if exitCode && !dryRun {
				return errors.New("nothing was applied: --exit-code needs --dry-run")
			}
			document, err := readDocument(command, args[0])
			if err != nil {
				return err
			}
			var out struct{ PolicyApply *rules.Applied }
			err = onServerOrDatabase(command, config, func(ctx context.Context, server *client.Client) error {
				const apply = `mutation($document: String!, $dryRun: Boolean!) {policyApply(document: $document, dryRun: $dryRun) {changed diff warnings}}`
				err := server.Do(ctx, apply, client.Vars{"document": document, "dryRun": dryRun}, &out)
				if fault.CodeOf(err) == fault.LimitExceeded {
					return fmt.Errorf("%w, or raise the server's --max-body-bytes", err)
				}
				return err
			}, func(ctx context.Context, service *rules.Service) (err error) {
				out.PolicyApply, err = service.Apply(ctx, policyEditor, document, dryRun, nil)
				return err
			})
			if fault.CodeOf(err) == fault.InvalidInput {
				return fmt.Errorf("nothing was applied\n%w", inFile(args[0], err))
			}
			if err != nil {
				return err
			}
			if err = sayApplied(command, out.PolicyApply, dryRun); err == nil && exitCode && out.PolicyApply.Changed {
				return statusDrift
			}
			return err
		},
	}
	appFlags(command.Flags(), &config)
	command.Flags().BoolVar(&dryRun, "dry-run", false, "print the diff, and change nothing")
	command.Flags().BoolVar(&exitCode, "exit-code", false, "with --dry-run, exit 2 if the saved policy differs from the file; an error exits 1")
	return command
}

func sayApplied(command *cobra.Command, applied *rules.Applied, dryRun bool) error {
	for _, warning := range applied.Warnings {
		command.PrintErrln("warning:", terminal.Line(warning))
	}
	diff := terminal.Lines(applied.Diff, "") // A suggested rule holds an agent's text.
	switch {
	case !applied.Changed:
		return say(command, "No changes.\n")
	case dryRun:
		return say(command, "%s\nDry run: nothing was applied.\n", diff)
	}
	return say(command, "%s\nApplied.\n", diff)
}

func policyTestCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "test POLICY CASES",
		Short:   "Check that a policy file answers cases as expected",
		Long:    "Check that a policy file answers cases as expected. It needs no server and no database, and exits 1 on a miss.",
		Example: "  gatehouse policy test policy.yaml cases.yaml",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			file, policyErr := parseFile(command, args[0], policyfile.Parse)
			cases, casesErr := parseFile(command, args[1], func(text string) ([]policyfile.Case, error) { return policyfile.ParseCases(text, time.Now()) })
			if err := errors.Join(policyErr, casesErr); err != nil {
				return err
			}
			misses, err := file.Test(cases)
			if err != nil {
				return err
			}
			if len(misses) == 0 {
				return say(command, "%d of %d cases passed.\n", len(cases), len(cases))
			}
			if err := say(command, "FAIL %s\n", strings.Join(misses, "\nFAIL ")); err != nil {
				return err
			}
			return fmt.Errorf("%d of %d cases in %s failed", len(misses), len(cases), args[1])
		},
	}
}

// onServerOrDatabase runs remote if the variables or the config file name a server and no flag names a database.
func onServerOrDatabase(command *cobra.Command, config app.Config,
	remote func(context.Context, *client.Client) error, local func(context.Context, *rules.Service) error,
) error {
	typed := func(name string) bool {
		flag := command.Flag(name)
		return flag.Changed && flag.Value.String() != os.Getenv(flag.Annotations[variableAnnotation][0])
	}
	named := client.FromEnvironment()
	if named == (client.Config{}) && !command.Flag("data-dir").Changed && !command.Flag("database-url").Changed {
		var err error
		if named, err = client.Load(); err != nil && !errors.Is(err, client.ErrNotConfigured) {
			return err
		}
	}
	// With only one of the two variables, this fails, rather than change a database that was not meant.
	if named != (client.Config{}) && !typed("data-dir") && !typed("database-url") {
		server, err := client.New(named)
		if err != nil {
			return err
		}
		return remote(command.Context(), server)
	}
	a, err := app.Attach(command.Context(), config)
	if err != nil {
		return err
	}
	defer a.Close()
	return local(command.Context(), a.Rules)
}

func parseFile[T any](command *cobra.Command, path string, parse func(string) (T, error)) (parsed T, err error) {
	document, err := readDocument(command, path)
	if err != nil {
		return parsed, err
	}
	parsed, err = parse(document)
	return parsed, inFile(path, err)
}

func readDocument(command *cobra.Command, path string) (string, error) {
	source := command.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		source = file
	}
	raw, err := io.ReadAll(io.LimitReader(source, policyfile.MaxBytes+1))
	if err != nil {
		return "", err
	}
	if len(raw) > policyfile.MaxBytes {
		return "", fmt.Errorf("%s is over the limit of %d MiB", path, policyfile.MaxBytes>>20)
	}
	text, err := policyfile.Text(raw)
	return text, inFile(path, err)
}

// inFile names the file on each line of err.
func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return errors.New(path + ": " + strings.ReplaceAll(err.Error(), "\n", "\n"+path+": "))
}
