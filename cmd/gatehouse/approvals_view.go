package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
)

const requestFields = `{id status caller {id name ownerUserId} ` + actionFields + ` projectId conversationId description diff
	reason warning suggestedPrefixes {permissionType prefix} createdAt expiresAt answeredByUserId comment decision {reason}}`

// shownRequest is a PermissionRequest, as --json prints it.
type shownRequest struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Caller struct {
		ID          string `json:"id"`
		Name        string `json:"name"`
		OwnerUserID string `json:"ownerUserId"`
	} `json:"caller"`
	shownActions
	ProjectID         string        `json:"projectId,omitempty"`
	ConversationID    string        `json:"conversationId,omitempty"`
	Description       string        `json:"description,omitempty"`
	Diff              string        `json:"diff,omitempty"`
	Reason            string        `json:"reason"`
	Warning           string        `json:"warning,omitempty"`
	SuggestedPrefixes []shownPrefix `json:"suggestedPrefixes"`
	CreatedAt         time.Time     `json:"createdAt"`
	ExpiresAt         time.Time     `json:"expiresAt"`
	AnsweredByUserID  string        `json:"answeredByUserId,omitempty"`
	Comment           string        `json:"comment,omitempty"`
	Decision          struct {
		Reason string `json:"reason"`
	} `json:"decision,omitzero"`
}

type shownPrefix struct {
	PermissionType string `json:"permissionType"`
	Prefix         string `json:"prefix"`
}

// typed gives each prefix the type that it was suggested with, or else the request's.
func (r shownRequest) typed(texts []string) (prefixes []shownPrefix) {
	for _, text := range texts {
		prefix := shownPrefix{string(r.Type), text}
		if i := slices.IndexFunc(r.SuggestedPrefixes, func(p shownPrefix) bool { return p.Prefix == text }); i >= 0 {
			prefix = r.SuggestedPrefixes[i]
		}
		prefixes = append(prefixes, prefix)
	}
	return prefixes
}

type requestView struct{ asJSON bool }

func (v requestView) print(command *cobra.Command, r shownRequest) error {
	if v.asJSON {
		return sayJSON(command, r)
	}
	if r.Status != "PENDING" {
		return say(command, "%s  %s  %s\n", terminal.Line(r.ID+"  "+r.Status), r.describe("  "), terminal.Line("("+r.Decision.Reason+")"))
	}
	var prefixes []string
	for _, suggested := range r.SuggestedPrefixes {
		prefixes = append(prefixes, strconv.Quote(suggested.Prefix))
	}
	var text strings.Builder
	fmt.Fprintln(&text, terminal.Line(fmt.Sprintf("%s  %s  from %q of %s, until %s",
		r.ID, r.Status, r.Caller.Name, r.Caller.OwnerUserID, r.ExpiresAt.Local().Format(time.DateTime))))
	// The agent's own account comes first and behind a bar, so that it can neither pose as the request nor scroll it away.
	if said := strings.TrimSpace(r.Description + "\n" + r.Diff); said != "" {
		fmt.Fprintln(&text, "  | "+terminal.Lines(strings.ReplaceAll(said, "\t", "    "), "  | "))
	}
	fmt.Fprintln(&text, "  "+r.describe("\n  "))
	for _, field := range [][2]string{{"in", r.Cwd}, {"why", r.Reason}, {"warning", r.Warning}, {"prefixes", strings.Join(prefixes, " ")}} {
		if field[1] != "" {
			fmt.Fprintf(&text, "  %s: %s\n", field[0], terminal.Line(field[1]))
		}
	}
	return say(command, "%s", text.String())
}
