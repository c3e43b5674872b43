package run

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/models"
)

// question shows the agent's question, and waits for the event that answers it.
func (t *turn) question(ctx context.Context, asked agent.Question) (string, error) {
	if len(asked.Options) == 0 {
		return "", nil
	}
	question := &models.RunQuestion{ID: models.NewID(), Text: asked.Text}
	for _, option := range asked.Options {
		question.Options = append(question.Options, models.RunQuestionOption(option))
	}
	news, leave := t.hub.join(runTopic + t.run.ID)
	defer leave()
	t.events.add(&models.RunEvent{Kind: models.EventQuestion, Question: question})
	for waitFor(news, ctx.Done()) {
		latest, err := latestQuestion(t.db.WithContext(ctx), t.run.ID, question.ID)
		if err != nil {
			return "", err
		}
		if latest != nil && latest.AnsweredOptionID != "" {
			return latest.AnsweredOptionID, nil
		}
	}
	return "", ctx.Err()
}

func latestQuestion(db *gorm.DB, runID, id string) (*models.RunQuestion, error) {
	var event models.RunEvent
	err := db.Order("number DESC").Limit(1).Find(&event, "run_id = ? AND question->>'id' = ?", runID, id).Error
	return event.Question, err
}

// Answer chooses an option of a question. The first answer wins, and a repeat of it is harmless.
func (s *Service) Answer(ctx context.Context, p auth.Principal, runID, questionID, optionID string) (_ *models.Run, err error) {
	defer fault.While("answer a run's question", &err)
	if _, err := s.own(ctx, p, runID); err != nil {
		return nil, err
	}
	if err := input.Text("questionId", questionID, input.MaxName); err != nil {
		return nil, err
	}
	err = s.db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		run, err := lockRun(tx, runID)
		if err != nil {
			return err
		}
		switch question, err := latestQuestion(tx, runID, questionID); {
		case err != nil:
			return err
		case question == nil:
			return fault.NotFound.New("this run has no question %q", questionID)
		case !slices.ContainsFunc(question.Options, func(o models.RunQuestionOption) bool { return o.ID == optionID }):
			return fault.InvalidInput.New("that is not one of the question's options")
		case question.AnsweredOptionID == optionID:
			return nil
		case question.AnsweredOptionID != "":
			return fault.Conflict.New("the question already has another answer")
		case run.Status.Ended():
			return fault.Conflict.New("the run has ended; send the answer as a new prompt")
		default:
			question.AnsweredOptionID = optionID
			return appendEvents(tx, runID, &models.RunEvent{Kind: models.EventQuestion, Question: question})
		}
	})
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, p, runID)
}
