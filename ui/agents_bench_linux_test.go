package ui

import (
	"fmt"
	"image"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"quay/panels/api"
	"quay/panels/panelstest"
	"quay/ui/uitest"
)

// BenchmarkHundredAgents is the window's own work for one frame at 1920x1080, with 100 live agents in 20 projects, a
// quarter in each state. "change" includes the new snapshot. cpu-ms/frame is the thread's time, which a busy machine does not stretch.
func BenchmarkHundredAgents(b *testing.B) {
	w := panelstest.Open(b)
	var last *panelstest.Agent
	for project := range 20 {
		dir := w.OpenProject()
		for i := range 5 {
			last = w.AgentWith(api.Spec{Name: fmt.Sprint("task-", project, "-", i), Dir: dir})
			last.Begin(fmt.Sprint("Round the totals of invoice ", project, i))
			switch (project*5 + i) % 4 {
			case 0:
				last.Block(fmt.Sprint("Which schema should table ", project, i, " use?"))
			case 1:
				last.Answer(strings.Repeat(fmt.Sprint("Totals of ", project, i, " now round per line. "), 100))
			case 2:
				last.Fail("Usage limit reached")
			}
		}
	}
	o := uitest.OnWith(b, w, features)
	o.Size = image.Pt(1920, 1080)
	frames := func(name string, each func(round int)) {
		b.Run(name, func(b *testing.B) {
			o.Draw()
			b.ReportAllocs()
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			began := threadTime()
			for round := 0; b.Loop(); round++ {
				each(round)
				o.Draw()
			}
			b.ReportMetric((threadTime()-began).Seconds()*1000/float64(b.N), "cpu-ms/frame")
		})
	}
	change := func(round int) { panelstest.Check(b, w.User.Panels.Rename(last.ID, fmt.Sprint("name-", round))) }
	frames("rail", func(int) {})
	frames("rail-change", change)
	o.RunCommand("overview")
	frames("overview", func(int) {})
	frames("overview-change", change)
	o.Press("/", 0)
	o.TypeText("schema 1")
	frames("overview-filtered-change", change)
}

func threadTime() time.Duration {
	var used unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &used) // The clock always exists.
	return time.Duration(used.Nano())
}
