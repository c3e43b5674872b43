package gateway

import (
	"cmp"
	"sync"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	maxNotices = 100
	// retryPause is how long a run must outlast a failure to count as waiting to try again.
	retryPause = 3 * time.Second
)

// progress is how a run's calls of the model are going. Its lock guards each call's state too.
type progress struct {
	sync.Mutex
	hadMain bool
	// failure and finishReason are those of the latest call.
	failure      *Failure
	finishReason string
	// untold is a failure of which the user has not heard yet.
	untold *Failure
	// waited is the silence of calls that the agent gave up on, which its next call goes on from.
	waited time.Duration
	// failingSince is when the calls began to fail, one after another.
	failingSince time.Time
	gaveUp       bool
	notices      int
}

// Failure says why the run's latest call of the model failed, or is nil. Some agents
// report that as ordinary text and end their turn well, and others blame their own settings.
func (m *Relay) Failure() error {
	m.progress.Lock()
	defer m.progress.Unlock()
	if m.progress.failure == nil {
		return nil
	}
	return fault.Unavailable.New("%s", m.progress.failure.message())
}

// StopReason corrects an agent that ends its turn as usual after a reply that was cut off.
func (m *Relay) StopReason(reported string) string {
	m.progress.Lock()
	defer m.progress.Unlock()
	switch {
	case m.progress.gaveUp: // Nobody cancelled it.
		return ""
	case reported == "cancelled" || reported == "max_turn_requests":
		return reported
	}
	return cmp.Or(agent.StopReasons[m.progress.finishReason], reported)
}

// The methods below need the lock.

func (m *Relay) fail(failure *Failure) {
	if m.progress.failure, m.progress.untold = failure, nil; !failure.mayPass() {
		return
	}
	if m.progress.failingSince.IsZero() {
		m.progress.failingSince = time.Now()
	} else if time.Since(m.progress.failingSince) >= m.timeout() {
		m.giveUp(failure)
		return
	}
	m.progress.untold = failure
	time.AfterFunc(retryPause, func() {
		m.progress.Lock()
		defer m.progress.Unlock()
		if m.progress.untold == failure {
			m.tellOfRetry()
		}
	})
}

func (m *Relay) giveUp(failure *Failure) {
	if m.progress.failure, m.progress.gaveUp = failure, true; m.GiveUp != nil {
		m.GiveUp()
	}
}

func (m *Relay) tellOfRetry() {
	failure := m.progress.untold
	if m.progress.untold = nil; failure == nil {
		return
	}
	notice := models.RunNotice{Kind: models.NoticeModelRetrying, Reason: &failure.Cause}
	if failure.Status != 0 {
		notice.Status = &failure.Status
	}
	m.tell(notice)
}

func (m *Relay) tell(notice models.RunNotice) {
	if m.progress.notices++; m.Notice != nil && m.progress.notices <= maxNotices && !m.progress.gaveUp {
		m.Notice(notice)
	}
}
