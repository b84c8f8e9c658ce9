package e2e

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
)

// dragSource is a GTK program that offers files.
type dragSource struct {
	q      *rig.Quay
	w      *rig.Window
	at     image.Point
	output string
}

func openDragSource(t *testing.T, q *rig.Quay, w *rig.Window, files ...string) *dragSource {
	s := &dragSource{q: q, w: w, output: filepath.Join(q.Root, "drags")}
	script, err := filepath.Abs("testdata/drag_source.py")
	if err == nil {
		program := q.Command("sh", append([]string{"-c", `exec /usr/bin/python3 "$@" >"$0"`, s.output, script}, files...)...)
		err = program.Start()
		go func() { _ = program.Wait() }()
	}
	if err != nil {
		t.Fatal(err)
	}
	place := rig.FindColour(w, "the drag's source (make setup installs GTK)", color.NRGBA{0, 0xff, 0xff, 0xff})
	s.at = place.Min.Add(place.Max).Div(2)
	return s
}

// dropAt lets go once the window shows, close by, that it would take the files. That is only so if at is
// at the middle of a place that takes them.
func (s *dragSource) dropAt(at image.Point) {
	accent, near := assets.ThemeNamed("dark").UI.Accent, image.Rectangle{Min: at, Max: at}.Inset(-50)
	s.w.Pointer(s.at.X, s.at.Y, "mousedown", "1", "mousemove_relative", "12", "0", "mousemove_relative", "12", "0")
	moves := 0
	s.w.WaitFor("the hint that files can be dropped", func(screen image.Image) bool {
		moves++ // A source looks for a target only as the pointer moves.
		s.w.Pointer(at.X+moves%2, at.Y)
		return rig.CountPixels(screen, near, accent) >= near.Dx()
	})
	s.w.Screenshot("drag")
	s.q.Exec("xdotool", "mouseup", "1")
	s.q.Wait("the source to hear of a copy", func() bool { said, _ := os.ReadFile(s.output); return string(said) == "copy\n" })
}

var middleOfThePane = image.Pt(rig.ScreenWidth/2+120, rig.ScreenHeight/2)

func TestThePrimarySelectionGoesBothWaysAndFilesAreDropped(t *testing.T) {
	t.Parallel()
	const open, end = "\x1b[200~", "\x1b[201~"
	for name, tools := range map[string]struct{ set, get, clipboard []string }{
		"X11":  {[]string{"xclip"}, []string{"xclip", "-out"}, []string{"-selection", "clipboard"}},
		"sway": {[]string{"wl-copy"}, []string{"wl-paste", "--no-newline"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			q, primary := rig.New(t), []string(nil)
			if name == "sway" {
				rig.Slow(t)
				q.Display(1)
				q.Sway()
				primary = []string{"--primary"}
			}
			t.Parallel()
			set := func(which []string, text string) {
				owner := q.Command(tools.set[0], which...)
				owner.Stdin = strings.NewReader(text)
				if err := owner.Run(); err != nil {
					t.Fatal(err)
				}
			}
			waitFor := func(which []string, want string) {
				q.Wait("a selection of "+strconv.Itoa(len(want))+" bytes", func() bool {
					got, _ := q.Command("timeout", append(append([]string{"15"}, tools.get...), which...)...).Output()
					return string(got) == want
				})
			}
			r := openRawReader(t, q, "\x1b[?2004h"+firstCellMarked+"one 日本語 three")
			cell := cellFinder(r.Window)
			middleClick := func() { r.Pointer(cell(5, 5).X, cell(5, 5).Y, "click", "2") }
			set(tools.clipboard, "copied")
			waitFor(tools.clipboard, "copied")
			r.Drag(cell(1, 0), cell(11, 0))
			waitFor(primary, "one 日本語")
			waitFor(tools.clipboard, "copied")
			middleClick()
			r.want(open + "one 日本語" + end)
			// The long one comes in pieces on X11.
			for _, text := range []string{"naïve", strings.Repeat("0123456789", 150_000)} {
				set(primary, text)
				waitFor(primary, text)
				middleClick()
				r.want(open + text + end)
			}

			r.Pointer(rig.ScreenWidth-40, rig.ScreenHeight-60, "click", "3")
			r.WaitFor("the menu, above and to the left of the corner", func(screen image.Image) bool {
				return rig.CountPixels(screen, image.Rect(1100, 600, 1200, 800), assets.ThemeNamed("dark").UI.Raised) > 5000
			})
			r.Screenshot("menu")
			r.Key("Return") // With nothing selected, Paste is first.
			r.want(open + "copied" + end)

			openDragSource(t, q, r.Window, "/é $(x) #1.txt", "/it's").dropAt(middleOfThePane)
			r.want(open + "'/é $(x) #1.txt' " + end + open + `'/it'"'"'s' ` + end)
		})
	}
}

func TestFilesAreDroppedOnNewTaskOnWestonAtScaleTwo(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	q.Display(2)
	q.Wayland(2, noKeyRepeat)
	w := q.Window()
	place := waitWaylandWindow(w, "the window", anywhere)
	file := filepath.Join(q.Project, "the plan.md")
	q.WriteFile(file, "")
	w.Key("ctrl+shift+Return")
	w.Type("Read")
	var form image.Rectangle
	w.WaitFor("the form", func(screen image.Image) bool {
		form = rig.BoundsOf(screen, assets.ThemeNamed("dark").UI.Raised)
		return form.Dx() > 1400
	})
	openDragSource(t, q, w, file).dropAt(form.Min.Add(form.Max).Div(2))
	w.Click(place.Min.X+place.Dx()/2, place.Min.Y+20) // The source took the keyboard.
	w.Key("ctrl+Return")
	q.WaitPrompt("claude", `Read @"the plan.md"`)
}

func TestDroppedImagesReachARealAgentsModel(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	giveImages(t, 2, func(t *testing.T, q *rig.Quay, w *rig.Window, agent *rig.Panel) {
		first, second := filepath.Join(q.Root, "Screenshot (1) $a.png"), filepath.Join(q.Root, "b.png")
		q.WriteFile(first, smallPNG(t))
		q.WriteFile(second, smallPNG(t))
		openDragSource(t, q, w, first, second).dropAt(middleOfThePane)
		agent.WaitText("[Image #1]").WaitText("[Image #2]").Submit("what are these")
	})
}
