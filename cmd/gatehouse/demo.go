package main

import (
	"fmt"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/cli/demo"
)

const scriptedNotice = "The model is a SCRIPTED stand-in that understands nothing. It edits the attached page, or reads it\n" +
	"when you ask a question; with no page, it writes a note. For a real model, pass --model-url and --model.\n\n"

const notesNotice = "The example notes app, with the sidebar, is at %s\n" +
	"Ask for an edit there, such as:  Replace \"a week\" with \"two weeks\"\n\n"

func demoCommand() *cobra.Command {
	options := serveOptions{demoUsers: demo.Users()}
	var notesFolder string
	command := &cobra.Command{
		Use:   "demo",
		Short: "Run the server with example users, rules and a pending request",
		Long: "Run the server with example users, rules and a pending request.\n" +
			"The demo keeps to a data folder, a database and a JWT secret of its own: it reads none of them from the environment.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			notice := ""
			if runs := &options.app.Runs; runs.ModelURL == "" && runs.Agents.Model == "" {
				url, stop, err := demo.ServeModel(command.Context())
				if err != nil {
					return err
				}
				defer func() { _ = stop() }()
				runs.ModelURL, runs.Agents.Model, runs.ModelKey, notice = url, scripted.Name, "", scriptedNotice
			}
			stopNotes := func() {}
			defer func() { stopNotes() }()
			return options.serve(command, func(a *app.App) error {
				scene, err := demo.Stage(command.Context(), a)
				if err != nil {
					return fmt.Errorf("set up the demo (delete %s to start afresh): %w", a.Config.DataDir, err)
				}
				if err := say(command, "%s%s", describeScene(scene), notice); err != nil || notesFolder == "" {
					return err
				}
				notes, err := demo.StartNotesApp(command.Context(), a, notesFolder, options.nearURL(), command.ErrOrStderr())
				if err != nil {
					return say(command, "Starting without the notes app: %v\n\n", err)
				}
				stopNotes, options.origins = notes.Stop, append(options.origins, notes.URL)
				return say(command, notesNotice, notes.URL)
			})
		},
	}
	options.define(command.Flags())
	command.Flags().StringVar(&notesFolder, "notes-app", "", "also run and register the example notes app, built in this `folder`")
	// The demo adds rules and prints an admin's token, so it must not meet a real installation by accident.
	options.app.JWT.Secret = ""
	withoutVariable(command.Flags().Lookup("database-url"))
	dataDir := withoutVariable(command.Flags().Lookup("data-dir"))
	if options.app.DataDir != "" {
		options.app.DataDir += "-demo"
		dataDir.DefValue = options.app.DataDir
	}
	return command
}

// nearURL is where a browser and a program on this machine reach the server.
func (o *serveOptions) nearURL() string {
	// A Content-Security-Policy cannot name an IPv6 address.
	if o.app.PublicURL != "" {
		return strings.Replace(o.app.PublicURL, "//[::1]", "//localhost", 1)
	}
	return o.url(&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: o.address.(*net.TCPAddr).Port})
}

func describeScene(scene *demo.Scene) string {
	lines := []string{"This is a demo. Paste these lines into another shell to act as its users:"}
	for i, who := range demo.Users() {
		lines = append(lines, fmt.Sprintf("  %s=%s", strings.ToUpper(strings.ReplaceAll(who.UserID, "-", "_")), scene.Tokens[i]))
	}
	lines = append(lines, "  AGENT="+scene.CallerToken)
	if scene.Request != nil {
		lines = append(lines, "  REQUEST="+scene.Request.ID,
			fmt.Sprintf("The agent of %s asks to run %q, and will wait until %s.",
				scene.Request.UserID, scene.Request.Resource, scene.Request.ExpiresAt.Local().Format("15:04")))
	}
	return strings.Join(lines, "\n") + "\n\n"
}
