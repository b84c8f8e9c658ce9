package bench

import (
	"bufio"
	"encoding/json"
	"slices"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig"
	"quay/panels/api"
)

// BenchmarkScripts times an event from its stamp to a script's reading it, while 200 others wait.
func BenchmarkScripts(b *testing.B) {
	const waiters, idleFor = 200, 10 * time.Second
	q := rig.New(b).StandIns("claude").Serve()
	agent := q.Agent("claude", "builder")
	server := q.Open("command", "server", "--command=exec cat")
	for range waiters {
		if err := q.Command(q.Binary, "wait", server.ID).Start(); err != nil {
			b.Fatal(err)
		}
	}
	events := q.Command(q.Binary, "events")
	out, _ := events.StdoutPipe()
	if err := events.Start(); err != nil {
		b.Fatal(err)
	}
	time.Sleep(idleFor)
	before := processorTime(q)
	time.Sleep(idleFor)
	idle := processorTime(q) - before

	var delays []time.Duration
	for lines, states := bufio.NewScanner(out), []string{"working", "done"}; b.Loop(); time.Sleep(20 * time.Millisecond) {
		agent.Print("\x1b]7501;state=" + states[len(delays)%2] + "\a")
		var event api.Event
		if !lines.Scan() || json.Unmarshal(lines.Bytes(), &event) != nil {
			b.Fatalf("the events ended with %q", lines.Text())
		}
		delays = append(delays, time.Since(event.Time))
	}
	slices.Sort(delays)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(delays[len(delays)*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(100*idle.Seconds()/idleFor.Seconds(), "idle-cpu-%")
}
