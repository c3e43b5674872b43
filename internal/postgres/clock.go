package postgres

import (
	"context"
	"fmt"
	"time"
)

// MaxSkew is the most by which clocks may differ unreported.
const MaxSkew = 2 * time.Second

// Skew is how far this machine's clock is ahead of the database's.
type Skew time.Duration

// Matters reports whether the skew is past MaxSkew.
func (s Skew) Matters() bool { return time.Duration(s).Abs() > MaxSkew }

func (s Skew) String() string {
	side := "ahead of"
	if s < 0 {
		side = "behind"
	}
	return fmt.Sprintf("%v %s the database's", time.Duration(s).Abs().Round(100*time.Millisecond), side)
}

// ClockSkew returns the least skew that fits the database's answer, so that a slow answer is not taken for one.
func (db *DB) ClockSkew(ctx context.Context) (Skew, error) {
	var theirs time.Time
	asked := time.Now()
	if err := db.Pool.QueryRow(ctx, "SELECT clock_timestamp()").Scan(&theirs); err != nil {
		return 0, fmt.Errorf("read the database's clock: %w", err)
	}
	return Skew(max(asked.Sub(theirs), 0) + min(time.Since(theirs), 0)), nil
}
