package e2e

// claimedSlackLink stands in for the command, since this server has no Slack.
func claimedSlackLink(c cast) string {
	c.owner.Do(slackUnlinkOp, nil)
	id := c.owner.Do(slackStartOp, nil).Get("link.id").Str
	c.server.SQL("UPDATE slack_links SET member_id = 'U1', workspace_id = 'T1' WHERE id = $1", id)
	return id
}

var _ = addAccess(
	accessRow{"slackEnabled", users, fixed(`{slackEnabled}`)},
	accessRow{"slackLink", users, fixed(slackLinkOp)},
	accessRow{"slackLinkStart", writers, fixed(slackStartOp)},
	accessRow{"slackLinkConfirm", "owner", on(claimedSlackLink, `mutation {slackLinkConfirm(id: %q) {id}}`)},
	accessRow{"slackUnlink", users, fixed(slackUnlinkOp)},
)
