package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const callTimeout = 30 * time.Second

func sameServer(a, b string) bool {
	base := func(url string) string { return strings.TrimSuffix(strings.TrimRight(url, "/"), "/graphql") }
	return base(a) == base(b)
}

// findCaller leaves r with a caller whose token works: the one given, the one that it had, or a new one.
func (r *record) findCaller(ctx context.Context, server *client.Client, o Options) (created bool, err error) {
	disconnect := fmt.Sprintf("run `gatehouse connect %s --remove` first", o.Host.ID())
	if r.Token != "" && !sameServer(r.URL, o.Server.URL) {
		return false, fmt.Errorf("%s is connected to %s; %s", o.Host.Name(), r.URL, disconnect)
	}
	if o.Project, err = projectID(ctx, server, o.Project); err != nil {
		return false, err
	}
	works, err := r.tokenWorks(ctx)
	switch {
	case err != nil:
		return false, err
	case works && r.CallerID != "" && o.Server.IsCaller() && o.Server.Token != r.Token:
		return false, fmt.Errorf("%s has the caller %s already; %s", o.Host.Name(), r.CallerID, disconnect)
	case works && o.Server.Token == r.Token:
		return false, nil
	case o.Server.IsCaller():
		r.URL, r.Token, r.CallerID = o.Server.URL, o.Server.Token, ""
		if works, err = r.tokenWorks(ctx); err == nil && !works {
			err = errors.New("the server does not know this caller's token; it may be revoked or expired")
		}
		return false, err
	case works && r.CallerID != "":
		return false, r.confirmCaller(ctx, server, o, disconnect)
	}
	machine, _ := os.Hostname()
	input := client.Vars{
		"name":      cmp.Or(o.Name, o.Host.Name()+" on "+cmp.Or(machine, "a computer")),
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
func (r *record) confirmCaller(ctx context.Context, server *client.Client, o Options, disconnect string) error {
	var data struct {
		Viewer struct{ ID string }
		Caller struct{ Name, OwnerUserID, ProjectID string }
	}
	err := server.DoWithin(ctx, callTimeout, `query($id: ID!) {viewer {id} caller(id: $id) {name ownerUserId projectId}}`, client.Vars{"id": r.CallerID}, &data)
	caller := data.Caller
	isAnothers := err == nil && caller.OwnerUserID != data.Viewer.ID
	switch differs := cmp.Or(o.Name, caller.Name) != caller.Name || cmp.Or(o.Project, caller.ProjectID) != caller.ProjectID; {
	case isAnothers || fault.CodeOf(err) == fault.Forbidden:
		return fmt.Errorf("%s is connected as another user; with their token, %s", o.Host.Name(), disconnect)
	case err == nil && differs:
		return fmt.Errorf("%s is connected with another name or project; %s", o.Host.Name(), disconnect)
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

func (r *record) revokeCaller(ctx context.Context, user client.Config) error {
	if r.CallerID == "" {
		return nil
	}
	if user.Token == "" || user.IsCaller() || !sameServer(user.URL, r.URL) {
		return errors.New("GATEHOUSE_URL and GATEHOUSE_TOKEN do not name a user of its server")
	}
	server, err := client.New(user)
	if err != nil {
		return err
	}
	return revoke(ctx, server, r.CallerID)
}

// revoke also ends the caller's remembered answers, and so its trusted folders.
func revoke(ctx context.Context, server *client.Client, id string) error {
	err := server.DoWithin(ctx, callTimeout, `mutation($id: ID!) {callerRevoke(id: $id) {id}}`, client.Vars{"id": id}, nil)
	if code := fault.CodeOf(err); code == fault.Conflict || code == fault.NotFound { // It is gone already.
		return nil
	}
	return err
}
