package rules

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

const saveHitsEvery = 5 * time.Second

// Hits counts how often each rule settles a check. It counts in memory, so a
// check costs no write, and a crash loses the last few seconds.
type Hits struct {
	db     *postgres.DB
	mu     sync.Mutex
	counts map[string]tally
}

type tally struct {
	hits int64
	last time.Time
}

// NewHits returns a Hits, which saves while Run runs.
func NewHits(db *postgres.DB) *Hits { return &Hits{db: db, counts: map[string]tally{}} }

// Count adds one hit to each rule.
func (h *Hits) Count(ruleIDs []string, at time.Time) {
	for _, id := range ruleIDs {
		h.add(id, tally{1, at})
	}
}

func (h *Hits) add(id string, more tally) {
	h.mu.Lock()
	defer h.mu.Unlock()
	sum := h.counts[id]
	sum.hits += more.hits
	if more.last.After(sum.last) {
		sum.last = more.last
	}
	h.counts[id] = sum
}

// Run saves the counts every few seconds, and once more when ctx ends.
func (h *Hits) Run(ctx context.Context) {
	postgres.Every(ctx, saveHitsEvery, "save the rules' hits", h.save)
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := h.save(last); err != nil {
		slog.WarnContext(last, "could not save the rules' last hits", "error", err)
	}
}

func (h *Hits) save(ctx context.Context) error {
	h.mu.Lock()
	counts := h.counts
	h.counts = map[string]tally{}
	h.mu.Unlock()
	if len(counts) == 0 {
		return nil
	}
	var (
		ids  []string
		hits []int64
		last []time.Time
	)
	for id, count := range counts {
		ids, hits, last = append(ids, id), append(hits, count.hits), append(last, count.last)
	}
	// In id order, so that two replicas cannot deadlock.
	_, err := h.db.Pool.Exec(ctx, `
		INSERT INTO acl_rule_hits AS saved SELECT * FROM unnest($1::text[], $2::bigint[], $3::timestamptz[]) ORDER BY 1
		ON CONFLICT (rule_id) DO UPDATE
		SET hits = saved.hits + excluded.hits, last_hit_at = greatest(saved.last_hit_at, excluded.last_hit_at)`, ids, hits, last)
	if err != nil {
		for id, count := range counts {
			h.add(id, count)
		}
	}
	return err
}
