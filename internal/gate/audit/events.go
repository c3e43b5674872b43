package audit

import (
	"context"
	"fmt"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
)

// EventFilter keeps the changes that meet every field that is set.
type EventFilter struct {
	ActorUserID string
	Action      string
	Target      string
	Since       *time.Time
	Until       *time.Time
}

// AdminEvents returns changes of settings, newest first. A nil filter keeps everything.
func (l *Log) AdminEvents(ctx context.Context, p auth.Principal, filter *EventFilter, request page.Request) (*page.Of[models.AdminEvent], error) {
	if err := p.RequireRole(auth.RoleAuditor); err != nil {
		return nil, err
	}
	query := l.db.WithContext(ctx)
	if filter != nil {
		query = query.Where(&models.AdminEvent{ActorUserID: filter.ActorUserID, Target: filter.Target})
		query = between(query.Where("starts_with(action, ?)", filter.Action), filter.Since, filter.Until)
	}
	events, err := page.Down(query, request, "id", func(e *models.AdminEvent) int64 { return e.ID })
	if err != nil {
		return nil, fmt.Errorf("list admin events: %w", err)
	}
	if err := hidePersonal(l.db.WithContext(ctx), p, events.Nodes); err != nil {
		return nil, err
	}
	return events, nil
}
