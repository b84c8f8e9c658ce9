package memorytest

import (
	"slices"
	"testing"
	"time"
)

// Latency runs the benchmark's loop over call, and reports the median and the 95th percentile of its times.
func Latency(b *testing.B, call func(round int)) {
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		call(len(times))
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
}
