package run

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	queue = "runs"
	// A worker that has not answered for a lease has lost its runs. It stops them sooner by itself.
	lease         = 20 * time.Second
	selfStopAfter = 15 * time.Second
	sweepInterval = 2 * time.Second
)

// offer is a job that says "start this run if it can start now". Offers are made
// whenever that may have become true, and only one can claim the run, so a run is never retried.
type offer struct {
	RunID string `json:"runId"`
}

func (offer) Kind() string { return "run" }

func (s *Service) offer(tx *gorm.DB, runIDs ...string) error {
	for _, id := range runIDs {
		if _, err := s.needs.Jobs.Insert(tx, offer{id}, &river.InsertOpts{Queue: queue, MaxAttempts: 1}); err != nil {
			return err
		}
	}
	return nil
}

// offerWaiting offers the first of the user's queued runs in each home.
func (s *Service) offerWaiting(tx *gorm.DB, userID string) error {
	var ids []string
	err := tx.Raw("SELECT min(id) FROM runs WHERE user_id = ? AND status = 'QUEUED' GROUP BY home ORDER BY 1", userID).Scan(&ids).Error
	if err != nil {
		return err
	}
	return s.offer(tx, ids...)
}

type worker struct {
	river.WorkerDefaults[offer]
	service *Service
}

// Timeout only backs up the run's own limit.
func (w *worker) Timeout(*river.Job[offer]) time.Duration {
	return w.service.config.TimeLimit + 5*time.Minute
}

func (w *worker) Work(ctx context.Context, job *river.Job[offer]) (err error) {
	defer fault.While("work a run", &err)
	t := &turn{Service: w.service, run: new(models.Run)}
	if err := t.db.WithContext(ctx).Limit(1).Find(t.run, "id = ? AND status = 'QUEUED'", job.Args.RunID).Error; err != nil || t.run.ID == "" {
		return err
	}
	return t.work(ctx)
}

const claimSQL = `
UPDATE runs SET status = 'RUNNING', started_at = @now, tended_at = now(), skills = @skills, memory_policy = @memory, sandboxed = @sandboxed
WHERE id = @id AND status = 'QUEUED'
  AND (SELECT count(*) FROM runs WHERE user_id = @user AND status = 'RUNNING') < @limit
  AND NOT EXISTS (SELECT FROM runs WHERE user_id = @user AND home = @home AND (status = 'RUNNING' OR status = 'QUEUED' AND id < @id))`

// claim starts a run if its home is free and its user is under the limit.
func (s *Service) claim(ctx context.Context, run *models.Run) (claimed bool, err error) {
	skills, _ := json.Marshal(run.Skills) // Neither can fail to marshal.
	memory, _ := json.Marshal(run.MemoryPolicy)
	err = s.locked(ctx, run.UserID, func(tx *gorm.DB) error {
		result := tx.Exec(claimSQL, map[string]any{
			"id": run.ID, "user": run.UserID, "home": run.Home, "limit": s.config.PerUser,
			"now": tx.NowFunc(), "skills": string(skills), "memory": string(memory), "sandboxed": !s.config.Agents.Unsandboxed,
		})
		if claimed = result.RowsAffected == 1; !claimed {
			return result.Error
		}
		return appendEvents(tx, run.ID, &models.RunEvent{Kind: models.EventStarted})
	})
	return claimed && err == nil, err
}

// sweep ends the runs that nobody else will, and offers again those whose offer may have been lost with a worker.
func (s *Service) sweep(ctx context.Context) error {
	const untended = "tended_at < now() - make_interval(secs => ?)"
	var runs []*models.Run
	err := s.db.WithContext(ctx).Select("id", "user_id", "status", "start_by").Where("status IN ('QUEUED', 'RUNNING')").
		Where(untended+" OR status = 'QUEUED' AND start_by < now()", lease.Seconds()).Order("id").Find(&runs).Error
	for _, run := range runs {
		err = errors.Join(err, s.locked(ctx, run.UserID, func(tx *gorm.DB) error {
			// Another process may have seen to it since.
			still := tx.Model(run).Where("status = ?", run.Status)
			late := run.Status == models.RunQueued && run.StartBy.Before(time.Now())
			if !late {
				still = still.Where(untended, lease.Seconds())
			}
			switch result := still.UpdateColumn("tended_at", gorm.Expr("now()")); {
			case result.RowsAffected == 0:
				return result.Error
			case late:
				return s.end(tx, run.ID, run.Status, endedBy(errNeverStarted))
			case run.Status == models.RunRunning:
				return s.end(tx, run.ID, run.Status, endedBy(errWorkerLost))
			}
			return s.offer(tx, run.ID)
		}))
	}
	return err
}
