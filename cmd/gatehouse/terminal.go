package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// callTimeout bounds one call that waits for nobody.
const callTimeout = time.Minute

// withServer is the RunE of a command that calls a running server.
func withServer(run func(*cobra.Command, *client.Client, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		config, err := client.Load()
		if err != nil {
			return err
		}
		server, err := client.New(config)
		if err != nil {
			return err
		}
		return run(command, server, args)
	}
}

func sayJSON(command *cobra.Command, value any) error {
	line, err := terminal.JSON(value)
	if err != nil {
		return err
	}
	return say(command, "%s\n", line)
}

// outage tells the person once that the server is away, and once that it is back.
type outage struct {
	command *cobra.Command
	lasts   bool
}

func (o *outage) observe(err error) {
	switch away := client.Passing(err) && o.command.Context().Err() == nil; {
	case away && !o.lasts:
		o.lasts = true
		o.command.PrintErrln("gatehouse:", terminal.Line(err.Error())+"; reconnecting")
	case err == nil && o.lasts:
		o.lasts = false
		o.command.PrintErrln("gatehouse: connected again")
	}
}

// choice is a flag or an argument that names a value of an enum.
type choice struct {
	value   string
	options []string
}

// Set takes any letter case, and the first word alone, such as "file" for FILE_ACCESS.
func (c *choice) Set(text string) error {
	text = strings.ReplaceAll(strings.TrimSpace(text), "-", "_")
	i := slices.IndexFunc(c.options, func(option string) bool {
		return strings.EqualFold(text, option) || strings.EqualFold(text, firstWord(option))
	})
	if i < 0 {
		return fmt.Errorf("use one of %s", strings.Join(c.names(), ", "))
	}
	c.value = c.options[i]
	return nil
}

func (c *choice) String() string { return strings.ToLower(c.value) }

func (c *choice) Type() string { return "name" }

func (c *choice) names() (names []string) {
	for _, option := range c.options {
		names = append(names, strings.ToLower(firstWord(option)))
	}
	return names
}

func firstWord(option string) string {
	word, _, _ := strings.Cut(option, "_")
	return word
}

var permissionTypes = []string{"COMMAND_LINE", "FILE_ACCESS", "NETWORK_ACCESS", "FUNCTION", "DATA_ACCESS"}

// choiceFlag defines a flag whose help and completion list its options.
func choiceFlag(command *cobra.Command, name, usage string, options ...string) *choice {
	c := &choice{options: options}
	command.Flags().Var(c, name, usage+": "+strings.Join(c.names(), ", "))
	cobra.CheckErr(command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.names(), cobra.ShellCompDirectiveNoFileComp)))
	return c
}

// parseSpan is time.ParseDuration, with whole days.
func parseSpan(text string) (time.Duration, error) {
	span, err := time.ParseDuration(text)
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(count, 10, 16)
		span = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || span <= 0 {
		return 0, errors.New("use a span such as 30m, 1h or 7d")
	}
	return span, nil
}

const actionFields = `permissionType resource access tool cwd arguments also {permissionType resource access tool cwd arguments}`

// shownActions is what a request or an audit entry is about.
type shownActions struct {
	policy.Action
	Also []policy.Action `json:"also,omitempty"`
}

// describe names each action and what it is done to, with a separator between them.
func (s shownActions) describe(separator string) string {
	texts := []string{describeAction(s.Action)}
	for _, action := range s.Also {
		text := "and " + describeAction(action)
		if action.Cwd != "" && action.Cwd != s.Cwd {
			text += terminal.Line(" (in " + action.Cwd + ")")
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, separator)
}

func describeAction(action policy.Action) string {
	kind := strings.ToLower(firstWord(string(action.Type)))
	if action.Access != policy.AnyAccess && action.Type != policy.NetworkAccess {
		kind += " " + strings.ToLower(string(action.Access))
	}
	if action.Arguments != "" {
		return terminal.Line(kind + ": " + action.Resource + " " + action.Arguments)
	}
	return terminal.Line(kind + ": " + action.Resource)
}
