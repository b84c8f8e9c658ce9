package assets

import (
	"image/color"
	"math"
	"reflect"
	"testing"
)

func TestEveryThemeSetsEveryColour(t *testing.T) {
	for _, name := range ThemeNames() {
		theme := ThemeNamed(name)
		if theme.Name != name {
			t.Errorf("ThemeNamed(%q) is called %q", name, theme.Name)
		}
		ui := reflect.ValueOf(theme.UI)
		for i := range ui.NumField() {
			if ui.Field(i).IsZero() {
				t.Errorf("%s: %s is not set", name, ui.Type().Field(i).Name)
			}
		}
		terminal := theme.Terminal
		for i, c := range append(terminal.ANSI[:], terminal.Foreground, terminal.Background, terminal.Cursor, terminal.Selection) {
			if c.A != 0xff {
				t.Errorf("%s: terminal colour %d is not opaque", name, i)
			}
		}
	}
}

func TestTextMeetsWCAGContrast(t *testing.T) {
	for _, name := range ThemeNames() {
		ui := ThemeNamed(name).UI
		for _, ink := range []color.NRGBA{ui.Text, ui.Muted, ui.Accent, ui.Success, ui.Warning, ui.Danger, ui.Armed} {
			for _, paper := range []color.NRGBA{ui.Background, ui.Rail, ui.Surface, ui.Raised, ui.Selected, ui.WarningFill} {
				if ratio := contrast(ink, paper); ratio < 4.5 {
					t.Errorf("%s: %v on %v has contrast %.2f", name, ink, paper, ratio)
				}
			}
		}
	}
}

func contrast(a, b color.NRGBA) float64 {
	x, y := luminance(a)+0.05, luminance(b)+0.05
	return max(x, y) / min(x, y)
}

func luminance(c color.NRGBA) float64 {
	linear := func(channel uint8) float64 {
		v := float64(channel) / 255
		if v <= 0.04045 {
			return v / 12.92
		}
		return math.Pow((v+0.055)/1.055, 2.4)
	}
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}
