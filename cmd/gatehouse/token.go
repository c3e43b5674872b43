package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/app"
)

func tokenCommand() *cobra.Command {
	var (
		config         app.Config
		who            auth.Identity
		admin, auditor bool
		noGroups       bool
		lifetime       time.Duration
	)
	command := &cobra.Command{
		Use:     "token --user ID",
		Short:   "Print a JWT for a user",
		Long:    "Print a JWT for a user, signed with GATEHOUSE_JWT_SECRET or else the secret in the data folder.",
		Example: "  gatehouse token --user admin --admin\n  gatehouse token --user user-a --group sre --ttl 1h",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if lifetime <= 0 {
				return errors.New("--ttl must be more than zero")
			}
			switch {
			case admin:
				who.Role = auth.RoleAdmin
			case auditor:
				who.Role = auth.RoleAuditor
			}
			if noGroups {
				who.Groups = []string{}
			}
			who.ExpiresAt = time.Now().Add(lifetime)
			signer, err := config.OpenJWT()
			if err != nil {
				return err
			}
			token, err := signer.Sign(who)
			if err != nil {
				return err
			}
			return say(command, "%s\n", token)
		},
	}
	flags := command.Flags()
	tokenFlags(flags, &config)
	flags.StringVar(&who.UserID, "user", "", "the user's `ID`")
	flags.StringVar(&who.Name, "name", "", "the name to show")
	flags.StringVar(&who.Email, "email", "", "the email address to show")
	flags.BoolVar(&admin, "admin", false, "give the admin role")
	flags.BoolVar(&auditor, "auditor", false, "give the auditor role, which reads all audit and changes nothing")
	flags.StringArrayVar(&who.Groups, "group", nil, "a `group` that the user is in; repeat it for each. Once used, the token replaces the user's groups")
	flags.BoolVar(&noGroups, "no-groups", false, "say that the user is in no group; with neither flag, their groups stay as they are")
	flags.DurationVar(&lifetime, "ttl", 24*time.Hour, "how long the token lasts")
	command.MarkFlagsMutuallyExclusive("admin", "auditor")
	command.MarkFlagsMutuallyExclusive("group", "no-groups")
	cobra.CheckErr(command.MarkFlagRequired("user"))
	return command
}
