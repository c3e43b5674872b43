package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/installation"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
)

func profileCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "profile",
		Short: "Work with agents' profiles",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(profileImportCommand())
	return command
}

func profileImportCommand() *cobra.Command {
	var (
		config app.Config
		in     profile.Import
	)
	command := &cobra.Command{
		Use:   "import DIR --shared NAME",
		Short: "Copy a Hermes profile in as a shared one",
		Long: "Copy a Hermes profile in as a shared one: config.yaml, .env, SOUL.md and skills/, never memories or sessions.\n" +
			"DIR is only read. Whoever runs the profile can read its .env.",
		Example: "  gatehouse profile import ~/.hermes/profiles/coder --shared coder --dry-run\n  gatehouse profile import ~/.hermes --shared lite --update",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			in.Dir = args[0]
			report, err := in.Inspect()
			if err != nil {
				return err
			}
			attach := app.AttachOrSetUp
			if in.DryRun {
				attach = app.Attach
			}
			a, err := attach(command.Context(), config)
			if errors.Is(err, installation.ErrNone) {
				return say(command, "%sThere is no database yet to look the name up in. %s", describeCopy(report), dryRunNote)
			}
			if err != nil {
				return err
			}
			defer a.Close()
			done, err := a.Profiles.Import(command.Context(), in)
			if err != nil {
				return err
			}
			return say(command, "%s%s", describeCopy(done.Report), describeImport(done, in.DryRun))
		},
	}
	flags := command.Flags()
	appFlags(flags, &config)
	flags.StringVar(&in.Name, "shared", "", "the shared profile's `name`")
	flags.BoolVar(&in.Update, "update", false, "replace the files of the shared profile that has this name")
	flags.BoolVar(&in.DryRun, "dry-run", false, "only report what would be copied, and whether the name is taken")
	cobra.CheckErr(command.MarkFlagRequired("shared"))
	return command
}

// describeCopy quotes names, since an agent may have chosen them.
func describeCopy(report hermes.Report) string {
	lines := []string{"Copied:"}
	for _, name := range report.Copied {
		lines = append(lines, fmt.Sprintf("  %q", name))
	}
	if len(report.LeftOut) > 0 {
		lines = append(lines, "Left out:")
	}
	for _, omission := range report.LeftOut {
		lines = append(lines, fmt.Sprintf("  %q: %s", omission.What, omission.Why))
	}
	if len(report.EnvNames) > 0 {
		lines = append(lines,
			fmt.Sprintf("Warning: whoever runs this profile can read its .env, which sets %q.", report.EnvNames),
			"  To keep a model's key from users, take it out and give the server GATEHOUSE_MODEL_API_KEY instead.")
	}
	if len(report.ConfigSecrets) > 0 {
		lines = append(lines, fmt.Sprintf("Warning: whoever runs this profile can read its config.yaml, which seems to hold secrets in %q.", report.ConfigSecrets))
	}
	return strings.Join(lines, "\n") + "\n"
}

const dryRunNote = "This was a dry run: nothing was written.\n"

func describeImport(done *profile.Imported, dryRun bool) string {
	verb, plan := "Created", "create"
	if done.Updated {
		verb, plan = "Updated", "update"
	}
	if dryRun {
		return fmt.Sprintf("It would %s the shared profile %q. %s", plan, done.Profile.DisplayName, dryRunNote)
	}
	text := fmt.Sprintf("%s the shared profile %q, with the id %s.\n", verb, done.Profile.DisplayName, done.Profile.ID)
	if !done.Profile.Published {
		text += "It is not published. To let everyone run it, an admin sends:\n" +
			fmt.Sprintf("  mutation { profileUpdate(input: {profileId: %q, published: true}) { published } }\n", done.Profile.ID)
	}
	return text
}
