package gateway

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	// DefaultTimeout is how long the model may be silent, or keep failing.
	DefaultTimeout = 5 * time.Minute
	// firstNotice is the silence of which the user hears. They hear again each time that it has doubled.
	firstNotice = 15 * time.Second
)

func (m *Relay) timeout() time.Duration { return cmp.Or(m.Timeout, DefaultTimeout) }

func (m *Relay) patience() time.Duration { return min(firstNotice, m.timeout()/2) }

func silentFor(silence time.Duration) *Failure {
	return &Failure{Cause: fmt.Sprintf("The model sent nothing for %d seconds.", seconds(silence)), remedy: tryAgain}
}

func seconds(d time.Duration) int { return int(d.Round(time.Second).Seconds()) }

// call times the silence of one call of the model, and adds its outcome to the run's progress.
type call struct {
	relay *Relay
	// isMain is for a call that offers tools, or says that it is the turn's own.
	isMain bool
	// agentLeft says that the agent has hung up, and abort hangs up on the model.
	agentLeft func() bool
	abort     context.CancelFunc

	timer       *time.Timer
	silentSince time.Time // zero while nothing is awaited
	expired     bool
}

// begin returns a context that ends when the model has been silent for too long.
func (m *Relay) begin(request context.Context, isMain bool) (context.Context, *call) {
	ctx, abort := context.WithCancel(request)
	c := &call{relay: m, isMain: isMain, agentLeft: func() bool { return request.Err() != nil }, abort: abort}
	var waited time.Duration
	c.locked(func(p *progress) {
		if isMain && !p.hadMain { // So the calls until now were side tasks.
			p.hadMain, p.untold, p.waited, p.failingSince = true, nil, 0, time.Time{}
		}
		if c.counts() {
			m.tellOfRetry()
			waited, p.waited, p.finishReason = p.waited, 0, ""
		}
	})
	c.wait(waited)
	return ctx, c
}

func (c *call) locked(do func(*progress)) {
	c.relay.progress.Lock()
	defer c.relay.progress.Unlock()
	do(&c.relay.progress)
}

// counts is false for a side task, such as a title: any other call, once there has been a main one.
func (c *call) counts() bool {
	return !c.relay.progress.gaveUp && (c.isMain || !c.relay.progress.hadMain)
}

// wait starts the clock, with some silence on it already.
func (c *call) wait(silence time.Duration) {
	c.locked(func(*progress) {
		c.silentSince = time.Now().Add(-silence)
		c.setAlarm(silence)
	})
}

func (c *call) setAlarm(silence time.Duration) {
	next := c.relay.patience()
	for next <= silence {
		next *= 2
	}
	if left := min(next, c.relay.timeout()) - silence; c.timer == nil {
		c.timer = time.AfterFunc(left, func() { c.locked(c.alarm) })
	} else {
		c.timer.Reset(left)
	}
}

func (c *call) alarm(*progress) {
	m, silence := c.relay, time.Since(c.silentSince)
	switch {
	case c.silentSince.IsZero() || silence < m.patience(): // The model spoke as the alarm rang.
	case silence < m.timeout():
		if c.counts() {
			m.tell(models.RunNotice{Kind: models.NoticeModelSilent, Seconds: new(seconds(silence))})
		}
		c.setAlarm(silence)
	default:
		if c.expired = true; c.counts() {
			m.giveUp(silentFor(m.timeout()))
		}
		c.abort()
	}
}

// heard stops the clock.
func (c *call) heard() { c.locked(func(*progress) { c.silentSince = time.Time{} }) }

func (c *call) timedOut() (expired bool) {
	c.locked(func(*progress) { expired = c.expired })
	return expired
}

// record takes nil for a call that is going well. An agent that hangs up is not the model's fault.
func (c *call) record(failure *Failure) {
	c.locked(func(p *progress) {
		switch {
		case !c.counts() || c.agentLeft():
		case failure == nil:
			p.failure, p.untold, p.failingSince = nil, nil, time.Time{}
		default:
			c.silentSince = time.Time{}
			c.relay.fail(failure)
		}
	})
}

func (c *call) finished(reason string) {
	c.locked(func(p *progress) {
		if c.counts() {
			p.finishReason = reason
		}
	})
}

// end keeps a long silence on the clock. Agents have time limits of their own, and each retry would otherwise start anew.
func (c *call) end() {
	c.locked(func(p *progress) {
		if silence := time.Since(c.silentSince); !c.silentSince.IsZero() && silence >= c.relay.patience() && c.counts() && p.finishReason == "" {
			p.waited = silence
			c.relay.fail(silentFor(silence))
		}
		c.silentSince = time.Time{}
		c.timer.Stop()
	})
	c.abort()
}
