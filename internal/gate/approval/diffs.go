package approval

import (
	"context"
	"fmt"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	// keptDiffs of the largest size take 16 MB.
	keptDiffs       = 64
	diffReadTimeout = 15 * time.Second
)

// diffs gives all who read a diff at about the same time one copy. A diff never changes.
type diffs struct {
	recent  *lru.Cache[string, string]
	reading singleflight.Group
}

func newDiffs() *diffs {
	recent, _ := lru.New[string, string](keptDiffs) // Only a size below 1 fails.
	return &diffs{recent: recent}
}

// Diff returns the diff of a request that a service has handed out. Requests are read without it, since most readers do not want it.
func (s *Service) Diff(ctx context.Context, request *models.PermissionRequest) (string, error) {
	if request.Diff != "" {
		return request.Diff, nil
	}
	d := s.diffs
	diff, err, _ := d.reading.Do(request.ID, func() (any, error) {
		diff, kept := d.recent.Get(request.ID)
		if kept {
			return diff, nil
		}
		// Others wait for this read, so it outlives a reader who leaves.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), diffReadTimeout)
		defer cancel()
		if err := s.db.WithContext(ctx).Raw("SELECT diff FROM permission_requests WHERE id = ?", request.ID).Scan(&diff).Error; err != nil {
			return "", fmt.Errorf("read a request's diff: %w", err)
		}
		d.recent.Add(request.ID, diff)
		return diff, nil
	})
	text, _ := diff.(string)
	return text, err
}
