package e2e

import (
	"image"
	"image/color"
	"strings"
	"testing"
	"time"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
)

// firstCellMarked colours the cell under the cursor, so that a test can find it on the screen.
const firstCellMarked = "\x1b[48;2;255;0;255m \x1b[m"

func waitForColour(w *rig.Window, what string, c color.NRGBA) (area image.Rectangle) {
	w.WaitFor(what, func(screen image.Image) bool { area = rig.BoundsOf(screen, c); return !area.Empty() })
	return area
}

// cellFinder returns a function from a cell, counted from the marked one, to a point in its left half.
func cellFinder(w *rig.Window) func(col, row int) image.Point {
	mark := waitForColour(w, "the marked cell", rig.CellMark)
	return func(col, row int) image.Point {
		return mark.Min.Add(image.Pt(col*mark.Dx()+mark.Dx()/4, row*mark.Dy()+mark.Dy()/2))
	}
}

// clipboard gives up after a while, as an owner that is replaced just then never answers.
func clipboard(q *rig.Quay) string {
	got, _ := q.Command("timeout", "15", "xclip", "-selection", "clipboard", "-out").Output()
	return string(got)
}

func waitForClipboard(q *rig.Quay, want string) {
	q.Wait("the clipboard to hold "+want, func() bool { return clipboard(q) == want })
}

func TestSelectingAndCopyingWithTheMouseAtBothScales(t *testing.T) {
	t.Parallel()
	for _, scale := range []int{1, 2} {
		q := rig.New(t)
		q.Display(scale)
		wrapped := strings.Repeat("wrap ", 60) + "end"
		r := openRawReader(t, q, firstCellMarked+"one 日本語 three\r\n"+wrapped+"\r\n")
		cell := cellFinder(r.Window)
		r.Drag(cell(1, 0), cell(11, 0))
		r.Key("ctrl+shift+c")
		waitForClipboard(q, "one 日本語")
		// A busy X server can stamp two clicks too far apart to be a double click. Each try is in
		// another cell of the word, so that it does not count on from the one before.
		tries := 0
		q.Wait("a double click to select the word", func() bool {
			at := cell(13+tries%2, 0)
			tries++
			r.Pointer(at.X, at.Y, "click", "--repeat", "2", "--delay", "1", "1")
			r.Key("ctrl+shift+c")
			for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
				if clipboard(q) == "three" {
					return true
				}
			}
			return false
		})
		r.Drag(cell(0, 1), cell(140, 3))
		r.Key("ctrl+shift+c")
		q.Wait("the wrapped line in one piece", func() bool {
			return strings.TrimSpace(clipboard(q)) == wrapped
		})
	}
}

func TestAProgramGetsTheMouseUnlessShiftIsHeld(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	r := openRawReader(t, q, "\x1b[?1000;1006h"+firstCellMarked+"one two")
	cell := cellFinder(r.Window)
	q.Exec("xdotool", "keydown", "shift")
	r.Drag(cell(1, 0), cell(4, 0))
	q.Exec("xdotool", "keyup", "shift")
	r.Key("ctrl+shift+c")
	waitForClipboard(q, "one")
	r.Pointer(cell(4, 2).X, cell(4, 2).Y, "click", "1", "click", "5")
	r.want("\x1b[<0;5;3M\x1b[<0;5;3m\x1b[<65;5;3M")
}

func TestFindAndTheWheelReachTheHistory(t *testing.T) {
	t.Parallel()
	r := openRawReader(t, rig.New(t), firstCellMarked+"a needle\r\n"+strings.Repeat("hay\r\n", 300)+"\x1b[c")
	r.next("the answer that follows the output", func(got string) bool { return strings.HasSuffix(got, "c") })
	r.Key("ctrl+shift+f")
	r.Type("needle")
	cell := cellFinder(r.Window)
	if match := waitForColour(r.Window, "the match", assets.ThemeNamed("dark").UI.Warning); !cell(3, 0).In(match) || !cell(8, 0).In(match) || cell(2, 0).In(match) {
		t.Errorf("the highlight is at %v, and the word starts at %v", match, cell(3, 0))
	}
	r.Screenshot("find")
	r.Key("Escape", "x")
	r.want("x")
	r.WaitFor("typing to return to the bottom", func(screen image.Image) bool { return rig.BoundsOf(screen, rig.CellMark).Empty() })
	r.Pointer(cell(5, 5).X, cell(5, 5).Y, "click", "--repeat", "100", "--delay", "1", "4")
	waitForColour(r.Window, "the wheel to reach the top", rig.CellMark)
}

func TestKeysJumpBetweenPrompts(t *testing.T) {
	t.Parallel()
	const prompt = "\x1b]133;A\a"
	secondMark, output := color.NRGBA{0, 0xff, 0xff, 0xff}, strings.Repeat("\r\noutput", 200)+"\r\n"
	r := openRawReader(t, rig.New(t), prompt+firstCellMarked+output+prompt+"\x1b[48;2;0;255;255m \x1b[m"+output+"\x1b[c")
	r.next("the answer that follows the output", func(got string) bool { return strings.HasSuffix(got, "c") })
	r.Key("ctrl+shift+Prior")
	second := waitForColour(r.Window, "the second prompt", secondMark)
	r.Key("ctrl+shift+Prior")
	if first := waitForColour(r.Window, "the first prompt", rig.CellMark); first != second {
		t.Errorf("the prompts are at %v and %v, want both in the top row", first, second)
	}
	r.Key("ctrl+shift+Next")
	waitForColour(r.Window, "the second prompt again", secondMark)
	r.Key("ctrl+shift+Next")
	r.WaitFor("the bottom", func(screen image.Image) bool { return rig.BoundsOf(screen, secondMark).Empty() })
	r.Key("x")
	r.want("x")
}
