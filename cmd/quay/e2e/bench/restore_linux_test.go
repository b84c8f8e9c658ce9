package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig"
)

// Fifty terminals, each with a full history, against a start with none.
func BenchmarkRestore(b *testing.B) {
	q := rig.New(b)
	display := q.Display(1)
	milliseconds := func(do func()) float64 {
		began := time.Now()
		do()
		return float64(time.Since(began).Microseconds()) / 1000
	}
	// Quay answers the command line only once its window has drawn.
	start := func() {
		command := q.Command(q.Binary)
		if err := command.Start(); err != nil {
			b.Fatal(err)
		}
		go command.Wait()
		for _, err := q.Try("list"); err != nil; _, err = q.Try("list") {
			time.Sleep(5 * time.Millisecond)
		}
	}
	start()
	q.Run("quit")
	empty := milliseconds(start)
	for i := range 50 {
		q.Open("command", fmt.Sprint("p", i), "--command=find /usr | head -n 11000; echo the-end; read _").WaitText("the-end")
	}
	var crash, restart, quit float64
	for b.Loop() {
		crash = milliseconds(q.Crash)
		restart = milliseconds(func() { q.Run("restart") })
	}
	q.Run("quit")
	quit = milliseconds(start)
	if !strings.Contains(display.Title(), "Quay") || len(q.Panels()) != 50 {
		b.Fatal("the window or its panels did not come back")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(empty, "empty-start-ms")
	b.ReportMetric(quit, "start-after-quit-ms")
	b.ReportMetric(crash, "back-after-kill-ms")
	b.ReportMetric(restart, "restart-ms")
}
