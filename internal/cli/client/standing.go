package client

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/models"
)

// Standing says whether a request takes an answer, whose, and where.
type Standing struct {
	Open            bool
	WaitingFor, URL string
	// AnswerableUntil is set if a group can answer even after the agent has given up.
	AnswerableUntil *time.Time
}

// StandingOf looks a request up. If the server has no public URL, the link is to the address that this client calls.
func (c *Client) StandingOf(ctx context.Context, id string) (Standing, error) {
	var data struct{ Request Standing }
	err := c.DoWithin(ctx, cancelTimeout, `query($id: ID!) {request: permissionRequest(id: $id) {open waitingFor url answerableUntil}}`, Vars{"id": id}, &data)
	page := (&models.PermissionRequest{ID: id}).ConsolePath()
	data.Request.URL = cmp.Or(data.Request.URL, strings.TrimSuffix(c.endpoint.String(), "/graphql")+page)
	return data.Request, err
}
