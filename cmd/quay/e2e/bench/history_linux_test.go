package bench

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig"
	"quay/memory/memorytest"
)

// BenchmarkAddingHistory takes 1 GB of conversations into a Quay with a window, and types in a terminal meanwhile.
// It reports that Quay's peak of resident memory, mapped files included. The peer is the same window before it began.
func BenchmarkAddingHistory(b *testing.B) {
	for range b.N {
		b.StopTimer()
		q := rig.New(b)
		memorytest.WriteHistory(b, filepath.Join(q.Env["HOME"], ".claude", "projects", "any"), q.Project)
		q.WriteFile("echo.sh", `n=0; while printf '\r\033[48;2;255;%d;255m    \033[m' $n; read -rsn1; do n=$((255 - n)); done`)
		w := q.Window("-e", "bash", "echo.sh")
		mark := rig.FindColour(w, "the terminal's mark", rig.CellMark)
		look, keyboard := w.Row(mark.Min.X+2, mark.Min.Y+2, 1), q.Command("xdotool", "-")
		keys, err := keyboard.StdinPipe()
		if err != nil || keyboard.Start() != nil {
			b.Fatal("xdotool did not start")
		}
		typeWhile := func(when string, goesOn func(typed int) bool) {
			var delays []time.Duration
			for len(delays) == 0 || goesOn(len(delays)) {
				before, start := look(), time.Now()
				fmt.Fprintln(keys, "key --delay 0 a")
				for look() == before {
					if time.Sleep(500 * time.Microsecond); time.Since(start) > 10*time.Second {
						b.Fatal("the key was not echoed")
					}
				}
				delays = append(delays, time.Since(start))
				time.Sleep(200 * time.Millisecond)
			}
			slices.Sort(delays)
			b.ReportMetric(delays[len(delays)*95/100].Seconds()*1000, "key-p95-ms-"+when)
			b.ReportMetric(procField("status", "VmHWM:", q.QuayPID())/1024, "peak-MB-"+when)
		}
		typeWhile("before", func(typed int) bool { return typed < 20 })

		b.StartTimer()
		said := make(chan string, 1)
		go func() {
			out, err := q.Command(q.Binary, "memory", "add-history").Output()
			said <- fmt.Sprint(string(out), err)
		}()
		typeWhile("adding", func(int) bool { return len(said) == 0 })
		b.StopTimer()
		if out := <-said; !strings.Contains(out, fmt.Sprintf("Turns: %d.", memorytest.Conversations*memorytest.TurnsEach)) {
			b.Fatal(out)
		}
		keys.Close()
		keyboard.Wait()
	}
}
