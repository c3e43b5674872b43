package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const requestFields = `{id status caller {id name ownerUserId} ` + actionFields + ` projectId conversationId description diff
	parts {permissionType text access effect result suggestedPrefixes {permissionType prefix}}
	reason warning suggestedPrefixes {permissionType prefix} createdAt expiresAt answeredByUserId comment decision {reason}
	open answerableUntil lateResult approvals {group count approvedBy {id name}} approvalsNeeded waitingFor canRemember viewerCanApprove url}`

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
	Parts             []shownPart   `json:"parts"`
	SuggestedPrefixes []shownPrefix `json:"suggestedPrefixes"`
	CreatedAt         time.Time     `json:"createdAt"`
	ExpiresAt         time.Time     `json:"expiresAt"`
	AnsweredByUserID  string        `json:"answeredByUserId,omitempty"`
	Comment           string        `json:"comment,omitempty"`
	Decision          struct {
		Reason string `json:"reason"`
	} `json:"decision,omitzero"`
	shownQuorum
}

type shownPrefix struct {
	PermissionType string `json:"permissionType"`
	Prefix         string `json:"prefix"`
}

type shownPart struct {
	Type              policy.Type   `json:"permissionType"`
	Text              string        `json:"text"`
	Access            policy.Access `json:"access,omitempty"`
	Effect            string        `json:"effect,omitempty"`
	Result            policy.Result `json:"result,omitempty"`
	SuggestedPrefixes []shownPrefix `json:"suggestedPrefixes"`
}

func (p shownPart) isEffect() bool { return p.Effect != "" && p.Type != policy.CommandLine }

// does says what a part does. An effect's access cannot: running a folder's code has WRITE.
func (p shownPart) does() string {
	switch {
	case p.isEffect():
		return p.Effect
	case p.Effect != "":
		return p.Effect + ": " + p.Text
	case p.Type == policy.CommandLine:
		return "runs " + p.Text
	case p.Type == policy.NetworkAccess:
		return "reaches " + p.Text
	case p.Type == policy.Function:
		return "calls " + p.Text
	case p.Access == policy.Read:
		return "reads " + p.Text
	case p.Access == policy.Write:
		return "writes " + p.Text
	}
	return "reads and writes " + p.Text
}

// kept says what is remembered of an effect with its command's prefix, if anything is.
func (p shownPart) kept() string {
	switch prefixes := p.SuggestedPrefixes; {
	case strings.HasPrefix(p.Effect, "runs the code in "):
		return p.Effect
	case len(prefixes) == 0:
		return ""
	case strings.HasPrefix(p.Effect, "fetches "): // Its widest suggestion is the host.
		return "fetches anything from " + prefixes[len(prefixes)-1].Prefix
	}
	return strings.TrimSuffix(p.Effect, p.Text) + p.SuggestedPrefixes[0].Prefix
}

// asks lists each part that asks, unless it would just repeat the request, and only counts the others.
func (r shownRequest) asks() (asks []string, allowed int) {
	for _, part := range r.Parts {
		repeatsRequest := len(r.Also) == 0 && part.Text == r.Resource && part.Effect == ""
		if part.Result == policy.Allowed {
			allowed++
		} else if !repeatsRequest {
			asks = addOnce(asks, part.does())
		}
	}
	return asks, allowed
}

// offers returns the prefixes worth remembering, quoted, and the effects that those of commands bring along.
func (r shownRequest) offers() (prefixes, effects []string) {
	offersCommand := false
	for _, part := range r.Parts {
		if part.isEffect() && part.Result == policy.AskUser {
			effects = addOnce(effects, part.kept())
			continue
		}
		for _, suggested := range part.SuggestedPrefixes {
			prefixes = addOnce(prefixes, strconv.Quote(suggested.Prefix))
			offersCommand = offersCommand || part.Type == policy.CommandLine
		}
	}
	if !offersCommand {
		return prefixes, nil
	}
	return prefixes, effects
}

func addOnce(texts []string, text string) []string {
	if text == "" || slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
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
	if !r.Open {
		return say(command, "%s  %s  %s\n", terminal.Line(r.ID+"  "+r.Status), r.describe("  "), terminal.Line("("+r.Decision.Reason+")"))
	}
	var text strings.Builder
	fmt.Fprintln(&text, terminal.Line(fmt.Sprintf("%s  %s  from %q of %s, until %s",
		r.ID, r.Status, r.Caller.Name, r.Caller.OwnerUserID, cmp.Or(r.AnswerableUntil, &r.ExpiresAt).Local().Format(time.DateTime))))
	// The agent's own account comes first and behind a bar, so that it can neither pose as the request nor scroll it away.
	if said := strings.TrimSpace(r.Description + "\n" + r.Diff); said != "" {
		fmt.Fprintln(&text, "  | "+terminal.Lines(strings.ReplaceAll(said, "\t", "    "), "  | "))
	}
	fmt.Fprintln(&text, "  "+r.describe("\n  "))
	field := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				fmt.Fprintf(&text, "  %s: %s\n", name, terminal.Line(value))
			}
		}
	}
	field("in", r.Cwd)
	asks, allowed := r.asks()
	if field("asks", asks...); allowed > 0 {
		field("allowed", fmt.Sprintf("%d of its %d parts", allowed, len(r.Parts)))
	}
	field("why", r.Reason)
	field("warning", r.Warning)
	field("approvals", r.progress()...)
	if r.Status != "PENDING" {
		field("late", "the agent gave up; once this is approved, the same call is let through once")
	}
	if !r.CanRemember {
		return say(command, "%s", text.String())
	}
	prefixes, effects := r.offers()
	field("prefixes", strings.Join(prefixes, " "))
	field("remembered with its command's prefix", effects...)
	return say(command, "%s", text.String())
}
