package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gioui.org/layout"

	"quay/agents"
	"quay/memory/memorytest"
	"quay/panels/api"
	"quay/panels/settings"
	"quay/ui/uitest"
)

// BenchmarkBusyWindow is the frame loop's work, less Gio's rendering, for a change in the workspace and
// the frame that shows it. At size 1 there are 10 panels, 5 projects, 50 Next items and 200 messages.
func BenchmarkBusyWindow(b *testing.B) {
	check := func(_ any, err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	for _, size := range []int{1, 10} {
		b.Run(fmt.Sprint("size-", size), func(b *testing.B) {
			o := uitest.NewWith(b, features)
			w, project := o.User(), o.Project().ID
			for i := range 5*size - 1 {
				dir := filepath.Join(project, fmt.Sprint("project", i))
				check(nil, os.Mkdir(dir, 0o700))
				check(w.Projects.Open(dir))
			}
			w.View.ShowProject(project)
			var first string
			for range 10*size - 1 {
				first = o.OpenCat(b)
			}
			for i := range 50 * size {
				check(w.Next.Add(project, fmt.Sprint("Repair the clock, part ", i), strings.Repeat("some words. ", 50)))
			}
			check(nil, w.Settings.Update(func(s *settings.Settings) { s.CLIs = []agents.Custom{{Kind: "cat", Command: []string{"cat"}}} }))
			check(w.Panels.New(api.Spec{Kind: "cat", Name: "listener", Dir: project}))
			for range 200 * size {
				check(w.Messages.Send(b.Context(), "listener", strings.Repeat("some words. ", 50), false))
				trail := w.Messages.Trail(project)
				_ = w.Messages.Drop(trail[len(trail)-1].Number) // It may have been typed already.
			}
			frames := func(name string, each func(round int)) {
				b.Run(name, func(b *testing.B) {
					memorytest.Latency(b, func(round int) {
						check(nil, w.Panels.Rename(first, fmt.Sprint("name ", round)))
						each(round)
						o.Draw()
					})
				})
			}
			run := func(id string) { o.Run(layout.Context{Source: o.Router.Source()}, id) }
			o.Draw()
			frames("panes", func(int) {})
			frames("open-palette", func(int) { run("palette") })
			o.CloseDialog(o.Dialog())
			run("messages")
			frames("messages", func(int) {})
			run("messages")
			run("next")
			frames("next", func(int) {})
		})
	}
}

// BenchmarkFrame is the window's own work for one frame, with four panes in view.
func BenchmarkFrame(b *testing.B) {
	o := uitest.NewWith(b, features)
	var ids []string
	for range 20 {
		ids = append(ids, o.OpenCat(b))
	}
	b.Run("still", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			o.Draw()
		}
	})
	b.Run("switch panel", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			o.User().View.Focus(ids[i%len(ids)])
			o.Draw()
		}
	})
	b.Run("palette", func(b *testing.B) {
		o.RunCommand("palette")
		o.TypeText("sp r")
		for b.Loop() {
			o.Draw()
		}
	})
}
