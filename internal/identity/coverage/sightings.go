package coverage

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

const (
	saveEvery   = 5 * time.Second
	hookProduct = "gatehouse-hook/"
)

// hookSays admits only short, plain words, since any caller can send any User-Agent.
var hookSays = lazy.Regexp(`^` + hookProduct + `([\w.+()~-]{1,80}) \(([\w.-]{1,64})\)`)

// Sightings notes when each caller last made a check. It gathers in memory, so a
// check costs no write, and a crash loses the last few seconds.
type Sightings struct {
	db *postgres.DB
	// saving makes a reader wait for a save that is under way.
	saving  sync.Mutex
	mu      sync.Mutex
	unsaved map[string]sighting
}

type sighting struct {
	at time.Time
	// hook is the latest User-Agent that was a hook's.
	hook string
}

// NewSightings returns a Sightings, which saves while Run runs.
func NewSightings(db *postgres.DB) *Sightings {
	return &Sightings{db: db, unsaved: map[string]sighting{}}
}

// Note records a check.
func (s *Sightings) Note(callerID, userAgent string, at time.Time) {
	if !strings.HasPrefix(userAgent, hookProduct) {
		userAgent = ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.unsaved[callerID]; at.Before(known.at) {
		s.unsaved[callerID] = sighting{known.at, cmp.Or(known.hook, userAgent)}
	} else {
		s.unsaved[callerID] = sighting{at, cmp.Or(userAgent, known.hook)}
	}
}

// Run saves every few seconds, and once more when ctx ends.
func (s *Sightings) Run(ctx context.Context) {
	postgres.Every(ctx, saveEvery, "save when callers were last seen", s.save)
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := s.save(last); err != nil {
		slog.WarnContext(last, "could not save when callers were last seen", "error", err)
	}
}

func (s *Sightings) save(ctx context.Context) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	s.mu.Lock()
	taken := s.unsaved
	s.unsaved = map[string]sighting{}
	s.mu.Unlock()
	if len(taken) == 0 {
		return nil
	}
	var (
		ids, agents, versions []string
		times                 []time.Time
	)
	for id, seen := range taken {
		agent, version := parseHook(seen.hook)
		ids, times, agents, versions = append(ids, id), append(times, seen.at), append(agents, agent), append(versions, version)
	}
	// In id order, so that two replicas cannot deadlock.
	_, err := s.db.Pool.Exec(ctx, `
		INSERT INTO caller_sightings AS saved SELECT * FROM unnest($1::text[], $2::timestamptz[], $3::text[], $4::text[]) ORDER BY 1
		ON CONFLICT (caller_id) DO UPDATE SET last_seen_at = excluded.last_seen_at,
			agent = coalesce(nullif(excluded.agent, ''), saved.agent),
			hook_version = coalesce(nullif(excluded.hook_version, ''), saved.hook_version)
		WHERE excluded.last_seen_at >= saved.last_seen_at`, ids, times, agents, versions)
	if err != nil {
		for id, seen := range taken {
			s.Note(id, seen.hook, seen.at)
		}
	}
	return err
}

func parseHook(userAgent string) (agent, version string) {
	if said := hookSays.FindStringSubmatch(userAgent); said != nil {
		return said[2], said[1]
	}
	return "", ""
}
