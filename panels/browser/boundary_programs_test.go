//go:build linux

package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Chrome gives mailto: to xdg-email with no question, and no request to pause.
func TestPageCannotStartAnotherProgram(t *testing.T) {
	bin := t.TempDir()
	started := filepath.Join(bin, "started")
	must(t, os.WriteFile(filepath.Join(bin, "xdg-email"), []byte("#!/bin/sh\n: > '"+started+"'\n"), 0o700))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	w := newWorld(t.TempDir())
	defer w.Close()
	// A redirect, which the page's own script never hears of.
	const address = "mailto:ada@mail.test"
	panel := w.drive(t, sites.Page("app"))
	throughProxy(t, panel).run(fmt.Sprintf("location = %q", sites.Redirect(address)))
	eventually(t, "it is blocked or opened", func() bool {
		if _, err := os.Stat(started); err == nil {
			t.Fatal("the mail program was started")
		}
		return panel.State().URL == address
	})
}

func TestLinkForAnotherProgramLeavesThePageUsable(t *testing.T) {
	p := inView(t, `<a id=app href="madeup://open">app</a> <button id=next onclick="clicked = true">next</button>`)
	click(t, p, "#app")
	eventually(t, "the user is told", func() bool { return strings.HasSuffix(p.State().Notice.Text, "did not open madeup://open") })
	click(t, p, "#next")
	becomes(t, p, "window.clicked", "true")
}

func TestRedirectToAnotherProgramLeavesThePageUsable(t *testing.T) {
	p := inView(t, fmt.Sprintf(`<a id=app href=%q>app</a> <button id=next onclick="clicked = true">next</button>`, sites.Redirect("madeup://open")))
	click(t, p, "#app")
	eventually(t, "the user is told", func() bool { return strings.HasSuffix(p.State().Notice.Text, "did not open madeup://open") })
	click(t, p, "#next")
	becomes(t, p, "window.clicked", "true")
}
