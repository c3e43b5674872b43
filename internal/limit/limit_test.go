package limit

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

var flooder, sibling = auth.Principal{UserID: "owner", CallerID: "a"}, auth.Principal{UserID: "owner", CallerID: "b"}

func TestRateAllowsABurstAndThenTheSteadyRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		checks := &Checks{PerSecond: 10}
		passing := func(size int) (count int) {
			for ; ; count++ {
				turn, err := checks.Enter(t.Context(), flooder, size)
				if err != nil {
					require.Equal(t, fault.LimitExceeded, fault.CodeOf(err))
					return count
				}
				turn.End()
			}
		}
		assert.Equal(t, 10, passing(1))
		time.Sleep(300 * time.Millisecond)
		assert.Equal(t, 3, passing(1))
		time.Sleep(time.Hour)
		assert.Equal(t, 1, passing(100))
		time.Sleep(9 * time.Second)
		assert.Equal(t, 0, passing(1), "the batch is still being paid for")
		time.Sleep(time.Second)
		assert.Equal(t, 10, passing(1))
	})
}

func TestAQueueIsOneCallersOwnAndBoundedInLengthAndTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		checks, turns, refusals := &Checks{}, make(chan Turn, 40), make(chan error, 40)
		for range 40 {
			go func() {
				if turn, err := checks.Enter(t.Context(), flooder, 1000); err == nil {
					turns <- turn
				} else {
					refusals <- err
				}
			}()
		}
		synctest.Wait()
		assert.Equal(t, []int{2, 8}, []int{len(turns), len(refusals)})
		_, err := checks.Enter(t.Context(), sibling, 1000)
		require.NoError(t, err)

		(<-turns).End()
		synctest.Wait()
		assert.Len(t, turns, 2)
		time.Sleep(maxWait)
		synctest.Wait()
		assert.Len(t, refusals, 37)
	})
}

func TestAFloodOfLookupsTakesFourConnections(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lookups, outcomes := &Lookups{}, make(chan fault.Code, 100)
		for range 100 {
			go func() {
				_, err := lookups.Enter(t.Context(), flooder)
				outcomes <- fault.CodeOf(err)
			}()
		}
		synctest.Wait()
		require.Len(t, outcomes, 4)
		_, err := lookups.Enter(t.Context(), sibling)
		require.NoError(t, err)
		for range 4 {
			assert.Empty(t, <-outcomes)
		}
		assert.Equal(t, fault.Unavailable, <-outcomes)
	})
}
