package tour

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
	"quay/panels/git/gittest"
)

// Names that are too long for the places that show them.
const (
	longName    = "invoice-rounding-reviewer-with-a-very-long-name"
	cjkName     = "請求書レビュー担当のとても長い名前"
	longProject = "顧客ポータル customer portal (second attempt)"
)

var tourPage = color.NRGBA{R: 0xdf, G: 0xee, B: 0xe0, A: 255}

// A tour is a window of one theme, scale and size, and the screenshots taken of it so far.
type tour struct {
	*rig.Window
	t     *testing.T
	q     *rig.Quay
	theme string
	ui    assets.UIColors
	size  image.Point // at scale 1
	scale int
	// corner reads the status bar's last pixel, which a dialog dims.
	corner func() string
	shots  int
	// app is the address of a mock dev server.
	app string
}

// startTour opens the window on a repository, with no agent installed.
func startTour(t *testing.T, theme string, size image.Point, scale int) *tour {
	q := rig.New(t)
	s := &tour{t: t, q: q, theme: theme, ui: assets.ThemeNamed(theme).UI, size: size, scale: scale}
	s.app = rig.WithBrowser(t, q).Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, `<title>Invoices</title><body style="background:#dfeee0;font-family:sans-serif"><h1>Invoices</h1>`+
			`<button autofocus onclick="if (confirm('Void INV-1042? This cannot be undone.')) location.hash = 'voided'">Void</button> <input type=file multiple onchange="location.hash = this.files[0].name">`)
	})
	s.appendSettings(fmt.Sprintf("theme = %q\n", theme))
	q.WriteFile(filepath.Join(q.Dir, ".gitconfig"), "[user]\nname = User\nemail = user@example.com\n")
	q.WriteFile(filepath.Join(filepath.Dir(q.Project), longProject, "README"), "")
	gittest.Init(t, q.Project)
	gittest.Commit(t, q.Project, "invoice/total.go", "package invoice\n\nfunc Total(lines []int) int {\n\treturn round(sum(lines))\n}\n")
	q.DisplayOf(size, scale)
	s.Window = q.Window()
	s.corner = s.Row(size.X*scale-1, size.Y*scale-1, 1)
	return s
}

func (s *tour) settingsFile() string { return filepath.Join(s.q.QuayHome, "config", "settings.toml") }

func (s *tour) appendSettings(text string) (before string) {
	saved, err := os.ReadFile(s.settingsFile())
	if err != nil {
		s.t.Fatal(err)
	}
	s.q.WriteFile(s.settingsFile(), string(saved)+text)
	return string(saved)
}

func (s *tour) shot(name string) {
	s.t.Helper()
	s.shots++
	s.Screenshot(fmt.Sprintf("%02d-%s", s.shots, name))
}

func (s *tour) waitDimmed(what string, dimmed bool) {
	s.t.Helper()
	s.q.Wait(what, func() bool {
		pixel := binary.LittleEndian.Uint32([]byte(s.corner()))
		return (color.NRGBA{R: uint8(pixel >> 16), G: uint8(pixel >> 8), B: uint8(pixel), A: 255} != s.ui.Rail) == dimmed
	})
}

// dialog waits for a dialog, and saves its picture.
func (s *tour) dialog(name string) {
	s.t.Helper()
	s.waitDimmed("the dialog "+name, true)
	s.shot(name)
}

// leave presses the keys that end a dialog, and waits until it has gone.
func (s *tour) leave(keys ...string) {
	s.t.Helper()
	s.Key(keys...)
	s.waitDimmed("the dialog to close", false)
}

// visit opens a dialog from the palette, and leaves it again.
func (s *tour) visit(command string) {
	s.t.Helper()
	s.Key("ctrl+shift+p")
	s.Type(command)
	s.waitDimmed("the palette", true)
	s.changes("the dialog of "+command, func() { s.Key("Return") })
	s.dialog(strings.ReplaceAll(command, " ", "-"))
	s.leave("Escape")
}

// onward opens a dialog by some keys and a second one from it by another, and leaves them. back holds any
// keys that this takes besides one Esc.
func (s *tour) onward(name string, first []string, second string, back ...string) {
	s.t.Helper()
	s.Key(first...)
	s.waitDimmed("the way to "+name, true)
	s.changes("the dialog "+name, func() { s.Key(second) })
	s.dialog(name)
	s.leave(append(back, "Escape")...)
}

// filled finds the lowest button that is filled with c.
func (s *tour) filled(what string, c color.NRGBA) (middle image.Point) {
	s.t.Helper()
	s.WaitFor("the button "+what, func(screen image.Image) bool {
		is := func(x, y int) bool { return color.NRGBAModel.Convert(screen.At(x*s.scale, y*s.scale)) == c }
		for y := s.size.Y - 1; y > 0; y-- {
			for x := range s.size.X {
				// Its margins are clear of its text.
				if is(x, y) && is(x+30, y) && is(x, y-22) && is(x+30, y-22) && is(x+2, y-11) && is(x+15, y-3) {
					middle = image.Pt(x+15, y-13).Mul(s.scale)
					return true
				}
			}
		}
		return false
	})
	return middle
}

// changes waits until action has changed more of the screen than a caret does.
func (s *tour) changes(what string, action func()) {
	s.t.Helper()
	before := s.Image()
	action()
	s.WaitFor(what, func(now image.Image) bool {
		changed := 0
		for y := 0; y < now.Bounds().Dy(); y += 3 * s.scale {
			for x := 0; x < now.Bounds().Dx(); x += 3 * s.scale {
				if now.At(x, y) != before.At(x, y) {
					changed++
				}
			}
		}
		return changed > 60
	})
}

// view waits for the view of this title.
func (s *tour) view(title string) {
	s.t.Helper()
	rig.WaitFocused(s.q, s.Window, title)
}

func (s *tour) waitPanels(count int) {
	s.t.Helper()
	s.q.Wait(fmt.Sprint(count, " panels"), func() bool { return len(s.q.Panels()) == count })
}

func (s *tour) waitNext(text string) {
	s.t.Helper()
	s.q.Wait("the Next list to hold "+text, func() bool { return strings.Contains(s.q.Run("next"), text) })
}

func (s *tour) importCards() {
	s.q.WriteFile(filepath.Join(s.q.Root, "cards.jsonl"), strings.ReplaceAll(`
{"session_id":"a","repo":"REPO","title":"Invoice rounding","agent":"Codex","status":"First version."}
{"session_id":"a","repo":"REPO","title":"Invoice rounding: every line is rounded before the sum, and issued invoices keep their total","agent":"Codex","objective":"Totals match the ledger.","status":"Drafts are recomputed.","next":"Add a test for two lines of 0.005.","decisions":"Money is integer cents.\nRuled out float rounding.","gotchas":"The ledger rounds halves to even.","touched":"invoice/total.go","keywords":"rounding, cents"}
{"session_id":"b","repo":"REPO","title":"請求書の丸め処理を行ごとに変更する作業の引き継ぎ","agent":"Claude Code","status":"Invoice drafts: 下書きだけ再計算します。"}`, "REPO", filepath.Base(s.q.Project)))
	s.q.Run("memory", "import", filepath.Join(s.q.Root, "cards.jsonl"))
}

// restarting waits for the window of the Quay that ask starts in place of the first.
func (s *tour) restarting(ask func()) {
	s.t.Helper()
	commandLine := fmt.Sprintf("/proc/%d/cmdline", s.q.QuayPID())
	ask()
	s.q.Wait("the restart", func() bool {
		now, _ := os.ReadFile(commandLine)
		return strings.Contains(string(now), "quay-revive")
	})
	s.view("builder")
	s.waitDimmed("the new window", false)
}
