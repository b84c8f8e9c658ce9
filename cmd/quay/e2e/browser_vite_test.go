package e2e

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

func TestADeveloperShowsClaudeAnErrorAndAnElementOfAViteApp(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t).Real("claude")
	rig.WithBrowser(t, q)
	if err := os.CopyFS(q.Project, os.DirFS("testdata/vite")); err != nil {
		t.Fatal(err)
	}
	q.WriteFile(".gitignore", "node_modules\n")
	// It is fetched from here because the throwaway home has no npm settings.
	install := exec.CommandContext(t.Context(), "npm", "ci", "--engine-strict=false", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
	install.Dir = q.Project
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("npm ci: %v\n%s", err, output)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := free.Addr().(*net.TCPAddr).Port
	free.Close()

	w := q.Window()
	q.Open("claude", "builder").WaitStatus("idle")
	ui := rig.DarkUI
	undimmed := w.Image().At(100, 600) // an empty part of the rail
	dialog := func(shown bool) {
		w.WaitFor("a dialog to open or close", func(screen image.Image) bool { return (screen.At(100, 600) != undimmed) == shown })
	}
	w.Key("ctrl+shift+F5")
	dialog(true)
	w.Type(fmt.Sprintf("node node_modules/vite/bin/vite.js --port %d\n", port))
	q.Wait("the server's port to be listed", func() bool {
		var listed []struct{ Ports []int }
		_ = json.Unmarshal([]byte(q.Run("list", "--json")), &listed)
		return len(listed) == 2 && slices.Equal(listed[1].Ports, []int{port})
	})
	dialog(false)

	// The port is the lowest blue text in the upper part of the rail.
	var link image.Point
	w.WaitFor("the port in its row", func(screen image.Image) bool {
		for y := 100; y < 400; y++ {
			for x := 40; x < 220; x++ {
				if r, _, b, _ := screen.At(x, y).RGBA(); int(b>>8)-int(r>>8) > 100 {
					link = image.Pt(x-4, y-3)
				}
			}
		}
		return link != image.Point{}
	})
	w.Click(link.X, link.Y)
	pay := rig.FindColour(w, "the app", color.RGBA{G: 255, A: 255})
	clickMiddle(w, pay)
	toolbar := image.Rect(pay.Min.X, pay.Min.Y-130, rig.ScreenWidth, pay.Min.Y)
	w.WaitFor("the count of errors", func(screen image.Image) bool { return rig.CountPixels(screen, toolbar, ui.Danger) > 20 })
	w.Screenshot("error-count")

	sent := func(sentence string) model.Request {
		w.Type(sentence)
		w.Screenshot(strings.Fields(sentence)[0])
		w.Key("Return")
		request := q.WaitRequest(sentence, func(r model.Request) bool { return strings.Contains(r.Body, sentence) && len(r.Tools) > 0 })
		dialog(false)
		return request
	}
	w.Key("F8")
	dialog(true)
	w.Screenshot("errors")
	w.Key("Return")
	rig.WantText(t, sent("Fix this crash.").Body, "| Console error: Uncaught TypeError: Cannot read properties of undefined (reading 'total')", "src/Cart.jsx:3:")

	w.Key("F7")
	q.Wait("Chrome's outline", func() bool {
		w.Pointer(pay.Min.X+9, pay.Min.Y+9)
		w.Pointer(pay.Min.X+10, pay.Min.Y+10)
		return rig.AreaOf(w.Image(), color.RGBA{G: 255, A: 255}).Empty()
	})
	clickMiddle(w, pay)
	dialog(true)
	rig.WantText(t, sent("Make this button blue.").Body, "| Selector: button.pay", "| Source: src/Cart.jsx:8:", "| Components: Cart",
		"background-color: rgb(0, 255, 0)", `"type":"image"`)
	if page := rig.BrowsersOf(q)[0]; page.Driver != "" {
		t.Errorf("sending armed the panel for %s", page.Driver)
	}
}
