package run

import (
	"fmt"

	"github.com/gatehouse-agents/gatehouse/models"
)

// notice shows the run's user something that its agent would not.
func (r *recorder) notice(notice models.RunNotice) {
	r.add(&models.RunEvent{Kind: models.EventNotice, Notice: &notice, Text: new(inWords(notice))})
}

// inWords keeps to one line, and quotes what an agent or a person wrote, since a model may read it too.
func inWords(notice models.RunNotice) string {
	switch notice.Kind {
	case models.NoticeModelSilent:
		return fmt.Sprintf("The model has sent nothing for %d seconds.", *notice.Seconds)
	case models.NoticeModelRetrying:
		return *notice.Reason + " The agent is trying again."
	case models.NoticeToolsLeftOut:
		return *notice.Reason
	default:
		words := fmt.Sprintf("The call %q was refused. Reason: %q.", *notice.Title, *notice.Reason)
		if notice.Comment != nil {
			words += fmt.Sprintf(" The person's comment: %q.", *notice.Comment)
		}
		return words
	}
}
