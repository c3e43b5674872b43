package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	// TrustDays is the longest that the server remembers an answer.
	TrustDays   = 30
	callTimeout = 30 * time.Second
)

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

// trustedFolders resolves links, as the hook does before it asks.
func trustedFolders(o Options) ([]string, error) {
	if needsUser := len(o.Trust) > 0 || o.Name != "" || o.Project != ""; needsUser && o.Server.IsCaller() {
		return nil, errors.New("--trust, --name and --project need a user's token in GATEHOUSE_TOKEN, and this is a caller's")
	}
	return Trustable(o.Trust)
}

// Trustable returns the real paths of the folders that --trust names.
func Trustable(names []string) (folders []string, err error) {
	for _, named := range names {
		folder := named
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(named+"/", "~/") { // No shell expands --trust=~/x.
			folder = home + named[1:]
		}
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("--trust: %q is not a folder", named)
		}
		if folder, err = filepath.Abs(folder); err == nil {
			folder, err = filepath.EvalSymlinks(folder)
		}
		if err != nil {
			return nil, err
		}
		if machine.CoversAHome(folder) {
			return nil, fmt.Errorf("--trust: %q is a whole home folder, or holds one; name a project's folder, such as ~/work", named)
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

// trust remembers the folders as allowed, in place of earlier answers that said the same.
func trust(ctx context.Context, server *client.Client, callerID string, folders []string) error {
	if len(folders) == 0 {
		return nil
	}
	earlier, err := trustedAnswers(ctx, server, callerID, folders)
	if err != nil {
		return err
	}
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		input := client.Vars{"callerId": callerID, "permissionType": "FILE_ACCESS", "prefix": folder, "result": "ALLOWED", "seconds": TrustDays * 24 * 60 * 60}
		if err := server.DoWithin(ctx, callTimeout,
			`mutation($input: RememberedAnswerCreateInput!) {rememberedAnswerCreate(input: $input) {id}}`, client.Vars{"input": input}, nil); err != nil {
			return fmt.Errorf("--trust %s: %w", folder, err)
		}
	}
	for _, id := range earlier {
		if err := server.DoWithin(ctx, callTimeout, `mutation($id: ID!) {rememberedAnswerForget(id: $id) {id}}`, client.Vars{"id": id}, nil); err != nil {
			return err
		}
	}
	return nil
}

func trustedAnswers(ctx context.Context, server *client.Client, callerID string, folders []string) (ids []string, err error) {
	type answer struct {
		ID, PermissionType, Resource, Result string
		Caller                               struct{ ID string }
	}
	answers, err := client.All[answer](ctx, server, `query($after: String) {page: rememberedAnswers(first: 100, after: $after) {
		nodes {id permissionType resource result caller {id}} pageInfo {hasNextPage endCursor}}}`)
	for _, a := range answers {
		if a.Caller.ID == callerID && a.PermissionType == "FILE_ACCESS" && a.Result == "ALLOWED" && slices.Contains(folders, a.Resource) {
			ids = append(ids, a.ID)
		}
	}
	return ids, err
}
