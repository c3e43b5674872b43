package slack

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// A link begins and ends in the console, and its code travels only from there to Slack.
// So there is nothing that a stranger could send a user to click or to type into Gatehouse.

const confirmWithin = 10 * time.Minute

var errAccountTaken = fault.Conflict.New("this Slack account is linked already; to link it anew, first send /gatehouse unlink in Slack")

// Enabled reports whether this process has Slack's tokens.
func (s *Service) Enabled(p auth.Principal) (bool, error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return false, err
	}
	return s.config.enabled(), nil
}

// Link returns p's link, confirmed or not, or nil.
func (s *Service) Link(ctx context.Context, p auth.Principal) (_ *models.SlackLink, err error) {
	defer fault.While("read a link to Slack", &err)
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	var links []*models.SlackLink
	err = s.db.WithContext(ctx).Find(&links, "user_id = ? AND (confirmed_at IS NOT NULL OR confirm_by > now())", p.UserID).Error
	if len(links) == 0 {
		return nil, err
	}
	return links[0], err
}

// StartLink gives p a code to send in Slack.
func (s *Service) StartLink(ctx context.Context, p auth.Principal) (_ *models.SlackLinkStartPayload, err error) {
	defer fault.While("start a link to Slack", &err)
	if err := p.RequireWriter(); err != nil {
		return nil, err
	}
	code := rand.Text()
	link := &models.SlackLink{ID: models.NewID(), UserID: p.UserID, CodeHash: hashOf(code), ConfirmBy: s.db.NowFunc().Add(confirmWithin)}
	// The new id keeps a page that shows an earlier attempt from confirming this one.
	stored := s.db.WithContext(ctx).Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "user_id"}},
		DoUpdates: clause.AssignmentColumns([]string{"id", "member_id", "member_name", "workspace_id", "workspace_name", "code_hash", "confirm_by"}),
		Where:     clause.Where{Exprs: []clause.Expression{gorm.Expr("slack_links.confirmed_at IS NULL")}},
	}).Create(link)
	if stored.Error == nil && stored.RowsAffected == 0 {
		return nil, fault.Conflict.New("you have a Slack account linked; unlink it first")
	}
	return &models.SlackLinkStartPayload{Link: link, Command: "/gatehouse link " + code, ExpiresAt: link.ConfirmBy}, stored.Error
}

func hashOf(code string) []byte {
	sum := sha256.Sum256([]byte(strings.ToUpper(code)))
	return sum[:]
}

// claim gives a link the account that sent its code. Only that account can send the code again.
func (s *Service) claim(ctx context.Context, code string, account models.SlackAccount) (*models.SlackLink, error) {
	db := s.db.WithContext(ctx)
	var taken int64
	if err := linksOf(db, account).Model(&models.SlackLink{}).Where("confirmed_at IS NOT NULL").Count(&taken).Error; err != nil {
		return nil, err
	}
	if taken > 0 {
		return nil, errAccountTaken
	}
	var link models.SlackLink
	claimed := db.Model(&link).Clauses(clause.Returning{}).Where("code_hash = ? AND confirm_by > now()", hashOf(code)).
		Where("member_id = '' OR (workspace_id = ? AND member_id = ?)", account.WorkspaceID, account.MemberID).
		Updates(models.SlackLink{SlackAccount: account})
	if claimed.Error == nil && claimed.RowsAffected == 0 {
		return nil, fault.NotFound.New("this code is wrong, used or expired; get a new one in Gatehouse, under Settings, Slack")
	}
	return &link, claimed.Error
}

func linksOf(db *gorm.DB, account models.SlackAccount) *gorm.DB {
	return db.Where("workspace_id = ? AND member_id = ?", account.WorkspaceID, account.MemberID)
}

// ConfirmLink makes p's link count.
func (s *Service) ConfirmLink(ctx context.Context, p auth.Principal, id string) (link *models.SlackLink, err error) {
	if err := p.RequireWriter(); err != nil {
		return nil, err
	}
	err = change.Plain(ctx, s.db.DB, p.UserID, func(tx change.Tx) (err error) {
		link, err = postgres.ByID[models.SlackLink](tx.Clauses(clause.Locking{Strength: "UPDATE"}), "link to Slack", id)
		switch {
		case err != nil:
			return err
		case link.UserID != p.UserID:
			return fault.Forbidden.New("only the user who started a link can confirm it")
		case link.ConfirmedAt != nil:
			return nil
		case !tx.NowFunc().Before(link.ConfirmBy):
			return fault.Conflict.New("this link has expired; start again")
		case link.Account() == nil:
			return fault.Conflict.New("no Slack account has sent this link's command yet")
		}
		link.ConfirmedAt, link.CodeHash = new(tx.NowFunc()), nil
		if err := tx.RecordAfter(tx.Save(link), "slackLink.create", p.UserID, nil, link); err != nil {
			return err
		}
		return rewind(tx.DB)
	})
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return nil, errAccountTaken
	}
	return link, err
}

// Unlink removes p's link, and reports whether there was one.
func (s *Service) Unlink(ctx context.Context, p auth.Principal) (bool, error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return false, err
	}
	return s.unlink(ctx, p.UserID, func(db *gorm.DB) *gorm.DB { return db.Where("user_id = ?", p.UserID) })
}

func (s *Service) unlink(ctx context.Context, actor string, which func(*gorm.DB) *gorm.DB) (bool, error) {
	var links []*models.SlackLink
	err := change.Plain(ctx, s.db.DB, actor, func(tx change.Tx) error {
		if err := which(tx.DB).Clauses(clause.Locking{Strength: "UPDATE"}).Find(&links).Error; err != nil {
			return err
		}
		for _, link := range links {
			if err := remove(tx, link); err != nil {
				return err
			}
		}
		return nil
	})
	return len(links) > 0, err
}

// remove also has the buttons taken off the link's messages.
func remove(tx change.Tx, link *models.SlackLink) error {
	if link.ConfirmedAt == nil {
		return tx.Delete(link).Error
	}
	if err := markStale(tx.Where("link_id = ? AND request_id IN (?)", link.ID, openRequests(tx.DB).Select("id"))); err != nil {
		return err
	}
	return tx.RecordAfter(tx.Delete(link), "slackLink.delete", link.UserID, link, nil)
}
