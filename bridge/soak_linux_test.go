package bridge_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"quay/agents"
	"quay/panels/api"
	. "quay/panels/panelstest"
)

type usage struct{ goroutines, descriptors, heapMB int }

func measure() usage {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	descriptors, _ := os.ReadDir("/proc/self/fd")
	return usage{runtime.NumGoroutine(), len(descriptors), int(memory.HeapAlloc >> 20)}
}

func TestAThousandOpensAndClosesLeakNothing(t *testing.T) {
	if os.Getenv("QUAY_TEST_AGENTS") != "all" {
		t.Skip("slow; make test-agents runs it")
	}
	w := OpenWith(t, Options{PlainFolder: true})
	// A script starts much sooner than the fixture's own agent.
	w.Install("claude", `printf '\033[?2004h\033]7501;state=idle\a'; seq 300; exec cat`)
	open := func(i int) string {
		spec := api.Spec{Kind: agents.Shell}
		if i%2 == 0 {
			spec.Kind = "claude"
		}
		id := w.Start(spec)
		if i%10 == 0 {
			Must(w.Script.Messages.Send(t.Context(), id, "hello", false))(t)
		}
		return id
	}
	var ids []string
	for i := range 50 {
		ids = append(ids, open(i))
	}
	start := measure()
	for i := range 1000 {
		Check(t, w.Script.Panels.Close(ids[i%50]))
		ids[i%50] = open(i)
	}
	defer func() { t.Logf("from %+v to %+v", start, measure()) }()
	// Closed panels end in the background, and hold their terminals until then.
	w.Wait("what the closed panels held to be freed", func() bool {
		saved, _ := os.ReadDir(filepath.Join(w.Folders.Data, "terminals"))
		now := measure()
		return now.goroutines <= start.goroutines+5 && now.descriptors <= start.descriptors+5 && now.heapMB <= start.heapMB+2 && len(saved) <= 50
	})
}
