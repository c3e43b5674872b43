package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/identity/oidc"
)

const variableAnnotation = "variable"

// settings defines flags that each have a GATEHOUSE_* variable. Flags that say
// what one command should do, such as --admin, have none.
func settings(flags *pflag.FlagSet, define func(*pflag.FlagSet)) {
	defined := pflag.NewFlagSet("", pflag.ContinueOnError)
	define(defined)
	defined.VisitAll(func(flag *pflag.Flag) {
		variable := "GATEHOUSE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		flag.Annotations = map[string][]string{variableAnnotation: {variable}}
		flag.Usage += " [$" + variable + "]"
		flags.AddFlag(flag)
	})
}

func fillFromEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		for _, variable := range flag.Annotations[variableAnnotation] {
			// The parser's error would quote the value, which may be a secret.
			if value := os.Getenv(variable); value != "" && !flag.Changed && flags.Set(flag.Name, value) != nil {
				err = errors.Join(err, fmt.Errorf("%s is not a valid %s", variable, flag.Value.Type()))
			}
		}
	})
	return err
}

func dataDirFlag(flags *pflag.FlagSet, config *app.Config) {
	settings(flags, func(flags *pflag.FlagSet) {
		flags.StringVar(&config.DataDir, "data-dir", defaultDataDir(), "`folder` for profiles, workspaces, the JWT secret and the private Postgres")
	})
}

func databaseFlag(flags *pflag.FlagSet, config *app.Config) {
	settings(flags, func(flags *pflag.FlagSet) {
		flags.StringVar(&config.DatabaseURL, "database-url", "", "Postgres `URL`; without one, a private Postgres runs in the data folder")
	})
}

// tokenFlags are enough to sign a token. Secrets have no flag, since other users can read a command line.
func tokenFlags(flags *pflag.FlagSet, config *app.Config) {
	config.JWT.Secret = os.Getenv("GATEHOUSE_JWT_SECRET")
	dataDirFlag(flags, config)
	settings(flags, func(flags *pflag.FlagSet) {
		flags.StringVar(&config.JWT.Issuer, "jwt-issuer", "", "the iss claim that tokens must have")
		flags.StringVar(&config.JWT.Audience, "jwt-audience", "", "the aud claim that tokens must have")
	})
}

// appFlags are for every command that opens the database.
func appFlags(flags *pflag.FlagSet, config *app.Config) {
	tokenFlags(flags, config)
	databaseFlag(flags, config)
	settings(flags, func(flags *pflag.FlagSet) {
		flags.Int32Var(&config.PoolSize, "database-pool-size", 0, "pooled `connections` to Postgres, beside two that listen (default 20)")
		flags.StringVar(&config.PublicURL, "public-url", "", "the `URL` at which people reach the server, for links in webhooks and for AuthZEN discovery")
		flags.DurationVar(&config.AskTimeout, "ask-timeout", time.Minute, "how long a person has to answer, unless the check or the caller says otherwise")
		flags.IntVar(&config.MaxPending, "max-pending", 100, "pending requests that one caller can have")
		flags.IntVar(&config.CallerRate, "caller-rate", 0, "checks a second that one caller can make on this replica; 0 is no limit")
	})
}

// defaultDataDir does not depend on the working folder, so that `serve` and `token` agree wherever they run.
func defaultDataDir() string {
	if base := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "gatehouse")
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".local", "share", "gatehouse")
}

// withoutVariable takes a setting's variable away, for one command.
func withoutVariable(flag *pflag.Flag) *pflag.Flag {
	flag.Usage = strings.TrimSuffix(flag.Usage, " [$"+flag.Annotations[variableAnnotation][0]+"]")
	flag.Annotations = nil
	return flag
}

func signInFlags(flags *pflag.FlagSet, config *oidc.Config, groupsClaim *string) {
	config.ClientSecret = strings.TrimSpace(os.Getenv("GATEHOUSE_OIDC_CLIENT_SECRET"))
	settings(flags, func(flags *pflag.FlagSet) {
		flags.StringVar(&config.Issuer, "oidc-issuer", "", "accept RS256 and ES256 tokens from the OpenID Connect issuer at this `URL`")
		flags.StringVar(&config.JWKSURL, "jwks-url", "", "`URL` of the issuer's keys, for one that has no discovery document")
		flags.StringVar(&config.ClientID, "oidc-client-id", "", "the console's client at the issuer")
		flags.StringSliceVar(&config.Scopes, "oidc-scopes", []string{"openid", "profile", "email"}, "the `scopes` that the console asks for")
		flags.StringVar(&config.RolesClaim, "roles-claim", "roles", "the `claim` of the issuer's tokens that lists roles, such as groups or realm_access.roles")
		flags.StringVar(groupsClaim, "groups-claim", "groups", "the `claim` that lists a user's groups, by name or dotted path")
		flags.StringVar(&config.AdminRole, "admin-role", "admin", "the `name` in that claim that makes an admin")
		flags.StringVar(&config.AuditorRole, "auditor-role", "auditor", "the `name` in that claim that makes an auditor")
	})
}
