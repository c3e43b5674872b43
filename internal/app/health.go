package app

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/gatehouse-agents/gatehouse/internal/gate/audit"
	"github.com/gatehouse-agents/gatehouse/internal/metrics"
)

const probeTimeout = 3 * time.Second

// Ready says why this process cannot do all of its work now. Concurrent calls share one
// probe, so neither a flood of them nor a disk that hangs can pile up work.
func (a *App) Ready(ctx context.Context) error {
	outcome := a.probing.DoChan("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
		defer cancel()
		return nil, errors.Join(a.probeDatabase(ctx), probeFolder(a.Config.DataDir))
	})
	select {
	case probed := <-outcome:
		return probed.Err
	case <-ctx.Done():
		return fmt.Errorf("the database or the data folder does not answer: %w", ctx.Err())
	}
}

func (a *App) probeDatabase(ctx context.Context) error {
	if err := audit.Probe(ctx, a.DB); err != nil {
		return fmt.Errorf("write to the database: %w", err)
	}
	return a.DB.CheckSchema(ctx)
}

func probeFolder(dir string) error {
	file, err := os.CreateTemp(dir, ".ready-*")
	if err == nil {
		_, err = file.WriteString("\n")
		err = errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	if err != nil {
		return fmt.Errorf("write to the data folder: %w", err)
	}
	return nil
}

// Metrics returns everything that /metrics shows.
func (a *App) Metrics(version string) prometheus.Gatherer {
	registry := prometheus.NewRegistry()
	registry.MustRegister(metrics.Checks, metrics.CheckSeconds, metrics.Errors,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "gatehouse_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version},
		}, func() float64 { return 1 }))
	gauge := func(name, help string, read func(context.Context) (float64, error)) {
		registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
			ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
			defer cancel()
			value, err := read(ctx)
			if err != nil {
				return math.NaN() // The other metrics matter most when the database is down.
			}
			return value
		}))
	}
	gauge("gatehouse_ready", "1 while /readyz passes.", func(ctx context.Context) (float64, error) {
		if a.Ready(ctx) == nil {
			return 1, nil
		}
		return 0, nil
	})
	gauge("gatehouse_pending_requests", "Requests that wait for a person, on all replicas.", func(ctx context.Context) (count float64, err error) {
		err = a.DB.Pool.QueryRow(ctx, "SELECT count(*)::float8 FROM permission_requests WHERE status = 'PENDING'").Scan(&count)
		return count, err
	})
	gauge("gatehouse_audit_seal_lag_seconds", "Age of the oldest audit entry that is not sealed.", func(ctx context.Context) (float64, error) {
		lag, err := a.Chain.Lag(ctx)
		return lag.Seconds(), err
	})
	gauge("gatehouse_subscriptions", "Open subscriptions.", func(context.Context) (float64, error) {
		return float64(a.Subscriptions.Total()), nil
	})
	gauge("gatehouse_database_connections_in_use", "Pool connections in use.", func(context.Context) (float64, error) {
		return float64(a.DB.Pool.Stat().AcquiredConns()), nil
	})
	gauge("gatehouse_database_connections_max", "The pool's size.", func(context.Context) (float64, error) {
		return float64(a.DB.Pool.Stat().MaxConns()), nil
	})
	return registry
}
