package e2e

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"strconv"
	"strings"
	"testing"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

func setClipboard(t *testing.T, q *rig.Quay, target, data string) {
	t.Helper()
	owner := q.Command("xclip", "-selection", "clipboard", "-target", target)
	owner.Stdin = strings.NewReader(data)
	if err := owner.Run(); err != nil {
		t.Fatal(err)
	}
	waitForClipboard(q, data)
}

func smallPNG(t *testing.T) string {
	t.Helper()
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 40, 30))); err != nil {
		t.Fatal(err)
	}
	return encoded.String()
}

func TestPastingTextAnImageAndAMegabyte(t *testing.T) {
	t.Parallel()
	const open, end = "\x1b[200~", "\x1b[201~"
	q := rig.New(t)
	r := openRawReader(t, q, "\x1b[?2004h"+firstCellMarked)
	cellFinder(r.Window)

	picture := smallPNG(t)
	setClipboard(t, q, "image/png", picture)
	r.Key("ctrl+shift+v")
	pasted := r.next("the image's path", func(got string) bool { return strings.HasSuffix(got, end) })
	path := strings.TrimSuffix(strings.TrimPrefix(pasted, open), end)
	if saved, err := os.ReadFile(path); string(saved) != picture || !strings.HasPrefix(path, q.QuayHome) {
		t.Errorf("%q is not the image, under QUAY_HOME: %v", path, err)
	}
	for key, text := range map[string]string{"shift+Insert": "naïve 日本語", "ctrl+shift+v": strings.Repeat("0123456789", 150_000)} {
		setClipboard(t, q, "UTF8_STRING", text)
		r.Key(key)
		r.want(open + text + end)
	}
}

func TestPastingLinesIntoAPlainProgramAsksFirst(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	r := openRawReader(t, q, "")
	setClipboard(t, q, "UTF8_STRING", "make clean\nmake test\n")
	warning := assets.ThemeNamed("dark").UI.Warning
	r.Key("ctrl+shift+v")
	waitForColour(r.Window, "the question", warning)
	r.Screenshot("question")
	r.Key("Escape", "x")
	r.want("x")
	r.WaitFor("the question to go", func(screen image.Image) bool { return rig.BoundsOf(screen, warning).Empty() })
	r.Key("ctrl+shift+v")
	question := waitForColour(r.Window, "the question", warning)
	r.Click(question.Max.X-40, question.Max.Y-26) // its Paste button
	r.want("make clean\rmake test\r")
}

// giveImages has give put so many images into each real agent's prompt and send it, and waits for its model to get them.
func giveImages(t *testing.T, count int, give func(t *testing.T, q *rig.Quay, w *rig.Window, agent *rig.Panel)) {
	for kind, imagePart := range map[string]string{"claude": `"media_type":"image/png"`, "codex": "data:image/png;base64"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			q := rig.New(t).Real(kind)
			w := q.Window()
			agent := q.Open(kind, "agent").WaitStatus("idle")
			w.Key("alt+1")
			give(t, q, w, agent)
			q.WaitRequest("a request with each image", func(r model.Request) bool { return strings.Count(r.Body, imagePart) == count })
		})
	}
}

func TestAPastedImageReachesARealAgentsModel(t *testing.T) {
	t.Parallel()
	giveImages(t, 1, func(t *testing.T, q *rig.Quay, w *rig.Window, agent *rig.Panel) {
		setClipboard(t, q, "image/png", smallPNG(t))
		w.Key("ctrl+shift+v")
		agent.WaitText("[Image #1]")
		w.Type("what is this")
		agent.WaitText("what is this")
		w.Screenshot("attached")
		agent.Submit("?")
	})
}

func TestNoRequestForTheClipboardHangsAProgramOrEndsQuay(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	openRawReader(t, q, "\x1b]52;c;b25l\a")
	waitForClipboard(q, "one")
	q.Exec("sh", "-c", "! xclip -selection clipboard -out -target image/png")
	pid := q.QuayPID()
	q.Exec("sh", "-c", `kill -STOP $0; timeout 0.5 xclip -selection clipboard -out; kill -CONT $0`, strconv.Itoa(pid))
	// The second answer follows the X server's word that the one who asked has gone.
	waitForClipboard(q, "one")
	if waitForClipboard(q, "one"); q.QuayPID() != pid {
		t.Error("Quay crashed")
	}
}
