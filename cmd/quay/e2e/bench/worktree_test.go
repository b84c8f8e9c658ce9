package bench

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig"
	"quay/panels/git/gittest"
)

// BenchmarkRail compares a small repository with a large one, and a worktree with git's own.
func BenchmarkRail(b *testing.B) {
	for _, files := range []int{100, 50_000} {
		b.Run(fmt.Sprint(files, "-files"), func(b *testing.B) {
			q := rig.New(b)
			gittest.Init(b, q.Project)
			gittest.Fill(b, q.Project, files)
			w := q.Window()
			shell := q.Open("powershell", "one")
			q.Open("powershell", "two")

			b.Run("edit-to-rail", func(b *testing.B) {
				edited := false
				timeEach(b, 2*time.Second, func() {
					edited = !edited
					shell.Type(map[bool]string{true: "echo 1 > a.txt\r", false: "seq 3 > a.txt\r"}[edited])
					w.WaitFor("the counts", func(screen image.Image) bool { return rig.RailShowsRemovedLines(screen) == edited })
				})
				shell.Type("seq 3 > a.txt\r")
			})
			// The title follows a frame. Meanwhile HEAD keeps being locked, so git reads as often as it may.
			b.Run("key-to-frame", func(b *testing.B) {
				shell.Type("while sleep 0.1; do : > .git/HEAD.lock; rm .git/HEAD.lock; done\r")
				defer shell.Type("\x03")
				name := 0
				timeEach(b, 20*time.Millisecond, func() {
					name = 1 - name
					w.Key(fmt.Sprint("alt+", name+1))
					for !strings.HasPrefix(w.Title(), []string{"one", "two"}[name]) {
					}
				})
			})
			b.Run("new-worktree", func(b *testing.B) {
				var ours, peer time.Duration
				for n := 0; b.Loop(); n++ {
					began := time.Now()
					q.Run("close", q.Run("new", "powershell", "--worktree"))
					ours += time.Since(began)
					began = time.Now()
					gittest.Git(b, q.Project, "worktree", "add", "--quiet", filepath.Join(q.Dir, fmt.Sprint("peer-", n)))
					peer += time.Since(began)
				}
				b.ReportMetric(float64(ours.Nanoseconds())/float64(b.N), "ns/op")
				b.ReportMetric(float64(ours)/float64(peer), "x-git-worktree-add")
			})
		})
	}
}

func BenchmarkNext(b *testing.B) {
	for _, items := range []int{5, 400} {
		q := rig.New(b).Serve()
		for i := range items {
			q.Run("next", "add", fmt.Sprint("item ", i), "--content", strings.Repeat("some words. ", 200))
		}
		b.Run(fmt.Sprint(items, "-items/list"), func(b *testing.B) { timeEach(b, 0, func() { q.Run("next") }) })
		b.Run(fmt.Sprint(items, "-items/move"), func(b *testing.B) { timeEach(b, 0, func() { q.Run("next", "move", "1", "3") }) })
		b.Run(fmt.Sprint(items, "-items/floor"), func(b *testing.B) { timeEach(b, 0, func() { q.Run("list") }) })
	}
}
