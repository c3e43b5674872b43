package limit

import (
	"runtime"
	"strconv"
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
				turn, err := checks.Enter(t.Context(), flooder, size, 0)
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
				if turn, err := checks.Enter(t.Context(), flooder, 1000, 0); err == nil {
					turns <- turn
				} else {
					refusals <- err
				}
			}()
		}
		synctest.Wait()
		assert.Equal(t, []int{2, 8}, []int{len(turns), len(refusals)})
		_, err := checks.Enter(t.Context(), sibling, 1000, 0)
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

func TestLongLinesGoOneAtATimeAndWaitWithoutRefusal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		checks, turns := &Checks{}, make(chan Turn, 64)
		for range cap(turns) {
			go func() {
				turn, err := checks.Enter(t.Context(), flooder, 1, 128<<10)
				assert.NoError(t, err)
				turns <- turn
			}()
		}
		for range cap(turns) {
			synctest.Wait()
			require.Len(t, turns, 1)
			other, err := checks.Enter(t.Context(), sibling, 1, 10)
			require.NoError(t, err)
			other.End()
			(<-turns).End()
		}
	})
}

func TestOneHolderComputesOnHalfOfTheCores(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		checks, began, finish := &Checks{}, make(chan auth.Principal, 101), make(chan struct{})
		compute := func(p auth.Principal) {
			turn, err := checks.Enter(t.Context(), p, 1, 10)
			if err != nil {
				t.Error(err)
				return
			}
			defer turn.End()
			turn.Compute(func() {
				began <- p
				<-finish
			})
		}
		for range 100 {
			go compute(flooder)
		}
		go compute(sibling)
		synctest.Wait()
		assert.Len(t, began, min(max(runtime.GOMAXPROCS(0)/2, 1), 100)+1)
		close(finish)
	})
}

func TestOneHoldersAsksGoOneAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		checks, began, finish := &Checks{}, make(chan auth.Principal, 4), make(chan struct{})
		for _, p := range []auth.Principal{flooder, flooder, flooder, sibling} {
			turn, err := checks.Enter(t.Context(), p, 1, 10)
			require.NoError(t, err)
			go func() {
				assert.NoError(t, turn.Ask(t.Context(), func() error {
					began <- p
					<-finish
					return nil
				}))
			}()
		}
		synctest.Wait()
		assert.Len(t, began, 2)
		close(finish)
		synctest.Wait()
		assert.Len(t, began, 4)
	})
}

func TestIdleSharesAreDroppedButNotThoseInUseOrInDebt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		checks := &Checks{PerSecond: 10}
		busy, err := checks.Enter(t.Context(), sibling, 1, 0)
		require.NoError(t, err)
		debt, err := checks.Enter(t.Context(), flooder, 100_000, 0)
		require.NoError(t, err)
		debt.End()
		for i := range 3 * keptShares {
			turn, err := checks.Enter(t.Context(), auth.Principal{UserID: strconv.Itoa(i)}, 1, 0)
			require.NoError(t, err)
			turn.End()
			time.Sleep(10 * time.Millisecond)
		}
		assert.LessOrEqual(t, len(checks.shares.byHolder), keptShares)
		assert.Same(t, busy.share, checks.shares.byHolder[holderOf(sibling)])
		_, err = checks.Enter(t.Context(), flooder, 1, 0)
		assert.Equal(t, fault.LimitExceeded, fault.CodeOf(err))
	})
}
