package e2e

import (
	"fmt"
	"image"
	"image/color"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

// bandsProgram writes in a row and colours the rest of it, for each line of "ROW R;G;B" in a pipe.
const bandsProgram = `exec 3<>bands; while read -r row colour <&3; do printf '\033[%s;1H%s \033[48;2;%sm\033[K\033[m' "$row" "$colour" "$colour"; done`

// bands is a terminal whose rows change one at a time and with no input, as an agent's do.
type bands struct {
	*rig.Window
	q       *rig.Quay
	printed uint8
}

func openBands(q *rig.Quay) *bands {
	q.Exec("mkfifo", "bands")
	return &bands{Window: q.Window("-e", "sh", "-c", bandsProgram), q: q}
}

// print gives a row a colour that nothing else has.
func (b *bands) print(row int) color.NRGBA {
	b.printed++
	b.q.Exec("sh", "-c", fmt.Sprintf("echo '%d 200;%d;90' > bands", row, b.printed))
	return color.NRGBA{200, b.printed, 90, 0xff}
}

func (b *bands) wait(band color.NRGBA, shown bool) image.Image {
	return b.WaitFor(fmt.Sprint("a row in ", band, " to come or go"), func(screen image.Image) bool { return rig.AreaOf(screen, band).Empty() != shown })
}

// check changes some rows, and wants nothing else drawn for that, and the same pixels as a whole frame gives.
func (b *bands) check(when string) {
	var rows image.Rectangle
	var last color.NRGBA
	var inParts *image.RGBA
	// The display may yet ask for a whole frame of its own.
	b.q.Wait("rows to be drawn alone "+when, func() bool {
		first := b.print(2)
		rows = rig.AreaOf(b.wait(first, true), first)
		spot := rows.Min.Add(image.Pt(40, 4))
		b.Smudge(spot.X, spot.Y, rig.CellMark)
		b.print(9)
		b.wait(b.print(5), true)
		last = b.print(6)
		inParts = b.wait(last, true).(*image.RGBA)
		defer inParts.Set(spot.X, spot.Y, first)
		return color.NRGBAModel.Convert(inParts.At(spot.X, spot.Y)) == rig.CellMark
	})
	// A dialog dims everything, so the frame after it is a whole one.
	b.Key("ctrl+shift+p")
	b.wait(last, false)
	b.Key("Escape")
	// Only the rows and their text are compared. The rest of the window can change for reasons of its own.
	rows.Min.X, rows.Max.Y = rows.Min.X-4*rows.Dy(), rows.Max.Y+9*rows.Dy()
	b.WaitFor("a whole frame to be the same "+when, func(whole image.Image) bool {
		for y := rows.Min.Y; y < rows.Max.Y; y++ {
			for x := rows.Min.X; x < rows.Max.X; x++ {
				if whole.At(x, y) != inParts.At(x, y) {
					return false
				}
			}
		}
		return true
	})
}

func TestOnX11OnlyWhatChangedIsDrawnAndNothingIsStale(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Unmaximised()
	q.DisplayOf(image.Pt(700, 420), 2)
	b := openBands(q)
	id, kept := q.Exec("xdotool", "getactivewindow"), b.print(3)
	b.wait(kept, true)

	q.Exec("xdotool", "windowminimize", id)
	b.wait(kept, false)
	unseen := b.print(4)
	q.Wait("the row to be printed", func() bool { return q.Find(q.Panels()[0].ID).Shows(fmt.Sprintf("200;%d;90", unseen.G)) })
	q.Exec("xdotool", "windowactivate", id)
	b.wait(unseen, true)
	wide := rig.AreaOf(b.wait(kept, true), kept).Dx()
	b.check("after the window was minimised")

	q.Exec("xdotool", "windowsize", id, "1201", "731")
	b.WaitFor("a narrower pane", func(screen image.Image) bool { return rig.AreaOf(screen, kept).Dx() < wide-100 })
	b.check("after a resize")
}

func TestOnWaylandOnlyWhatChangedIsDrawnAndNothingIsStale(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	for _, scale := range []int{1, 2} {
		t.Run(fmt.Sprint("scale", scale), func(t *testing.T) {
			q := rig.New(t)
			q.Display(scale)
			q.Wayland(scale, noKeyRepeat)
			b := openBands(q)
			b.check("at first")
			b.Key("super+shift+m")
			waitWaylandWindow(b.Window, "the window to be maximised", func(place image.Rectangle) bool { return place.Dx() == rig.ScreenWidth*scale })
			b.check("after a resize")
		})
	}
}
