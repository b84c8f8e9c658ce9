package bench

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/git/gittest"
)

// steps times the named steps of a round that can only be run in order.
type steps map[string][]time.Duration

// time asks done every few milliseconds, which the rig's own waits are too patient for.
func (s steps) time(b *testing.B, name string, action func(), done func() bool) {
	time.Sleep(time.Second) // for what the last step left to the background
	began := time.Now()
	for action(); done != nil && !done(); time.Sleep(3 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			b.Fatal("gave up on ", name)
		}
	}
	s[name] = append(s[name], time.Since(began))
}

func (s steps) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	for name, times := range s {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, name+"-ms")
	}
}

// BenchmarkTask takes tasks from New task to merged and removed. The steps named git are the same work by hand.
func BenchmarkTask(b *testing.B) {
	for _, files := range []int{5000, 50_000} {
		b.Run(fmt.Sprint(files, "-files"), func(b *testing.B) {
			q, s := rig.New(b).StandIns("claude"), steps{}
			gittest.Init(b, q.Project)
			edited := gittest.Fill(b, q.Project, files)[:files/500]
			gittest.Git(b, q.Project, "gc", "--quiet")
			edit := "sed -i s/^/x/ " + strings.Join(edited, " ")
			q.Model.On("Rewrite", model.Shell(edit), model.Say("Rewritten."))
			rig.SetChecks(q, "true")
			w := q.Window()
			q.Open("powershell", "shell")
			for n := 0; b.Loop(); n++ {
				task, name := fmt.Sprint("Rewrite part", n), fmt.Sprint("rewrite-part", n)
				rig.WaitFocused(q, w, "shell")
				w.Key("ctrl+shift+Return")
				w.Type(task)
				asked := len(q.Model.Requests())
				s.time(b, "window-start", func() { w.Key("ctrl+Return") }, func() bool { return len(q.Model.Requests()) > asked })
				agent := q.Find(name).WaitStatus("waiting")
				dir := agent.Agent().Launch().Dir
				first := func() string { text, _ := os.ReadFile(filepath.Join(dir, edited[0])); return string(text) }
				before := first()
				rig.WaitFocused(q, w, name)
				w.Key("Return")
				agent.WaitText("Rewritten.").WaitStatus("idle")

				verb := func(verb string, flags ...string) func() {
					return func() { q.Run(append([]string{verb, name}, flags...)...) }
				}
				s.time(b, "git-status", func() { gittest.Git(b, dir, "status") }, nil)
				s.time(b, "turns", verb("turns"), nil)
				s.time(b, "undo-dry-run", verb("undo", "--dry-run"), nil)
				s.time(b, "undo", verb("undo"), nil)
				s.time(b, "redo", verb("redo"), nil)
				s.time(b, "window-undo", func() { w.Key("ctrl+alt+shift+z", "Return") }, func() bool { return first() == before })
				q.Run("wait", name)
				verb("redo")()
				s.time(b, "window-changes", func() { w.Key("ctrl+shift+g") }, func() bool { return rig.BandsOf(w.Image(), rig.DarkUI.RemovedFill) > 0 })
				q.Run("wait", name)
				q.Exec("sync") // Files that have not reached the disk are far quicker to delete.
				s.time(b, "window-finish", func() { w.Key("ctrl+alt+shift+f", "ctrl+Return") }, func() bool { return !q.Exists(dir) })

				s.time(b, "git-start", func() { gittest.Git(b, q.Project, "worktree", "add", "--quiet", "-b", "peer", q.Dir+"/peer") }, nil)
				q.Exec("sh", "-c", "cd ~/peer && git status && "+edit+" && sync")
				s.time(b, "git-finish", func() {
					q.Exec("sh", "-c", "git -C ~/peer commit -qam Peer && git merge -q peer && git worktree remove ~/peer && git branch -d peer")
				}, nil)
			}
			s.report(b)
		})
	}
}

// BenchmarkReader times finding a file by name, and opening it until a screenshot shows its blocks of code.
func BenchmarkReader(b *testing.B) {
	const section = "```go\nfunc Total() int { return 1 }\n```\n\n## Totals\n\nTotals are **rounded per line** with `Round`, as [the ledger](total.go) does.\n\n1. Add cents\n2. Round\n\n"
	for _, files := range []int{5000, 50_000} {
		b.Run(fmt.Sprint(files, "-files"), func(b *testing.B) {
			q, s := rig.New(b), steps{}
			gittest.Init(b, q.Project)
			q.WriteFile("plan.md", strings.Repeat(section, 10*files/len(section)))
			gittest.Fill(b, q.Project, files)
			w := q.Window()
			q.Open("powershell", "shell")
			for b.Loop() {
				rig.WaitFocused(q, w, "shell")
				s.time(b, "harness", func() { w.Key("shift"); w.Image() }, nil)
				s.time(b, "files", func() { w.Key("ctrl+alt+shift+r") }, func() bool {
					return rig.AreaOf(rig.Crop(w.Image(), image.Rect(300, 50, rig.ScreenWidth, 400)), rig.DarkUI.Selected).Dy() > 10
				})
				w.Type("plan.md")
				s.time(b, "open", func() { w.Key("Return") }, func() bool { return rig.BandsOf(w.Image(), rig.DarkUI.Surface) > 150 })
				w.Key("ctrl+shift+w")
			}
			s.report(b)
		})
	}
}
