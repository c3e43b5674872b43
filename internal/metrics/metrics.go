// Package metrics holds the counters that the whole process shares. A label's values
// come from a fixed list, and never name a user, a caller or a resource.
package metrics

import "github.com/prometheus/client_golang/prometheus"

var (
	// Checks counts answers, by result and stage.
	Checks = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "gatehouse_checks_total", Help: "Checks that were answered and audited.",
	}, []string{"result", "decided_by"})

	// CheckSeconds times answered calls.
	CheckSeconds = prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "gatehouse_check_duration_seconds", Help: "Time to decide and audit a check or a batch, without any wait for a person.",
		Buckets: prometheus.ExponentialBuckets(0.00025, 2, 16),
	})

	// Errors counts what clients were told, by code.
	Errors = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "gatehouse_errors_total", Help: "Errors that were sent to clients.",
	}, []string{"code"})
)
