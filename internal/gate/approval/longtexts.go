package approval

import (
	"context"
	"fmt"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/redact"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	// keptTexts of the largest size take 16 MB.
	keptTexts       = 64
	textReadTimeout = 15 * time.Second
)

// longTexts gives all who read a request's diff or arguments at about the same time one copy. Neither ever changes.
type longTexts struct {
	recent  *lru.Cache[string, string]
	reading singleflight.Group
}

func newLongTexts() *longTexts {
	recent, _ := lru.New[string, string](keptTexts) // Only a size below 1 fails.
	return &longTexts{recent: recent}
}

// Diff returns the diff of a request that a service has handed out. Requests are read without it, since most readers do not want it.
func (s *Service) Diff(ctx context.Context, request *models.PermissionRequest) (string, error) {
	if request.Diff != "" {
		return request.Diff, nil
	}
	return s.longText(ctx, request.ID, "diff", func(diff string) string { return diff })
}

// Arguments returns the masked arguments of a request that a service has handed out. Lists and subscriptions are read without them.
func (s *Service) Arguments(ctx context.Context, request *models.PermissionRequest) (string, error) {
	if request.Type != policy.Function {
		return "", nil
	}
	return s.longText(ctx, request.ID, "arguments", func(arguments string) string {
		shown, _ := ShownArguments(arguments)
		return shown
	})
}

// ShownArguments returns arguments as the person who is asked sees them.
func ShownArguments(arguments string) (string, redact.Loss) {
	return redact.JSON(arguments, input.MaxDiff)
}

func (s *Service) longText(ctx context.Context, id, column string, show func(string) string) (string, error) {
	texts, key := s.longTexts, column+" "+id
	read, err, _ := texts.reading.Do(key, func() (any, error) {
		text, kept := texts.recent.Get(key)
		if kept {
			return text, nil
		}
		// Others wait for this read, so it outlives a reader who leaves.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), textReadTimeout)
		defer cancel()
		if err := s.db.WithContext(ctx).Raw("SELECT "+column+" FROM permission_requests WHERE id = ?", id).Scan(&text).Error; err != nil {
			return "", fmt.Errorf("read a request's %s: %w", column, err)
		}
		text = show(text)
		texts.recent.Add(key, text)
		return text, nil
	})
	text, _ := read.(string)
	return text, err
}
