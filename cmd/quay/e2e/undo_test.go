package e2e

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/api"
	"quay/panels/git/gittest"
)

func waitTurnEnded(q *rig.Quay, name string, number int) (turn api.Turn) {
	q.Wait("the end of a turn", func() bool {
		var turns []api.Turn
		if json.Unmarshal([]byte(q.Run("turns", name, "--json")), &turns); len(turns) >= number {
			turn = turns[number-1]
		}
		return !turn.Ended.IsZero()
	})
	return turn
}

func TestARealAgentsShellEditIsUndoneAndRedone(t *testing.T) {
	t.Parallel()
	for kind, slow := range map[string]bool{"codex": false, "claude": true} {
		t.Run(kind, func(t *testing.T) {
			if t.Parallel(); slow {
				rig.Slow(t)
			}
			q := rig.New(t).Real(kind)
			gittest.Init(t, q.Project)
			const command = "rm a.txt notes; echo new >b.txt"
			step, unasked := model.Shell(command), "--flags=--allowedTools=Bash" // Root may not skip Claude Code's permissions.
			if kind == "codex" {                                                 // It refuses a request for more permissions when it has them all.
				step, unasked = model.Call("exec_command", map[string]string{"cmd": command}), "--skip-permissions"
			}
			q.Model.On("tidy up", step, model.Say("Tidied."))
			agent := q.Serve().Open(kind, "builder", unasked).WaitStatus("idle")
			q.WriteFile("notes", "mine")
			agent.Submit("tidy up")
			if turn := waitTurnEnded(q, "builder", 1); len(turn.Files) != 3 {
				t.Fatalf("the turn is %+v", turn)
			}
			rig.WantText(t, q.Run("undo", "builder"), "bring back  a.txt", "delete      b.txt", api.WhatUndoLeaves)
			if notes, _ := os.ReadFile(filepath.Join(q.Project, "notes")); string(notes) != "mine" || gittest.Git(t, q.Project, "status", "--porcelain") != "?? notes" {
				t.Errorf("after the undo the notes are %q", notes)
			}
			q.WaitPrompt(kind, "The user undid your turn 1")
			q.Run("redo", "builder")
			if status := gittest.Git(t, q.Project, "status", "--porcelain"); status != "D a.txt\n?? b.txt" {
				t.Errorf("after the redo git says %q", status)
			}
		})
	}
}

const plan = "# Round each line\n\nTotals are **rounded per line** with `Round`, as [the ledger](total.go) does. Issued invoices keep their *stored* total, so only drafts change, and nothing has to be migrated.\n\n" +
	"## Steps\n\n1. Add `Cents`\n2. Round in `Total`\n   - [x] half to even\n   - [ ] credit notes\n\n```go\nfunc Total(lines []Line) Cents {\n\treturn sum(lines) // in cents\n}\n```\n\n" +
	"| Case | Before | After |\n|---|---|---|\n| Two halves | 1.00 | 1.02 |\n\n> Check with finance first.\n\n![logo](logo.png) ![chart](https://example.com/chart.png)\n"

func squareOf(c color.Color) string {
	square, encoded := image.NewRGBA(image.Rect(0, 0, 90, 60)), new(bytes.Buffer)
	draw.Draw(square, square.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	png.Encode(encoded, square)
	return encoded.String()
}

func TestAPlanIsReadAndItsTurnReviewedAndUndoneInTheWindow(t *testing.T) {
	t.Parallel()
	red, green := color.NRGBA{200, 0, 0, 255}, color.NRGBA{0, 200, 0, 255}
	q := rig.New(t).StandIns("claude")
	gittest.Init(t, q.Project)
	gittest.Commit(t, q.Project, "logo.png", squareOf(red))
	q.WriteFile(filepath.Join(q.Root, "new", "logo.png"), squareOf(green))
	q.WriteFile(filepath.Join(q.Root, "new", "plan.md"), plan)
	q.WriteFile(filepath.Join(q.Root, "new", "a.txt"), "1\n2\nthree\n")
	q.Model.On("write the plan", model.Shell("cp "+q.Root+"/new/* ."), model.Say("It is in plan.md"))
	w := q.Window()
	agent := q.Agent("claude", "builder", "--skip-permissions")
	agent.Submit("write the plan")
	waitTurnEnded(q, "builder", 1)

	agent.Print("\x1b[2J\x1b[H\x1b[48;2;0;0;200m./plan.md\x1b[m")
	link := rig.FindColour(w, "the file's name", color.NRGBA{0, 0, 200, 255})
	w.Pointer(link.Min.X+30, link.Min.Y+8, "keydown", "ctrl", "click", "1", "keyup", "ctrl")
	rig.WaitColour(w, "the plan's image", green, true)
	w.Screenshot("reader")
	w.Key("Escape", "ctrl+shift+g", "t")
	w.Type("turn 1\n")
	rig.WaitColour(w, "the image as it was", red, true)
	w.Key("n", "c")
	w.Type("Digits, please")
	w.Screenshot("changes-turn")
	w.Key("ctrl+Return", "ctrl+alt+shift+z")
	rig.WaitColour(w, "the dialog, which dims the image", red, false)
	w.Screenshot("undo")
	w.Key("Return")
	q.Wait("the undo", func() bool { return gittest.Git(t, q.Project, "status", "--porcelain") == "" })
	rig.WantText(t, q.Run("list"), "changes  idle")
}
