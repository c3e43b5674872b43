package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets the heap grow by at least 32 MB between collections.
// By default it only doubles, so a small one is collected many times a second under load.
func paceCollector() {
	const minGrowth, minBase, minPercent = 32 << 20, 4 << 20, 100
	parts := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"}}
	metrics.Read(parts)
	var base uint64
	for _, part := range parts {
		base += part.Value.Uint64()
	}
	debug.SetGCPercent(int(max(minPercent, 100*minGrowth/max(base, minBase))))
	// Garbage, whose cleanup runs after the next collection.
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
