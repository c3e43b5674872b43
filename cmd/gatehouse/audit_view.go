package main

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
)

const entryFields = `{id timestamp userId callerId caller {name} ` + actionFields + ` result decidedBy reason
	rule {id resourcePrefix} answeredByUserId requestId projectId runId conversationId callId outcome flag checkId}`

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
	ConversationID   string `json:"conversationId,omitempty"`
	CallID           string `json:"callId,omitempty"`
	Outcome          string `json:"outcome,omitempty"`
	Flag             string `json:"flag,omitempty"`
	CheckID          string `json:"checkId,omitempty"`
}

// entryColumns only ever grows at the end, since programs read it by position.
var entryColumns = []string{
	"id", "timestamp", "userId", "callerId", "callerName", "permissionType", "resource", "access", "tool", "cwd",
	"result", "decidedBy", "reason", "ruleId", "answeredByUserId", "requestId", "projectId", "runId", "also",
	"conversationId", "callId", "outcome", "flag", "checkId", "arguments",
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
		e.ConversationID, e.CallID, e.Outcome, e.Flag,
	} {
		row = append(row, terminal.Cell(text))
	}
	return append(row, e.CheckID, terminal.Cell(e.Arguments))
}

func (e shownEntry) line() string {
	what, how := e.Result, e.DecidedBy
	switch {
	case e.Flag != "":
		what, how = "FLAGGED", e.Outcome
	case e.Outcome != "":
		what, how = "RAN", e.Outcome
	}
	return terminal.Line(fmt.Sprintf("%s  %-8s  %-13s  %s/%s  %s  (%s)", e.Timestamp.Local().Format(time.DateTime),
		what, how, e.UserID, cmp.Or(e.Caller.Name, e.CallerID), e.describe("  "), e.Reason))
}

// exported leaves a report no result, so that a program that counts results counts only decisions.
func (e shownEntry) exported() shownEntry {
	if e.Outcome != "" {
		e.Result, e.DecidedBy = "", ""
	}
	return e
}

// hasText reports whether out is a file that has been written to.
func hasText(out io.Writer) bool {
	file, isFile := out.(*os.File)
	if !isFile {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// entryPrinter returns a function that prints one page after another.
func entryPrinter(command *cobra.Command, format string, resumes bool) func([]shownEntry) error {
	if format == "CSV" {
		table, rows := csv.NewWriter(command.OutOrStdout()), [][]string{entryColumns}
		if resumes && hasText(command.OutOrStdout()) { // The file has its header from the first run.
			rows = nil
		}
		return func(entries []shownEntry) error {
			for _, entry := range entries {
				rows = append(rows, entry.exported().row())
			}
			err := table.WriteAll(rows)
			rows = nil
			return err
		}
	}
	return func(entries []shownEntry) (err error) {
		for i := 0; i < len(entries) && err == nil; i++ {
			if format == "JSONL" {
				err = sayJSON(command, entries[i].exported())
			} else {
				err = say(command, "%s\n", entries[i].line())
			}
		}
		return err
	}
}
