package instance

import (
	"runtime"
	"testing"
	"time"
)

func TestMemoryIsGivenBackAfterEachBurst(t *testing.T) {
	// A shorter delay could pass while the burst is still being zeroed.
	trimHeapAfterBursts(500 * time.Millisecond)
	const burst = 64 << 20
	for range 2 {
		runtime.KeepAlive(make([]byte, burst, burst+time.Now().Second()))
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			if held := stats.HeapSys - stats.HeapReleased; held < burst/2 {
				break
			} else if time.Now().After(deadline) {
				t.Fatalf("%d bytes are still held", held)
			}
		}
	}
}
