package connect

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
)

// TrustDays is the longest that the server remembers an answer.
const TrustDays = 30

// trustedFolders resolves links, as the hook does before it asks.
func trustedFolders(o Options) ([]string, error) {
	if needsUser := len(o.Trust) > 0 || o.Name != "" || o.Project != ""; needsUser && o.Server.IsCaller() {
		return nil, errors.New("--trust, --name and --project need --url, or a user's token in GATEHOUSE_TOKEN, and this is a caller's")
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
