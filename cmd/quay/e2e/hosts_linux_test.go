package e2e

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/browser/browsertest"
)

func TestRealAgentsOnAHostOutliveTheLink(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	far := q.Host("far", rig.HostOptions{})
	far.Real("claude", "codex")
	verdict, release := model.Say("The rounding is right.").Held()
	q.Model.On("ask the reviewer", model.Send("reviewer", "Is the rounding right?"))
	q.Model.On("Is the rounding right?", model.Shell("touch checked"), verdict)
	w := q.Window("--host", "far", "demo")
	q.Wait("the host's project", func() bool { return strings.HasPrefix(w.Title(), "far:demo — ") })

	there := far.Open("codex", "reviewer", "--project", far.Project).WaitStatus("idle")
	far.Open("claude", "builder", "--project", far.Project).WaitStatus("idle")
	builder, reviewer := q.Find("builder"), q.Find("reviewer")
	rig.WantText(t, q.Run("list", "--json"), `"host":"far"`, `"project":"far:`+far.Project)
	far.Run("show", "builder")
	rig.WaitFocused(q, w, "builder")
	w.Type("ask the reviewer")
	builder.WaitText("ask the reviewer")
	w.Key("Return")

	waitDialog(reviewer, approvalText["codex"])
	w.Key("ctrl+shift+j")
	rig.WaitFocused(q, w, "reviewer")
	w.Screenshot("approval")
	if far.Exists("checked") {
		t.Fatal("the command ran unasked")
	}
	w.Key("Return")
	q.Wait("the command to run", func() bool { return far.Exists("checked") })

	pid := there.Info().PID
	far.Down()
	q.Wait("the link to be down", func() bool { _, err := q.Try("read", reviewer.ID); return err != nil })
	w.Type("typed offline")
	w.Screenshot("offline")
	release()
	rig.WantText(t, q.WaitResult("ask the reviewer"), "The rounding is right.")
	far.Up()
	rig.FromPalette(w, "Reconnect to hosts")
	q.Wait("the answer", func() bool {
		return strings.Contains(q.Run("list", "--json"), `"answer":"The rounding is right."`)
	})
	w.Screenshot("back")

	// Neither a quit here nor a restart there stops them.
	q.Run("quit")
	far.Run("restart")
	w = q.Window()
	q.Wait("the host to come back", func() bool { return strings.Contains(q.Run("list", "--json"), `"answer":"The rounding is right."`) })
	if screen := reviewer.Screen(); reviewer.Info().PID != pid || !strings.Contains(screen, "The rounding is right.") || strings.Contains(screen, "typed offline") {
		t.Errorf("the reviewer is process %d, not %d, or shows the wrong text:\n%s", reviewer.Info().PID, pid, screen)
	}
}

func TestAHostIsOpenedUsedAndRemovedInTheWindow(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t)
	far := q.Host("far", rig.HostOptions{Server: "AuthenticationMethods publickey,password", Client: "UserKnownHostsFile " + filepath.Join(q.Root, "known")})
	w := q.Window()
	// Each dialog has a size of its own. The one that waits between them is narrower.
	var last image.Rectangle
	nextDialog := func(name string) {
		w.WaitFor("the dialog for "+name, func(screen image.Image) bool {
			now := rig.AreaOf(screen, rig.DarkUI.Outline)
			if now.Dx() < 525 || now == last {
				return false
			}
			last = now
			return true
		})
		time.Sleep(time.Second) // A question takes no answer until it can have been read.
		w.Screenshot(name)
	}
	w.Key("ctrl+alt+shift+h")
	rig.WaitColour(w, "the list of hosts", rig.DarkUI.Outline, true)
	w.Screenshot("names")
	w.Key("Return")
	nextDialog("key")
	w.Key("Return")
	nextDialog("password")
	w.Type(rig.HostPassword + "\n")
	nextDialog("install")
	if far.Exists(filepath.Join(far.Data, "programs")) {
		t.Error("something was installed unasked")
	}
	w.Key("Return")
	nextDialog("folder")
	w.Key("End")
	w.Type("de\t\n")
	q.Wait("the host's project", func() bool { return strings.HasPrefix(w.Title(), "far:demo — ") })

	q.Run("--host", "far", "demo", "-e", "sh", "-c", `seq 30000; read -r path; cp "$path" pasted.png; exec cat`)
	rig.WaitFocused(q, w, "sh")
	q.Find("sh").WaitText("30000")
	setClipboard(t, q, "image/png", smallPNG(t))
	w.Key("ctrl+shift+v")
	q.Find("sh").WaitText(".png")
	w.Key("Return")
	q.Wait("the image", func() bool {
		pasted, _ := os.ReadFile(filepath.Join(far.Project, "pasted.png"))
		return string(pasted) == smallPNG(t)
	})

	rig.FromPalette(w, "Remove Quay from far")
	rig.WaitColour(w, "the question", rig.DarkUI.Outline, true)
	w.Screenshot("remove")
	w.Key("Return")
	w.WaitFor("the banner with ssh's question", func(screen image.Image) bool {
		// Its button is the only block of that colour so high in the window.
		return far.Logins() == 2 && rig.CountPixels(screen, image.Rect(screen.Bounds().Dx()-120, 0, screen.Bounds().Dx(), 44), rig.DarkUI.Accent) > 800
	})
	w.Screenshot("banner")
	rig.FromPalette(w, "Answer the question about a host")
	nextDialog("password again")
	w.Type(rig.HostPassword + "\n")
	q.Wait("the program to go", func() bool { return !far.Exists(filepath.Join(far.Data, "programs")) && len(q.Panels()) == 0 })
}

func TestAPageOpensOnAHostsOwnLoopback(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t)
	rig.WithBrowser(t, q)
	far := q.Host("far", rig.HostOptions{OwnNetwork: true})
	node, err := browsertest.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	w := q.Window("--host", "far", "demo", "-e", node, "-e",
		`require("http").createServer((asked, answer) => { console.log("asked for", asked.url); answer.end("<h1>On the host</h1>") }).listen(8123, "127.0.0.1")`)
	q.Wait("the port", func() bool { return strings.Contains(q.Run("list", "--json"), `"ports":[8123]`) })
	rig.FromPalette(w, "Open localhost:8123")
	server := q.Find("node").WaitText("asked for /favicon.ico")
	w.Screenshot("page")

	far.Run("new", "browser", "--name", "cart", "--project", far.Project, "--url", "localhost:8123/cart?code=secret")
	server.WaitText("asked for /cart")
	q.Wait("the host's list", func() bool { return strings.Contains(far.Run("list", "--json"), `"url":"http://localhost:8123/cart"`) })
	if far.Run("close", "cart"); len(rig.BrowsersOf(q)) != 1 {
		t.Errorf("the pages are %+v", rig.BrowsersOf(q))
	}
}

func TestASlowLoginShowsWhatSSHHasPrinted(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t)
	q.Host("far", rig.HostOptions{Client: "ProxyCommand sh -c 'echo To sign in, visit https://sign-in.example/a1 >&2; sleep 600'"})
	opened := filepath.Join(q.Root, "opened")
	q.WriteFile(filepath.Join(q.Bin, "xdg-open"), "#!/bin/sh\necho \"$1\" >"+opened+"\n")
	w := q.Window("--host", "far")
	w.WaitFor("the banner's button", func(screen image.Image) bool {
		return rig.CountPixels(screen, image.Rect(screen.Bounds().Dx()-120, 0, screen.Bounds().Dx(), 44), rig.DarkUI.Accent) > 800
	})
	w.Screenshot("banner")
	rig.FromPalette(w, "Open the link that ssh has printed")
	q.Wait("the link", func() bool { link, _ := os.ReadFile(opened); return string(link) == "https://sign-in.example/a1\n" })
}
