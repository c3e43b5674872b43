package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func approvalsCommand() *cobra.Command {
	var view requestView
	list := withServer(func(command *cobra.Command, server *client.Client, _ []string) error {
		requests, err := pendingRequests(command, server)
		if err == nil && len(requests) == 0 && !view.asJSON {
			return say(command, "No request is pending.\n")
		}
		for _, r := range requests {
			err = errors.Join(err, view.print(command, r))
		}
		return err
	})
	command := &cobra.Command{
		Use:     "approvals",
		Short:   "See and answer agents' requests",
		Long:    "See and answer agents' requests, as the user whose token is in GATEHOUSE_TOKEN. Alone, it lists the pending ones.",
		Example: "  gatehouse approvals watch\n  gatehouse approvals approve ID --remember 1h\n  gatehouse approvals deny ID --comment 'Open a pull request instead.'",
		Args:    cobra.NoArgs,
		RunE:    list,
	}
	command.PersistentFlags().BoolVar(&view.asJSON, "json", false, "print each request as a line of JSON")
	command.AddCommand(
		&cobra.Command{Use: "list", Short: "List pending requests, oldest first", Example: "  gatehouse approvals list --json", Args: cobra.NoArgs, RunE: list},
		&cobra.Command{
			Use: "watch", Short: "Show pending requests, then each new one and each answer", Example: "  gatehouse approvals watch", Args: cobra.NoArgs,
			RunE: withServer(func(command *cobra.Command, server *client.Client, _ []string) error {
				return (&watcher{command: command, server: server, view: view, pending: map[string]string{}, ended: map[string]bool{}}).watch()
			}),
		},
		answerCommand(&view, "approve", "Approve a request", "permissionRequestApprove"),
		answerCommand(&view, "deny", "Deny a request", "permissionRequestDeny"),
	)
	return command
}

func pendingRequests(command *cobra.Command, server *client.Client) ([]shownRequest, error) {
	requests, err := client.All[shownRequest](command.Context(), server, `query($after: String) {
		page: permissionRequests(open: true, after: $after) {nodes `+requestFields+` pageInfo {hasNextPage endCursor}}}`)
	slices.Reverse(requests)
	return requests, err
}

func readRequest(command *cobra.Command, server *client.Client, id string) (shownRequest, error) {
	var data struct{ Request shownRequest }
	err := server.DoWithin(command.Context(), callTimeout, `query($id: ID!) {request: permissionRequest(id: $id) `+requestFields+`}`, client.Vars{"id": id}, &data)
	return data.Request, err
}

func answerCommand(view *requestView, verb, short, mutation string) *cobra.Command {
	var (
		comment, remember string
		prefixes          []string
	)
	command := &cobra.Command{
		Use:               verb + " ID",
		Short:             short,
		Example:           fmt.Sprintf("  gatehouse approvals %[1]s ID --comment 'Shown to the agent.'\n  gatehouse approvals %[1]s ID --remember 7d --prefix 'make deploy'", verb),
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeRequest,
	}
	scope := choiceFlag(command, "scope", "whom a remembered answer holds for, if not this caller", "CONVERSATION", "CALLER", "USER")
	command.RunE = withServer(func(command *cobra.Command, server *client.Client, args []string) error {
		input := client.Vars{"id": args[0], "comment": comment}
		if remember != "" {
			span, err := parseSpan(remember)
			if err != nil || span < time.Second || span > 30*24*time.Hour {
				return errors.New("--remember takes a span such as 30m, 1h or 7d, of at most 30d")
			}
			r, err := readRequest(command, server, args[0])
			if err != nil {
				return err
			}
			for _, part := range r.Parts {
				if isHeld := part.Type == policy.CommandLine && part.Effect != ""; isHeld && verb == "approve" && len(prefixes) > 0 {
					command.PrintErrln("warning: no prefix allows a command that", terminal.Line(part.does())+"; it will ask again unless it is remembered without --prefix")
				}
			}
			input["remember"] = client.Vars{"seconds": int(span.Seconds()), "scope": cmp.Or(scope.value, "CALLER"), "prefixes": r.typed(prefixes)}
		} else if len(prefixes) > 0 || scope.value != "" {
			return errors.New("--prefix and --scope need --remember")
		}
		var data struct{ Request shownRequest }
		if err := server.DoWithin(command.Context(), callTimeout,
			`mutation($input: RequestAnswerInput!) {request: `+mutation+`(input: $input) `+requestFields+`}`, client.Vars{"input": input}, &data); err != nil {
			return err
		}
		if err := view.print(command, data.Request); err != nil || verb != "approve" || !data.Request.wasOverruled() {
			return err
		}
		return statusBlocked
	})
	command.Flags().StringVar(&comment, "comment", "", "`text` that is passed to the agent")
	command.Flags().StringVar(&remember, "remember", "", "give the same answer for this `span`, such as 1h or 7d; at most 30d")
	command.Flags().StringArrayVar(&prefixes, "prefix", nil, "remember this `prefix` instead of the exact resource; may be repeated")
	return command
}

func completeRequest(command *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	_ = withServer(func(command *cobra.Command, server *client.Client, _ []string) error { // A failure completes nothing.
		requests, err := pendingRequests(command, server)
		for _, r := range requests {
			if len(args) == 0 {
				ids = append(ids, r.ID) // An agent's text is kept from the shell's completion code.
			}
		}
		return err
	})(command, args)
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// watcher shows each state of a request once, however often it reconnects.
type watcher struct {
	command *cobra.Command
	server  *client.Client
	view    requestView
	// pending holds the state of each open request, as it was last shown.
	pending map[string]string
	// ended holds the requests whose end catchUp has shown, which the new stream may repeat.
	ended map[string]bool
}

func (w *watcher) watch() error {
	ctx, away, connected := w.command.Context(), outage{command: w.command}, false
	for {
		err := w.server.Subscribe(ctx, `subscription {request: permissionRequestUpdated `+requestFields+`}`, func() error {
			if !connected {
				w.command.PrintErrln("Watching for requests. Answer one with `gatehouse approvals approve ID` or `deny ID`.")
			}
			connected = true
			away.observe(nil)
			return w.catchUp()
		}, w.receive)
		mayPass := client.Passing(err) || fault.CodeOf(err) == fault.LimitExceeded
		if reconnects := connected && fault.Is(err) && mayPass; ctx.Err() == nil && !reconnects {
			return err
		}
		if away.observe(err); !client.Pause(ctx, time.Second) {
			return nil
		}
	}
}

func (w *watcher) receive(event json.RawMessage) error {
	var data struct{ Request shownRequest }
	if err := json.Unmarshal(event, &data); err != nil {
		return err
	}
	r := data.Request
	if unchanged := r.Open && w.pending[r.ID] == r.state(); unchanged || w.ended[r.ID] {
		return nil
	}
	if w.pending[r.ID] = r.state(); !r.Open {
		delete(w.pending, r.ID)
	}
	return w.view.print(w.command, r)
}

// catchUp shows the ends that came while there was no stream.
func (w *watcher) catchUp() error {
	clear(w.ended)
	for _, id := range slices.Sorted(maps.Keys(w.pending)) {
		r, err := readRequest(w.command, w.server, id)
		switch {
		case client.Passing(err):
			return err
		case err != nil: // It is no longer this user's to see.
			delete(w.pending, id)
		case !r.Open:
			delete(w.pending, id)
			w.ended[id] = true
			if err := w.view.print(w.command, r); err != nil {
				return err
			}
		}
	}
	return nil
}
