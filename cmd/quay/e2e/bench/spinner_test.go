package bench

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig"
)

// spinner fills the screen, and then redraws one line 20 times a second, as an agent at work does.
const spinner = `ls -l /usr/bin | head -n 200; exec 3<> <(:)
while :; do for step in · ✢ ✳ ✶ ✻ ✽; do printf '\r\033[33m%s Working… \033[2m(%ds)\033[m' "$step" "$SECONDS"; read -t 0.05 -u 3; done; done`

// coreShare watches processes, and gives the percentage of a core that they use: in all, and outside the threads
// in which Mesa does a GPU's work.
func coreShare(b *testing.B, pids ...int) (all, own float64) {
	const settle, watch = 3 * time.Second, 5 * time.Second
	used := func() (all, own float64) {
		for _, pid := range pids {
			threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
			for _, thread := range threads {
				spent := procField("task/"+thread.Name()+"/schedstat", "", pid)
				name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/comm", pid, thread.Name()))
				if all += spent; !strings.HasPrefix(string(name), "llvmpipe") {
					own += spent
				}
			}
		}
		return all, own
	}
	time.Sleep(settle)
	for b.Loop() {
		allBefore, ownBefore := used()
		time.Sleep(watch)
		allAfter, ownAfter := used()
		all, own = all+allAfter-allBefore, own+ownAfter-ownBefore
	}
	b.ReportMetric(0, "ns/op")
	percent := 100 / float64(watch) / float64(b.N)
	return all * percent, own * percent
}

// BenchmarkSpinner reports what Quay and its keeper use while agents spin, and what Alacritty does for one.
func BenchmarkSpinner(b *testing.B) {
	b.Run("alacritty", func(b *testing.B) {
		if _, err := exec.LookPath("alacritty"); err != nil {
			b.Skip("alacritty is not installed")
		}
		q := rig.New(b)
		q.Display(1)
		command := q.Command("alacritty", "-e", "bash", "-c", spinner)
		if err := command.Start(); err != nil {
			b.Fatal(err)
		}
		go command.Wait()
		all, _ := coreShare(b, command.Process.Pid)
		b.ReportMetric(all, "CPU-%")
	})
	for _, c := range []struct {
		name    string
		scale   int
		wayland bool
		panes   int
		then    func(q *rig.Quay)
	}{
		{name: "one", scale: 1, panes: 1},
		{name: "scale-2", scale: 2, panes: 1},
		{name: "wayland", scale: 1, panes: 1, wayland: true},
		{name: "four", scale: 1, panes: 4},
		{name: "four-behind", scale: 1, panes: 4, then: func(q *rig.Quay) {
			other := q.Command("display", "-title", "other", "-size", "50x50", "xc:gray")
			if other.Start() == nil {
				go other.Wait()
			}
			q.Exec("xdotool", "search", "--sync", "--onlyvisible", "--name", "^other$", "windowactivate", "--sync")
		}},
		{name: "four-minimised", scale: 1, panes: 4, then: func(q *rig.Quay) { q.Exec("xdotool", "getactivewindow", "windowminimize") }},
	} {
		b.Run(c.name, func(b *testing.B) {
			q := rig.New(b)
			if q.Display(c.scale); c.wayland {
				q.Wayland(c.scale, 60_000)
			}
			q.WriteFile("spinner", spinner)
			w := q.Window("-e", "bash", "spinner")
			w.WaitFor("the window", func(screen image.Image) bool { return !rig.AreaOf(screen, rig.DarkUI.Rail).Empty() })
			for n := 1; n < c.panes; n++ {
				q.Open("command", fmt.Sprint("t", n), "--command=bash spinner").WaitText("Working")
			}
			if c.then != nil {
				c.then(q)
			}
			all, own := coreShare(b, q.QuayPID(), q.KeeperPID())
			b.ReportMetric(all, "CPU-%")
			b.ReportMetric(own, "own-CPU-%")
		})
	}
}
