package models

import "time"

// SlackAccount is a person in Slack.
type SlackAccount struct {
	MemberID      string `json:"memberId"`
	MemberName    string `json:"memberName"`
	WorkspaceID   string `json:"workspaceId"`
	WorkspaceName string `json:"workspaceName"`
}

// SlackLink ties a user to a Slack account. It begins with a code, gets its account from whoever
// sends that code in Slack, and counts once the user has confirmed the account.
type SlackLink struct {
	ID     string `json:"id"`
	UserID string `json:"userId"`
	SlackAccount
	CodeHash    []byte     `json:"-"`
	ConfirmBy   time.Time  `json:"-"`
	ConfirmedAt *time.Time `json:"-"`
}

// Account is nil until the code has been sent.
func (l *SlackLink) Account() *SlackAccount {
	if l.MemberID == "" {
		return nil
	}
	return &l.SlackAccount
}

// SlackLinkStartPayload is a new link, with the command that holds its code.
type SlackLinkStartPayload struct {
	Link      *SlackLink
	Command   string
	ExpiresAt time.Time
}

// SlackMessage is the direct message that shows one request to one person.
type SlackMessage struct {
	ID        string
	RequestID string
	// LinkID and Link are nil once the account is unlinked.
	LinkID *string
	Link   *SlackLink
	// Channel and Timestamp are Slack's names for the message. They are empty until it is posted.
	Channel, Timestamp string
	// Shown is a hash of what Slack has.
	Shown []byte
	// StaleSince is nil while Slack is known to have the latest.
	StaleSince *time.Time
	// HeldUntil keeps other senders off while one is at work, and after a failure.
	HeldUntil time.Time
	Failures  int
}
