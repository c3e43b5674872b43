package main

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
)

const entryFields = `{id timestamp userId callerId caller {name} ` + actionFields + ` result decidedBy reason
	rule {id resourcePrefix} answeredByUserId requestId projectId runId}`

// shownEntry is an AuditEntry, as JSON Lines hold it.
type shownEntry struct {
	ID        string    `json:"id"`
	Timestamp time.Time `json:"timestamp"`
	UserID    string    `json:"userId"`
	CallerID  string    `json:"callerId"`
	Caller    struct {
		Name string `json:"name"`
	} `json:"caller,omitzero"`
	shownActions
	Result    string `json:"result"`
	DecidedBy string `json:"decidedBy"`
	Reason    string `json:"reason"`
	Rule      struct {
		ID             string `json:"id"`
		ResourcePrefix string `json:"resourcePrefix"`
	} `json:"rule,omitzero"`
	AnsweredByUserID string `json:"answeredByUserId,omitempty"`
	RequestID        string `json:"requestId,omitempty"`
	ProjectID        string `json:"projectId,omitempty"`
	RunID            string `json:"runId,omitempty"`
}

var entryColumns = []string{
	"id", "timestamp", "userId", "callerId", "callerName", "permissionType", "resource", "access", "tool", "cwd",
	"result", "decidedBy", "reason", "ruleId", "answeredByUserId", "requestId", "projectId", "runId", "also",
}

func (e shownEntry) row() []string {
	var also []byte
	if len(e.Also) > 0 {
		also, _ = json.Marshal(e.Also) // Texts always encode.
	}
	row := []string{e.ID, e.Timestamp.UTC().Format(time.RFC3339Nano)}
	for _, text := range []string{
		e.UserID, e.CallerID, e.Caller.Name, string(e.Type), e.Resource, string(e.Access), e.Tool, e.Cwd,
		e.Result, e.DecidedBy, e.Reason, e.Rule.ID, e.AnsweredByUserID, e.RequestID, e.ProjectID, e.RunID, string(also),
	} {
		row = append(row, terminal.Cell(text))
	}
	return row
}

func (e shownEntry) line() string {
	return terminal.Line(fmt.Sprintf("%s  %-8s  %-13s  %s/%s  %s  (%s)", e.Timestamp.Local().Format(time.DateTime),
		e.Result, e.DecidedBy, e.UserID, cmp.Or(e.Caller.Name, e.CallerID), e.describe("  "), e.Reason))
}

// entryPrinter returns a function that prints one page after another.
func entryPrinter(command *cobra.Command, format string) func([]shownEntry) error {
	if format == "CSV" {
		table, rows := csv.NewWriter(command.OutOrStdout()), [][]string{entryColumns}
		return func(entries []shownEntry) error {
			for _, entry := range entries {
				rows = append(rows, entry.row())
			}
			err := table.WriteAll(rows)
			rows = nil
			return err
		}
	}
	return func(entries []shownEntry) (err error) {
		for i := 0; i < len(entries) && err == nil; i++ {
			if format == "JSONL" {
				err = sayJSON(command, entries[i])
			} else {
				err = say(command, "%s\n", entries[i].line())
			}
		}
		return err
	}
}
