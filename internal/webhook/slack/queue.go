package slack

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/models"
)

// catchUp gives each open request its messages, and marks those of changed requests stale.
// Every step can be repeated, so replicas need no lock and a crash loses nothing.
func (s *Service) catchUp(ctx context.Context) error {
	defer s.stale.Ring("") // Also for messages whose wait is over.
	db := s.db.WithContext(ctx)
	var from, to, links int64
	err := db.Raw("SELECT request_revision, revision, links_confirmed FROM slack_state, request_clock").Row().Scan(&from, &to, &links)
	if err != nil || from >= to {
		return err
	}
	var open []*models.PermissionRequest
	if err := approval.ChangedAfter(openRequests(db), from).Omit("diff").Order("id").Find(&open).Error; err != nil {
		return err
	}
	for _, request := range open {
		if err := s.offer(ctx, request); err != nil {
			return err
		}
	}
	changed := approval.ChangedAfter(db.Model(&models.PermissionRequest{}), from).Select("id")
	if err := markStale(db.Where("request_id IN (?)", changed)); err != nil {
		return err
	}
	return db.Exec("UPDATE slack_state SET request_revision = ? WHERE request_revision < ? AND links_confirmed = ?", to, to, links).Error
}

// rewind has the open requests offered again, for a new link. The count keeps a catchUp under way from undoing that.
func rewind(tx *gorm.DB) error {
	oldest := openRequests(tx).Select("min(revision) - 1")
	return tx.Exec("UPDATE slack_state SET request_revision = LEAST(request_revision, (?)), links_confirmed = links_confirmed + 1", oldest).Error
}

func (s *Service) offer(ctx context.Context, request *models.PermissionRequest) error {
	answerers, err := s.approvals.Answerers(ctx, request)
	if err != nil {
		return err
	}
	var userIDs []string
	for _, answerer := range answerers {
		userIDs = append(userIDs, answerer.User.ID)
	}
	db := s.db.WithContext(ctx)
	var links []*models.SlackLink
	if err := db.Find(&links, "user_id IN ? AND confirmed_at IS NOT NULL", userIDs).Error; err != nil || len(links) == 0 {
		return err
	}
	var messages []*models.SlackMessage
	for _, link := range links {
		messages = append(messages, &models.SlackMessage{ID: models.NewID(), RequestID: request.ID, LinkID: &link.ID})
	}
	return db.Clauses(clause.OnConflict{DoNothing: true}).Create(messages).Error
}

func openRequests(db *gorm.DB) *gorm.DB {
	return db.Model(&models.PermissionRequest{}).Where(approval.IsOpen)
}

func markStale(messages *gorm.DB) error {
	return messages.Model(&models.SlackMessage{}).Update("stale_since", gorm.Expr("clock_timestamp()")).Error
}
