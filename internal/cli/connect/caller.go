package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const callTimeout = 30 * time.Second

func baseOf(url string) string { return strings.TrimSuffix(strings.TrimRight(url, "/"), "/graphql") }

func sameServer(a, b string) bool { return baseOf(a) == baseOf(b) }

func removeFirst(host agent.Hook) string {
	return fmt.Sprintf("run `gatehouse connect %s --remove` first", host.ID())
}

func machineName() string {
	name, _ := os.Hostname()
	return cmp.Or(name, "a computer")
}

// register does with the token in o what a person's confirmation does without one. It returns a caller that it made, even if it then fails.
func (r *record) register(ctx context.Context, o Options, folders []string) (made client.Config, _ error) {
	server, err := client.New(o.Server)
	if err != nil {
		return made, err
	}
	created, err := r.findCaller(ctx, server, o)
	if err != nil {
		return made, err
	}
	if created {
		made = r.config()
	}
	return made, trust(ctx, server, r.CallerID, folders)
}

// findCaller leaves r with a caller whose token works: the one given, the one that it had, or a new one.
func (r *record) findCaller(ctx context.Context, server *client.Client, o Options) (created bool, err error) {
	if o.Project, err = projectID(ctx, server, o.Project); err != nil {
		return false, err
	}
	works, err := r.tokenWorks(ctx)
	switch {
	case err != nil:
		return false, err
	case works && r.CallerID != "" && o.Server.IsCaller() && o.Server.Token != r.Token:
		return false, fmt.Errorf("%s has the caller %s already; %s", o.Host.Name(), r.CallerID, removeFirst(o.Host))
	case works && o.Server.Token == r.Token:
		return false, nil
	case o.Server.IsCaller():
		r.URL, r.Token, r.CallerID = o.Server.URL, o.Server.Token, ""
		if works, err = r.tokenWorks(ctx); err == nil && !works {
			err = errors.New("the server does not know this caller's token; it may be revoked or expired")
		}
		return false, err
	case works && r.CallerID != "":
		return false, r.confirmCaller(ctx, server, o)
	}
	input := client.Vars{
		"name":      cmp.Or(o.Name, o.Host.Name()+" on "+machineName()),
		"isCurator": true, "timeoutSeconds": int(o.Host.Terms().AskTimeout.Seconds()),
	}
	if o.Project != "" {
		input["projectId"] = o.Project
	}
	var data struct {
		CallerCreate struct {
			Token  string
			Caller struct{ ID string }
		}
	}
	// It is seen through, since only its answer names the caller to revoke.
	err = server.DoWithin(context.WithoutCancel(ctx), callTimeout,
		`mutation($input: CallerCreateInput!) {callerCreate(input: $input) {token caller {id}}}`, client.Vars{"input": input}, &data)
	r.URL, r.Token, r.CallerID = o.Server.URL, data.CallerCreate.Token, data.CallerCreate.Caller.ID
	return err == nil, err
}

// projectID finds one of the user's projects by its id, or by its name in any letter case.
func projectID(ctx context.Context, server *client.Client, named string) (string, error) {
	if named == "" {
		return "", nil
	}
	projects, err := client.All[struct{ ID, Name string }](ctx, server,
		`query($after: String) {page: projects(first: 100, after: $after) {nodes {id name} pageInfo {hasNextPage endCursor}}}`)
	var ids []string
	for _, project := range projects {
		if project.ID == named {
			return named, nil
		} else if strings.EqualFold(strings.TrimSpace(project.Name), strings.TrimSpace(named)) {
			ids = append(ids, project.ID)
		}
	}
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0:
		return "", fmt.Errorf("--project: none of your projects has the name or id %q", named)
	case len(ids) > 1:
		return "", fmt.Errorf("--project: several projects are called %q; give one of the ids %s", named, strings.Join(ids, ", "))
	}
	return ids[0], nil
}

// confirmCaller refuses to pass off the caller that is there as one that was asked for.
func (r *record) confirmCaller(ctx context.Context, server *client.Client, o Options) error {
	var data struct {
		Viewer struct{ ID string }
		Caller struct{ Name, OwnerUserID, ProjectID string }
	}
	err := server.DoWithin(ctx, callTimeout, `query($id: ID!) {viewer {id} caller(id: $id) {name ownerUserId projectId}}`, client.Vars{"id": r.CallerID}, &data)
	caller := data.Caller
	isAnothers := err == nil && caller.OwnerUserID != data.Viewer.ID
	switch differs := cmp.Or(o.Name, caller.Name) != caller.Name || cmp.Or(o.Project, caller.ProjectID) != caller.ProjectID; {
	case isAnothers || fault.CodeOf(err) == fault.Forbidden:
		return fmt.Errorf("%s is connected as another user; %s", o.Host.Name(), removeFirst(o.Host))
	case err == nil && differs:
		return fmt.Errorf("%s is connected with another name or project; %s", o.Host.Name(), removeFirst(o.Host))
	}
	return err
}

func (r *record) tokenWorks(ctx context.Context) (bool, error) {
	if r.Token == "" {
		return false, nil
	}
	caller, err := client.New(r.config())
	if err == nil {
		err = caller.DoWithin(ctx, callTimeout, `{permissionRequests(first: 1) {nodes {id}}}`, nil, nil)
	}
	if fault.CodeOf(err) == fault.Unauthenticated {
		return false, nil
	}
	return err == nil, err
}

// revokeCaller also ends the caller's trusted folders. It uses the user's token if there is one for its server, and else the caller's own.
func (r *record) revokeCaller(ctx context.Context, user client.Config) (revoked bool, _ error) {
	if r.CallerID == "" {
		return false, nil
	}
	if user.Token == "" || user.IsCaller() || !sameServer(user.URL, r.URL) {
		return disconnect(ctx, r.config())
	}
	server, err := client.New(user)
	if err == nil {
		err = server.DoWithin(ctx, callTimeout, `mutation($id: ID!) {callerRevoke(id: $id) {id}}`, client.Vars{"id": r.CallerID}, nil)
	}
	switch fault.CodeOf(err) {
	case fault.Conflict, fault.NotFound: // It is gone already.
		return true, nil
	case fault.Unauthenticated, fault.Forbidden: // The token has expired, or is somebody else's.
		return disconnect(ctx, r.config())
	}
	return err == nil, err
}

// disconnect has a caller revoke itself. A token that is missing or works no more is no error.
func disconnect(ctx context.Context, caller client.Config) (revoked bool, _ error) {
	if caller.Token == "" {
		return false, nil
	}
	server, err := client.New(caller)
	if err == nil {
		err = server.DoWithin(ctx, callTimeout, `mutation {callerDisconnect {id}}`, nil, nil)
	}
	if fault.CodeOf(err) == fault.Unauthenticated {
		return false, nil
	}
	return err == nil, err
}
