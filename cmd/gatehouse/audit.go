package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
)

func auditCommand() *cobra.Command {
	var (
		limit             int
		follow            bool
		after, cursorPath string
	)
	command := &cobra.Command{
		Use:   "audit",
		Short: "Read, follow or export the audit log",
		Long:  "Print audit entries, oldest first. Users see their own callers' entries; admins and auditors see all.",
		Example: "  gatehouse audit --result denied --since 24h\n  gatehouse audit --follow --type command\n" +
			"  gatehouse audit --since 2026-01-01 --until 2026-04-01 --format csv > audit.csv\n" +
			"  gatehouse audit --reports --format jsonl --cursor-file audit.cursor >> audit.jsonl",
		Args: cobra.NoArgs,
	}
	readFilter := auditFilterFlags(command)
	format := choiceFlag(command, "format", "how to print entries", "TEXT", "JSONL", "CSV")
	command.Flags().IntVar(&limit, "limit", 0, "print only the newest `N` entries so far (default 50 as text without --since, otherwise all)")
	command.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing new entries")
	command.Flags().StringVar(&after, "after", "", "go on after the entry with this `ID`")
	command.Flags().StringVar(&cursorPath, "cursor-file", "", "go on from where the last run with this `file` ended, and keep the place in it")
	command.MarkFlagsMutuallyExclusive("after", "cursor-file")
	command.MarkFlagsMutuallyExclusive("after", "limit")
	command.MarkFlagsMutuallyExclusive("cursor-file", "until") // The place would pass the later entries by.
	command.RunE = withServer(func(command *cobra.Command, server *client.Client, _ []string) error {
		filter, err := readFilter()
		if err != nil {
			return err
		}
		reader := auditReader{command: command, server: server, filter: filter}
		if cursorPath != "" {
			if reader.kept, after, err = openCursorFile(cursorPath); err != nil {
				return err
			}
			defer reader.kept.close()
		}
		resumes := after != "" || command.Flags().Changed("after")
		switch asText := cmp.Or(format.value, "TEXT") == "TEXT"; {
		case limit < 0:
			return errors.New("--limit must not be negative")
		case resumes:
			err = reader.resume(after)
		case command.Flags().Changed("limit"):
			err = reader.skipAllBut(limit)
		case asText && filter["since"] == nil && filter["conversationId"] == nil && cursorPath == "":
			err = reader.skipAllBut(page.DefaultSize)
		}
		if err != nil {
			return err
		}
		return reader.print(entryPrinter(command, format.value, resumes), follow)
	})
	command.AddCommand(auditVerifyCommand())
	return command
}

// auditFilterFlags returns a function that makes an AuditFilter of the flags.
func auditFilterFlags(command *cobra.Command) func() (client.Vars, error) {
	flags := command.Flags()
	fields := map[string]*string{
		"userId":           flags.String("user", "", "only the entries of the user with this `ID`"),
		"callerId":         flags.String("caller", "", "only those of the caller with this `ID`"),
		"answeredByUserId": flags.String("answered-by", "", "only those that the user with this `ID` answered"),
		"projectId":        flags.String("project", "", "only those of the project with this `ID`"),
		"runId":            flags.String("run", "", "only those of the run with this `ID`"),
		"requestId":        flags.String("request", "", "only those of the request with this `ID`"),
		"conversationId":   flags.String("conversation", "", "only those of the conversation with this `ID`, from its start and with its reports"),
		"resourceContains": flags.String("contains", "", "only those whose resource holds this `text`, in any letter case"),
		"permissionType":   &choiceFlag(command, "type", "only this type", permissionTypes...).value,
		"result":           &choiceFlag(command, "result", "only this result", "ALLOWED", "DENIED", "ASK_USER").value,
		"decidedBy": &choiceFlag(command, "stage", "only what this stage decided",
			"TOOL_POLICY", "ALLOWED_ROOTS", "ENFORCED_RULE", "REMEMBERED", "CALLBACK", "USER", "ACL", "DEFAULT_DENY", "UNANSWERED").value,
		"since": flags.String("since", "", "only from this `time`: 24h or 7d ago, 2026-01-31 in local time, or RFC 3339"),
		"until": flags.String("until", "", "only before this `time`"),
	}
	reports := flags.Bool("reports", false, "also print the agents' reports of calls that ran")
	flagged := flags.Bool("flagged", false, "only the calls that ran without being allowed")
	return func() (filter client.Vars, err error) {
		// A program that reads the plain export takes each row for a decision.
		filter = client.Vars{"includeReports": *reports || *fields["conversationId"] != "", "flagged": *flagged}
		for name, value := range fields {
			if *value == "" {
				continue
			}
			if filter[name] = *value; name == "since" || name == "until" {
				if filter[name], err = parseMoment(*value); err != nil {
					return nil, fmt.Errorf("--%s: %w", name, err)
				}
			}
		}
		return filter, nil
	}
}

func parseMoment(text string) (time.Time, error) {
	if span, err := parseSpan(text); err == nil {
		return time.Now().Add(-span), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if moment, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time; use a form such as 24h, 7d, 2026-01-31 or 2026-01-31T09:00:00Z", text)
}
