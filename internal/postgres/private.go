package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
)

const (
	pollInterval = 20 * time.Millisecond
	restartDelay = 500 * time.Millisecond
	// patience bounds a start or a stop. Recovery after a crash is the slow case.
	patience = 2 * time.Minute
)

var errHeld = errors.New("another gatehouse is using this data folder: stop it, or choose another --data-dir")

// Private is a Postgres instance in a data folder, reachable only through a socket that other users cannot open.
type Private struct {
	url  string
	stop func() error
}

// URL is the address to give to Connect, psql or pg_dump. It is valid until Stop.
func (p *Private) URL() string { return p.url }

// Stop shuts down what this process started, and nothing else. Calling it again is harmless.
func (p *Private) Stop() error { return p.stop() }

// StartPrivate runs the instance in dataDir/postgres, creating it on first use. ctx bounds only the start:
// the instance runs, and is restarted if it dies, until Stop is called or this process ends.
func StartPrivate(ctx context.Context, dataDir string) (*Private, error) {
	return start(ctx, dataDir, false)
}

// StartThrowaway is StartPrivate for tests: it starts sooner, and its data does not survive a power cut.
func StartThrowaway(ctx context.Context, dataDir string) (*Private, error) {
	return start(ctx, dataDir, true)
}

// Attach uses the instance of the process that holds dataDir, or starts it if none does.
func Attach(ctx context.Context, dataDir string) (*Private, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		private, err := StartPrivate(ctx, dataDir)
		if !errors.Is(err, errHeld) {
			return private, err
		}
		dir, err := clusterDir(dataDir)
		if err != nil {
			return nil, err
		}
		url, release, err := socketURL(dir)
		if err != nil {
			return nil, err
		}
		refusal := ping(ctx, url)
		if refusal == nil {
			return &Private{url: url, stop: sync.OnceValue(release)}, nil
		}
		// The holder is starting or stopping; the next round finds out which.
		if err := errors.Join(release(), pause(ctx, pollInterval)); err != nil {
			return nil, fmt.Errorf("another gatehouse holds %s, but its database does not answer: %w", dataDir, errors.Join(refusal, err))
		}
	}
}

func clusterDir(dataDir string) (string, error) {
	return filepath.Abs(filepath.Join(dataDir, "postgres"))
}

func start(ctx context.Context, dataDir string, throwaway bool) (*Private, error) {
	dir, err := clusterDir(dataDir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	lock := flock.New(dir + ".lock")
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("%s: %w", filepath.Dir(dir), errHeld)
	}
	c, err := prepareCluster(ctx, dir, throwaway)
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	url, release, err := socketURL(dir)
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	shutDown, err := c.run(ctx, url)
	if err != nil {
		return nil, errors.Join(err, release(), lock.Unlock())
	}
	return &Private{url: url, stop: sync.OnceValue(func() error {
		return errors.Join(shutDown(), release(), lock.Unlock())
	})}, nil
}

// run starts Postgres, waits until it answers at url, and keeps it running until shutDown is called.
func (c *cluster) run(ctx context.Context, url string) (shutDown func() error, err error) {
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, end)()

	first, err := c.launch(life)
	if err != nil {
		end()
		return nil, err
	}
	if err := c.awaitReady(ctx, first, url); err != nil {
		end()
		<-first.exited
		return nil, err
	}
	outcome := make(chan error, 1)
	go func() { outcome <- c.supervise(life, first) }()
	return func() error {
		end()
		return <-outcome
	}, nil
}

func (c *cluster) awaitReady(ctx context.Context, p *postmaster, url string) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		refusal := ping(ctx, url)
		if refusal == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("wait for the private database (its log is %s): %w", c.logPath(), errors.Join(ctx.Err(), refusal))
		case <-p.exited:
			return fmt.Errorf("the private database did not start; %s ends with:\n%s", c.logPath(), c.logTail())
		case <-time.After(pollInterval):
		}
	}
}

// supervise restarts Postgres whenever it exits. Once ctx ends, it returns how the shutdown went.
func (c *cluster) supervise(ctx context.Context, p *postmaster) error {
	for {
		<-p.exited
		if ctx.Err() != nil {
			return p.err
		}
		slog.ErrorContext(ctx, "the private database stopped; restarting it", "error", p.err, "log", c.logPath())
		if pause(ctx, restartDelay) != nil {
			return nil //nolint:nilerr // Told to stop, with nothing left to stop.
		}
		next, err := c.launch(ctx)
		if err != nil {
			next = &postmaster{exited: p.exited, err: err}
		}
		p = next
	}
}

func ping(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeout(ctx, defaultConnectTimeout)
	defer cancel()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	hangUp(ctx, conn)
	return nil
}
