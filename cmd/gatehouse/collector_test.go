package main

import "testing"

func TestOnlyABusyServerTradesMemoryForFewerCollections(t *testing.T) {
	for _, c := range []struct {
		liveMB uint64
		busy   bool
		want   int
	}{
		{0, false, 800}, {16, false, 200}, {100, false, 100},
		{0, true, 800}, {16, true, 400}, {80, true, 200}, {500, true, 100},
	} {
		if got := growthPercent(c.liveMB<<20, c.busy); got != c.want {
			t.Errorf("%d MB live, busy %v: growth of %d%%, want %d%%", c.liveMB, c.busy, got, c.want)
		}
	}
}
