package run

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
)

// supervise renews the run's lease, and halts the run when it is cancelled or
// loses a right that it started with. It goes on until release is called.
func (t *turn) supervise(ctx context.Context, halt context.CancelCauseFunc) (release func()) {
	ctx, cancel := context.WithCancel(ctx)
	// Another worker may take this home once the lease is over, so this one must be out by then.
	fence := time.AfterFunc(selfStopAfter, func() { halt(errWorkerLost) })
	told, leave := t.hub.join(stopTopic + t.run.ID)
	context.AfterFunc(t.needs.Identity.Watch(ctx, t.run.Caller()), func() { told.Ring("") })
	told.Ring("") // for a cancel that came before the join

	var looking sync.WaitGroup
	looking.Go(func() {
		told.Loop(ctx, pollInterval, "supervise a run", func(ctx context.Context) error {
			began := time.Now()
			err := t.renew(ctx)
			if reason := asWithdrawal(err); reason != nil {
				halt(reason)
			} else if err != nil {
				return err
			}
			fence.Reset(selfStopAfter - time.Since(began))
			return nil
		})
	})
	return func() {
		cancel()
		looking.Wait()
		fence.Stop()
		leave()
	}
}

func (t *turn) renew(ctx context.Context) error {
	var cancelled bool
	err := t.db.Pool.QueryRow(ctx, "UPDATE runs SET tended_at = now() WHERE id = $1 AND status = 'RUNNING' RETURNING cancel_requested", t.run.ID).Scan(&cancelled)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return errWorkerLost
	case err != nil:
		return err
	case cancelled:
		return errCancelled
	}
	return t.permitted(ctx)
}

// permitted returns nil while the run's user still has all that the run was given.
func (t *turn) permitted(ctx context.Context) error {
	view, err := t.needs.Gate.Snapshots.Confirm(ctx, t.run.User())
	if err != nil {
		return err
	}
	caller := view.User.Callers[t.run.CallerID]
	if caller == nil {
		return withdrawn("its caller was revoked")
	}
	if !slices.Equal(view.User.Confine(t.run.Roots, time.Now()), t.run.Roots) {
		return withdrawn("the grant of one of its folders was revoked, narrowed or has expired")
	}
	if err := view.RequireBound(caller, t.run.ProjectID); err != nil {
		return err
	}
	if _, err := view.ToolPolicies(caller, t.run.ProjectID); err != nil {
		return err
	}
	_, err = t.needs.Profiles.Authorize(ctx, t.run.User(), t.run.Profile.ProfileID, profile.Run)
	if fault.CodeOf(err) == fault.ProfileForbidden { // or it was deleted between the reads of it and of its grant
		_, err = t.needs.Profiles.Authorize(ctx, t.run.User(), t.run.Profile.ProfileID, profile.Run)
	}
	return err
}

// asWithdrawal returns the stop that err stands for, or nil if err is only a failure to find out.
func asWithdrawal(err error) error {
	if reason, ok := errors.AsType[*stop](err); ok {
		return reason
	}
	if fault.CodeOf(err) == fault.ProfileNotFound {
		return withdrawn("its profile was deleted")
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code != fault.Unavailable && refusal.Code != fault.Internal {
		return withdrawn(refusal.Message)
	}
	return nil
}
