package run

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

const (
	channel      = "gatehouse_runs"
	pollInterval = time.Second

	// A topic is one of these and an id: a run's events, a user's receipts, a run's cancellation.
	runTopic  = "run:"
	userTopic = "user:"
	stopTopic = "stop:"
)

// hub wakes only those who follow a topic. They read what is new from the database.
type hub struct {
	db *postgres.DB

	mu     sync.Mutex
	topics map[string]*followers
}

type followers struct {
	alarms map[postgres.Alarm]struct{}
	// polled is the topic's counter at the latest poll.
	polled int64
}

func newHub(db *postgres.DB) *hub { return &hub{db: db, topics: map[string]*followers{}} }

func (h *hub) join(topic string) (news postgres.Alarm, leave func()) {
	news = postgres.NewAlarm()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.topics[topic] == nil {
		h.topics[topic] = &followers{alarms: map[postgres.Alarm]struct{}{}}
	}
	h.topics[topic].alarms[news] = struct{}{}
	return news, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if delete(h.topics[topic].alarms, news); len(h.topics[topic].alarms) == 0 {
			delete(h.topics, topic)
		}
	}
}

// ring leaves missed notifications to poll.
func (h *hub) ring(topic string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if f := h.topics[topic]; f != nil {
		f.ring()
	}
}

func (f *followers) ring() {
	for alarm := range f.alarms {
		alarm.Ring("")
	}
}

const countersSQL = `SELECT $1::text || id, events FROM runs WHERE id = ANY($2)
	UNION ALL SELECT $3::text || user_id, receipts FROM run_clocks WHERE user_id = ANY($4)`

// poll reads the counters of all followed topics in one query, and rings those that moved.
func (h *hub) poll(ctx context.Context) error {
	runs, users := h.followed(runTopic), h.followed(userTopic)
	if len(runs)+len(users) == 0 {
		return nil
	}
	rows, _ := h.db.Pool.Query(ctx, countersSQL, runTopic, runs, userTopic, users) // ForEachRow reports the error.
	var topic string
	var counter int64
	_, err := pgx.ForEachRow(rows, []any{&topic, &counter}, func() error {
		h.mu.Lock()
		defer h.mu.Unlock()
		if f := h.topics[topic]; f != nil && f.polled != counter {
			f.polled = counter
			f.ring()
		}
		return nil
	})
	return err
}

func (h *hub) followed(prefix string) (ids []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for topic := range h.topics {
		if id, ok := strings.CutPrefix(topic, prefix); ok {
			ids = append(ids, id)
		}
	}
	return ids
}
