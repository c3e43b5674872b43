package run

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/run/tools"
	"github.com/gatehouse-agents/gatehouse/internal/safefs"
	"github.com/gatehouse-agents/gatehouse/internal/safefs/roots"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	maxRefs = 50
	maxPath = 1024
	maxPage = 1 << 20
)

// ContextInput attaches something to a prompt.
type ContextInput struct {
	Kind    models.ContextKind
	Ref     string
	Title   *string
	Content string
}

// chooseRoots returns the folders that were asked for, or with none named all of them, the first being the main one.
func chooseRoots(user *snapshot.User, grants []*models.DirectoryGrant, asked []string, now time.Time) ([]policy.Root, error) {
	if len(asked) > maxRefs {
		return nil, fault.LimitExceeded.New("allowedRoots has %d folders; the limit is %d", len(asked), maxRefs)
	}
	var chosen []policy.Root
	for _, path := range asked {
		if err := input.Text("a path in allowedRoots", path, maxPath); err != nil {
			return nil, err
		}
		path = filepath.Clean(path)
		if !slices.ContainsFunc(grants, func(grant *models.DirectoryGrant) bool { return roots.Within(path, grant.Path) }) {
			return nil, fault.Forbidden.New("%q is not in a folder that you were granted; choose one from directoryGrants", path)
		}
		folder, err := safefs.OpenRoot("/", path)
		if err != nil {
			return nil, fault.InvalidInput.New("%q is not a folder, or its path holds a symlink; give a folder's real path", path)
		}
		_ = folder.Close() // The sandbox opens it again, and mounts what it opened.
		chosen = append(chosen, policy.Root{Path: path, Access: policy.Write})
	}
	for _, grant := range grants {
		if asked == nil || inside(chosen, grant.Path) {
			chosen = append(chosen, policy.Root{Path: grant.Path, Access: policy.Write})
		}
	}
	return user.Confine(chosen, now), nil
}

func inside(folders []policy.Root, path string) bool {
	return slices.ContainsFunc(folders, func(root policy.Root) bool { return roots.Within(path, root.Path) })
}

// attach gives a run that has its roots its context refs.
func attach(run *models.Run, refs []*ContextInput) error {
	if len(refs) > maxRefs {
		return fault.LimitExceeded.New("contextRefs has %d items; the limit is %d", len(refs), maxRefs)
	}
	for _, in := range refs {
		ref := models.ContextRef{Kind: in.Kind, Ref: in.Ref, Title: in.Title}
		err := cmp.Or(input.Text("ref", in.Ref, maxPath), input.Text("title", titleOf(ref), maxPath), input.Text("content", in.Content, maxPage))
		switch {
		case err != nil:
			return err
		case strings.TrimSpace(in.Ref) == "":
			return fault.InvalidInput.New("a context ref's ref is empty")
		case in.Kind == models.ContextPage || in.Kind == models.ContextSelection:
			run.Pages = append(run.Pages, models.Page{ContextRef: ref, Content: in.Content})
		case in.Content != "":
			return fault.InvalidInput.New("a file or folder is read from the disk; leave its content out")
		default:
			if ref.Ref = filepath.Clean(in.Ref); !filepath.IsAbs(ref.Ref) && len(run.Roots) > 0 {
				ref.Ref = filepath.Join(run.Roots[0].Path, ref.Ref)
			}
			if !inside(run.Roots, ref.Ref) {
				return fault.Forbidden.New("%q is outside the run's folders; attach something inside them", in.Ref)
			}
		}
		run.ContextRefs = append(run.ContextRefs, ref)
	}
	return nil
}

func titleOf(ref models.ContextRef) string { return *cmp.Or(ref.Title, new("")) }

// promptOf names what is attached, and holds none of its text.
func promptOf(run *models.Run, offered []string) string {
	if len(run.ContextRefs) == 0 {
		return run.Prompt
	}
	var prompt strings.Builder
	prompt.WriteString("<attached>\n")
	for _, ref := range run.ContextRefs {
		fmt.Fprintf(&prompt, "- %s ref=%q title=%q\n", ref.Kind, ref.Ref, titleOf(ref))
	}
	switch {
	case len(run.Pages) == 0:
	case slices.Contains(offered, tools.PageRead):
		prompt.WriteString("If you need a page or selection, read it with " + tools.PageRead + ".\n")
	default:
		prompt.WriteString("You cannot read pages or selections. If you need one, ask the user to paste it.\n")
	}
	return prompt.String() + "</attached>\n\n" + run.Prompt
}
