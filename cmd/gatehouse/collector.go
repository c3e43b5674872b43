package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	minGrowth     = 32 << 20
	maxBusyGrowth = 160 << 20
	// busyRate is in checks a second.
	busyRate = 500
)

// paceCollector sets the heap's growth anew after each collection. checks counts those answered so far.
func paceCollector(checks func() uint64) {
	var pace func(since time.Time, before uint64)
	pace = func(since time.Time, before uint64) {
		now, total := time.Now(), checks()
		debug.SetGCPercent(growthPercent(liveBytes(), float64(total-before) > busyRate*now.Sub(since).Seconds()))
		// Garbage, whose cleanup runs after the next collection. An idle process has one every two minutes.
		runtime.AddCleanup(new([64]byte), func(struct{}) { pace(now, total) }, struct{}{})
	}
	pace(time.Now(), checks())
}

// growthPercent improves on Go's doubling, under which a small heap is collected many times a second
// and a large policy is marked again every few thousand checks. Only a busy server pays for the second in memory.
func growthPercent(live uint64, busy bool) int {
	const minLive, busyFactor = 4 << 20, 4
	live = max(live, minLive)
	growth := max(live, minGrowth)
	if busy {
		growth = max(growth, min(busyFactor*live, maxBusyGrowth))
	}
	return int(100 * growth / live)
}

// liveBytes is what the collector takes its percentage of.
func liveBytes() (total uint64) {
	parts := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"}}
	metrics.Read(parts)
	for _, part := range parts {
		total += part.Value.Uint64()
	}
	return total
}
