package public

import (
	"context"
	"fmt"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/metrics"
)

func TestAClientThatHangsUpIsNoErrorOfTheServer(t *testing.T) {
	counter := metrics.Errors.WithLabelValues("unavailable")
	for cause, want := range map[error]float64{context.Canceled: 0, fault.Unavailable.New("the server is shutting down"): 2} {
		ctx, cancel := context.WithCancelCause(t.Context())
		cancel(cause)
		before := testutil.ToFloat64(counter)
		assert.Equal(t, fault.Unavailable, Error(ctx, fmt.Errorf("check: %w", ctx.Err())).Code)
		assert.Equal(t, fault.Unavailable, Error(ctx, EndOf(ctx)).Code)
		assert.InDelta(t, want, testutil.ToFloat64(counter)-before, 0, cause)
	}
}
