package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
	"github.com/gatehouse-agents/gatehouse/internal/cli/connect"
	"github.com/gatehouse-agents/gatehouse/internal/cli/simulate"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
	"github.com/gatehouse-agents/gatehouse/policy"
)

type simulateFlags struct {
	transcripts, since, user, project string
	presets, trust, groups            []string
	asJSON                            bool
}

func policySimulateCommand() *cobra.Command {
	var f simulateFlags
	from := supported.All[agent.Historian]()[0]
	command := &cobra.Command{
		Use:   "simulate [POLICY]",
		Short: "Show how often a policy would have asked you, from your own " + from.Name() + " transcripts",
		Long: "Show how often a policy would have asked you, from your own " + from.Name() + " transcripts.\n" +
			"It needs no server, runs none of the commands, and uploads nothing. Without a policy file it uses the coding preset.",
		Example: "  gatehouse policy simulate\n  gatehouse policy simulate policy.yaml --trust ~/work --since 30d",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			o, err := f.options(command, from, args)
			if err != nil {
				return err
			}
			report, err := simulate.Run(command.Context(), o)
			switch {
			case err != nil:
				return err
			case f.asJSON:
				return sayJSON(command, report)
			}
			return say(command, "%s", describeSimulation(report))
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.transcripts, "transcripts", "", "the `folder` of transcripts, or one of them (default ~/"+from.Terms().HomeFolder+"/"+from.HistoryFolder()+")")
	flags.StringVar(&f.since, "since", "", "only calls from this `time`: 24h or 7d ago, 2026-01-31 in local time, or RFC 3339")
	flags.StringSliceVar(&f.presets, "preset", nil, "add this preset's rules, by its `name`; repeatable")
	flags.StringArrayVar(&f.trust, "trust", nil, "trust this `folder`, in place of the repositories where your sessions began; repeatable")
	flags.StringVar(&f.user, "user", "", "decide for the user with this `id`")
	flags.StringArrayVar(&f.groups, "group", nil, "decide for someone in the group of this `name`; repeatable")
	flags.StringVar(&f.project, "project", "", "decide for a caller that is bound to the file's project of this `name`")
	flags.BoolVar(&f.asJSON, "json", false, "print the report as JSON")
	return command
}

func (f simulateFlags) options(command *cobra.Command, from agent.Historian, args []string) (o simulate.Options, err error) {
	o = simulate.Options{Agent: from, Transcripts: f.transcripts, Owner: policy.Caller{UserID: f.user, Groups: f.groups}, Progress: progressOn(command)}
	if o.Transcripts == "" {
		folder, err := from.Terms().Folder()
		if err != nil {
			return o, fmt.Errorf("%w; name the folder with --transcripts", err)
		}
		o.Transcripts = filepath.Join(folder, from.HistoryFolder())
	}
	if f.since != "" {
		if o.Since, err = parseMoment(f.since); err != nil {
			return o, fmt.Errorf("--since: %w", err)
		}
	}
	if len(args) > 0 {
		file, err := parseFile(command, args[0], policyfile.Parse)
		if err != nil {
			return o, err
		}
		o.Policy = file.Policy
	} else if !command.Flags().Changed("preset") {
		f.presets = []string{"coding"}
	}
	for _, name := range f.presets {
		rules, err := policyfile.Preset(name)
		if err != nil {
			return o, err
		}
		o.Policy.Rules = append(o.Policy.Rules, rules...)
	}
	if o.Project, err = f.projectIn(o.Policy, o.Owner); err != nil {
		return o, err
	}
	o.Trust, err = connect.Trustable(f.trust)
	return o, err
}

func (f simulateFlags) projectIn(p policyfile.Policy, owner policy.Caller) (policyfile.Project, error) {
	project, found := p.Project(f.project, f.project)
	switch {
	case f.project != "" && !found:
		return project, fmt.Errorf("the policy has no project %q; give a file that lists it under projects", f.project)
	case f.project == "" && p.Bound.Binds(owner):
		return project, errors.New("the policy's requireProject would refuse every call of this user or group; name a project with --project")
	}
	return project, nil
}

// progressOn stays silent for the first second, and then says a line every other.
func progressOn(command *cobra.Command) func(step string, done, total int) {
	next := time.Now().Add(time.Second)
	return func(step string, done, total int) {
		if now := time.Now(); now.After(next) {
			command.PrintErrf("%s: %d of %d\n", step, done, total)
			next = now.Add(2 * time.Second)
		}
	}
}

func describeSimulation(r *simulate.Report) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	line := func(format string, args ...any) { _, _ = fmt.Fprintf(table, format+"\n", args...) } // A Builder never fails.
	line("Tool calls: %d. Sessions: %d.", r.Calls, r.Sessions)
	if line("Trusted folders: %s", shortList(r.Trusted)); r.SkippedLines > 0 {
		line("Lines of the transcripts that could not be read: %d", r.SkippedLines)
	}
	line("")
	count := func(what string, calls int) {
		line("%s\t%d\t%.2f in 100", what, calls, 100*float64(calls)/float64(r.Calls))
	}
	count("Allowed", r.Allowed)
	count("Asked", r.Asked)
	if r.AskedOfGroup > 0 {
		count("Asked, where a group must approve", r.AskedOfGroup)
	}
	count("Asked, if you remember each answer", r.AskedRemembering)
	count("Denied", r.Denied)
	list := func(title string, causes []simulate.Cause) {
		if len(causes) > 0 {
			line("\n%s", title)
		}
		for _, cause := range causes {
			line("%6d  %s\n        %s", cause.Calls, clip(cause.Subject), clip(cause.Reason))
		}
	}
	list("Top causes of asks, each with its first reason:", r.AskCauses)
	list("Top causes of denials:", r.DenialCauses)
	if len(r.Rules) > 0 {
		line("\nRules that would remove most asks. Read each before you add it to the policy file:")
	}
	for _, remedy := range r.Rules {
		rule, _ := terminal.JSON(remedy.Rule) // It holds only text and flags.
		line("  - %s # removes %d", strings.TrimSpace(rule), remedy.Removes)
	}
	_ = table.Flush()
	return text.String()
}

func shortList(items []string) string {
	const shown = 3
	switch {
	case len(items) == 0:
		return "none"
	case len(items) > shown:
		return fmt.Sprintf("%s and %d more", terminal.Line(strings.Join(items[:shown], ", ")), len(items)-shown)
	}
	return terminal.Line(strings.Join(items, ", "))
}

func clip(text string) string {
	const width = 160
	if letters := []rune(text); len(letters) > width {
		text = string(letters[:width]) + "…"
	}
	return terminal.Line(text)
}
