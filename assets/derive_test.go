package assets

import (
	"image/color"
	"math/rand/v2"
	"reflect"
	"testing"

	"quay/assets/colour"
)

func randomColours(random *rand.Rand) (t TerminalColors) {
	// A third of the palettes have a single colour, and a third only greys.
	kind, only := random.IntN(3), colour.RGB(random.Uint32())
	next := func() color.NRGBA {
		return []color.NRGBA{colour.RGB(random.Uint32()), colour.RGB(0x010101 * random.Uint32N(256)), only}[kind]
	}
	t.Foreground, t.Background, t.Cursor, t.Selection = next(), next(), next(), next()
	for i := range t.ANSI {
		t.ANSI[i] = next()
	}
	return t
}

func TestTheWindowCanBeReadInAnyPalette(t *testing.T) {
	random := rand.New(rand.NewPCG(23, 1))
	for range 2000 {
		given := randomColours(random)
		theme := Derive("random", given)
		ui, code, terminal := theme.UI, theme.Syntax, theme.Terminal
		want := func(floor float64, inks, papers []color.NRGBA) {
			t.Helper()
			for i, ink := range inks {
				for j, paper := range papers {
					if ratio := contrast(ink, paper); ratio < floor {
						t.Fatalf("ink %d %v on paper %d %v has contrast %.2f, from %v", i, ink, j, paper, ratio, given)
					}
				}
			}
		}
		diff := []color.NRGBA{ui.Background, ui.AddedFill, ui.RemovedFill}
		papers := append([]color.NRGBA{ui.Rail, ui.Surface, ui.Raised, ui.Selected, ui.WarningFill}, diff...)
		signals := []color.NRGBA{ui.Accent, ui.Success, ui.Warning, ui.Danger, ui.Armed}
		want(4.5, append(signals, ui.Text, ui.Muted), papers)
		want(3, []color.NRGBA{ui.Faint}, papers)
		want(4.5, []color.NRGBA{ui.OnAccent}, signals)
		want(4.5, []color.NRGBA{ui.Text}, []color.NRGBA{ui.TextSelection})
		syntax := []color.NRGBA{code.Keyword, code.Type, code.Function, code.Literal, code.Quoted, code.Comment}
		want(4.5, syntax, diff)
		want(1.1, []color.NRGBA{terminal.Cursor, terminal.Selection}, []color.NRGBA{terminal.Background})
		for i, c := range []color.NRGBA{ui.Selected, ui.Outline, ui.AddedFill, ui.RemovedFill} {
			apart := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
			if paper := ui.Background; max(apart(c.R, paper.R), apart(c.G, paper.G), apart(c.B, paper.B)) < 10 {
				t.Fatalf("fill %d %v cannot be told from the background %v, from %v", i, c, paper, given)
			}
		}

		if terminal.ANSI != given.ANSI || terminal.Foreground != given.Foreground || terminal.Background != given.Background {
			t.Fatalf("the terminal's colours %v became %v", given, terminal)
		}
		if greener := func(c color.NRGBA) int { return int(c.G) - int(c.R) }; greener(ui.Success) <= greener(ui.Danger) {
			t.Fatalf("added lines are %v and removed ones %v, from %v", ui.Success, ui.Danger, given)
		}
		for field, value := range reflect.ValueOf(ui).Fields() {
			if c := value.Interface().(color.NRGBA); c.A == 0 || c.A != 0xff && field.Name != "Scrim" {
				t.Fatalf("%s is %v", field.Name, c)
			}
		}
	}
}

func TestAReadablePaletteGivesTheWindowItsOwnColours(t *testing.T) {
	given := ThemeNamed("dark").Terminal
	given.Background, given.ANSI[red] = colour.RGB(0x101820), colour.RGB(0xff9080)
	// An orange "blue" would make an agent at work look like one that waits.
	given.ANSI[blue], given.ANSI[blue+8] = colour.RGB(0xfc9867), colour.RGB(0xfc9867)
	ui := Derive("mine", given).UI
	if ui.Background != given.Background || ui.Text != given.Foreground || ui.Danger != given.ANSI[red] || ui.Accent != given.ANSI[cyan] {
		t.Errorf("%v gives %+v", given, ui)
	}
}
