package slack

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	slackapi "github.com/slack-go/slack"

	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// The action ids of the buttons.
const (
	approveAction = "approve"
	denyAction    = "deny"
	openAction    = "open"
)

// card is what one person is shown of a request. Its texts are inert.
type card struct {
	messageID, url   string
	headline, status string
	details          []string
	// linkOnly stands in place of details that cannot be shown whole.
	linkOnly            bool
	canApprove, canDeny bool
}

// cardOf also reads the message's Link.
func (s *Service) cardOf(ctx context.Context, message *models.SlackMessage) (card, error) {
	db := s.db.WithContext(ctx)
	var links []*models.SlackLink
	err := db.Find(&links, "id = ? AND user_id IN (SELECT id FROM users WHERE NOT disabled)", message.LinkID).Error
	if err != nil || len(links) == 0 {
		return card{headline: "A request in Gatehouse", status: "This Slack account no longer answers for a Gatehouse user."}, err
	}
	message.Link = links[0]
	request, err := postgres.ByID[models.PermissionRequest](db.Omit("diff").Preload("Caller.Owner"), "request", message.RequestID)
	if err != nil {
		return card{}, err
	}
	diff, err := s.approvals.Diff(ctx, request)
	if err != nil {
		return card{}, err
	}
	people, err := s.approvals.Approvers(ctx, append(request.Voters(), request.AnsweredByUserID))
	if err != nil {
		return card{}, err
	}
	c := card{
		messageID: message.ID, details: details(request, diff), status: clipped(status(request, people)),
		headline: clipped(fmt.Sprintf("%s, an agent of %s, asks for permission", request.Caller.Name, cmp.Or(request.Caller.Owner.Name, request.UserID))),
	}
	c.linkOnly = c.details == nil
	if s.publicURL != "" {
		c.url = s.publicURL + request.ConsolePath()
	}
	if !request.Open() {
		return c, nil
	}
	answerers, err := s.approvals.Answerers(ctx, request)
	if i := slices.IndexFunc(answerers, func(a approval.Answerer) bool { return a.User.ID == message.Link.UserID }); i >= 0 {
		c.canApprove, c.canDeny = answerers[i].CanApprove, true
	}
	return c, err
}

// status says where a request stands. people are its voters, then whoever gave the last answer.
func status(r *models.PermissionRequest, people []*models.Approver) string {
	var names []string
	for _, person := range people {
		names = append(names, *cmp.Or(person.Name, &person.ID))
	}
	voters, last := strings.Join(names[:len(names)-1], ", "), names[len(names)-1]
	switch {
	case r.Open():
		return waiting(r, voters)
	case r.LateResult == policy.Allowed:
		return "Approved by " + cmp.Or(voters, last) + " after the agent stopped waiting. It can repeat the call once."
	case r.LateResult == policy.Denied:
		return "Denied after the agent stopped waiting."
	case r.Status == models.RequestExpired:
		return "Expired."
	case r.Status == models.RequestCancelled:
		return "Cancelled."
	case r.Status == models.RequestApproved && r.EndStage == policy.StageUser:
		return "Approved by " + cmp.Or(voters, last) + "."
	case r.Status == models.RequestApproved:
		return "Approved: " + r.EndReason
	case r.EndStage == policy.StageUser:
		return "Denied by " + last + "."
	}
	return "Denied: " + r.EndReason
}

func waiting(r *models.PermissionRequest, voters string) string {
	text := "Waiting for " + cmp.Or(r.Lacking(), "an answer") + "."
	if voters != "" {
		text += " Approved so far by " + voters + "."
	}
	if r.Status != models.RequestPending {
		return text + " The agent has stopped waiting, but an approval lets it repeat the call once."
	}
	return text + " The agent waits until " + r.ExpiresAt.UTC().Format("Jan 2, 15:04 MST") + "."
}

func (c card) withoutDetails() card {
	c.details, c.linkOnly = nil, true
	return c
}

func (c card) hash() []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", c))
	return sum[:]
}

// notification is fixed text, since Slack reads markup in it and shows it on locked screens.
func (c card) notification() string {
	if c.canDeny {
		return "An agent asks for permission."
	}
	return "This request needs no answer from you."
}

func (c card) blocks() []slackapi.Block {
	blocks := []slackapi.Block{section(c.headline)}
	for _, text := range c.details {
		blocks = append(blocks, section(text))
	}
	if c.linkOnly && c.canDeny {
		blocks = append(blocks, section("It is too long to show whole here, or a mask would hide what it does. Read and answer it in the Gatehouse inbox."))
	}
	blocks = append(blocks, slackapi.NewDividerBlock(), section(c.status))
	if buttons := c.buttons(); len(buttons) > 0 {
		blocks = append(blocks, slackapi.NewActionBlock("", buttons...))
	}
	return blocks
}

func (c card) buttons() (buttons []slackapi.BlockElement) {
	if c.canApprove && !c.linkOnly {
		buttons = append(buttons, slackapi.NewButtonBlockElement(approveAction, c.messageID, plain("Approve")).WithStyle(slackapi.StylePrimary))
	}
	if c.canDeny && !c.linkOnly {
		buttons = append(buttons, slackapi.NewButtonBlockElement(denyAction, c.messageID, plain("Deny")).WithStyle(slackapi.StyleDanger))
	}
	if c.url != "" {
		buttons = append(buttons, slackapi.NewButtonBlockElement(openAction, "", plain("Open in Gatehouse")).WithURL(c.url))
	}
	return buttons
}

// section is expanded, or Slack would fold its end away behind "see more".
func section(text string) slackapi.Block {
	return slackapi.NewSectionBlock(plain(text), nil, nil, slackapi.SectionBlockOptionExpand(true))
}

func plain(text string) *slackapi.TextBlockObject {
	return slackapi.NewTextBlockObject(slackapi.PlainTextType, text, false, false)
}
