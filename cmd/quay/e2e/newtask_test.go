package e2e

import (
	"bytes"
	"image"
	"image/draw"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/panels/git/gittest"
)

// settled waits for two equal pictures of the window in a row, before a screenshot.
func settled(w *rig.Window, name string) {
	var last *image.RGBA
	w.WaitFor("a still window", func(screen image.Image) bool {
		now := image.NewRGBA(screen.Bounds())
		draw.Draw(now, now.Rect, screen, image.Point{}, draw.Src)
		defer func() { last = now }()
		return last != nil && bytes.Equal(last.Pix, now.Pix)
	})
	w.Screenshot(name)
}

func TestATaskIsOneChordASentenceAndOneChord(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude", "codex")
	gittest.Init(t, q.Project)
	gittest.Commit(t, q.Project, "mail/welcome.go", "package mail\n")
	w := q.Window()
	w.Key("ctrl+shift+Return")
	settled(w, "task-empty")
	w.Type("Send a receipt when an invoice is paid. Follow @wel")
	settled(w, "task-mention")
	w.Key("Tab")
	w.Type("closely.")
	settled(w, "task")
	w.Key("ctrl+g")
	settled(w, "task-agents")
	w.Key("Escape", "ctrl+o")
	settled(w, "task-more")
	w.Key("ctrl+Return")

	const name = "send-receipt-when-invoice-paid"
	launch := q.Find(name).Agent().Launch()
	if prompt := launch.Args[len(launch.Args)-1]; filepath.Base(launch.Dir) != name || !strings.HasSuffix(prompt, "Follow @mail/welcome.go closely.") {
		t.Errorf("the agent was started as %+v", launch)
	}
	rig.WaitFocused(q, w, name)
	settled(w, "task-started")
}
