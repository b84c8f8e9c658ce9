package settings

import (
	"fmt"
	"strconv"

	"gioui.org/layout"

	"quay/panels/settings"
	"quay/ui/kit"
	"quay/ui/shell"
)

// lookForm is the part of the Settings dialog with the theme and the font.
type lookForm struct {
	w     shell.Host
	modal *kit.Modal

	themes, shownThemes themeNames
	font                string
	themeButtons        [3]kit.Button // by slot
	fontButton          kit.Button
	size                kit.Field
}

func (f *lookForm) fill(w shell.Host, modal *kit.Modal) {
	now := w.Settings()
	f.w, f.modal, f.themes, f.shownThemes, f.font = w, modal, themeNamesOf(now), themeNamesOf(now), now.FontFamily
	f.size.SetSelected(strconv.FormatFloat(now.FontSize, 'f', -1, 64))
}

// update opens the list of a button that was clicked. The keyboard comes back to that button.
func (f *lookForm) update(gtx layout.Context) {
	into := func(setting *string) func(string) error {
		return func(value string) error {
			f.w.Post(func() { *setting = value })
			return nil
		}
	}
	for i := range f.themeButtons {
		if slot := themeSlot(i); f.themeButtons[i].Clicked(gtx) {
			f.modal.Focus = &f.themeButtons[i]
			chooseTheme(f.w, slot, f.themes, into(f.themes.in(slot)))
		}
	}
	if f.fontButton.Clicked(gtx) {
		size, err := f.fontSize()
		if err != nil {
			size = f.w.Settings().FontSize
		}
		f.modal.Focus = &f.fontButton
		chooseFont(f.w, f.font, size, into(&f.font))
	}
}

func (f *lookForm) themeRow() layout.Widget {
	k := f.w.Kit()
	dropdown := func(slot themeSlot, caption string) layout.Widget {
		if slot != mainSlot && f.themes.theme != settings.SystemTheme {
			return kit.Nothing
		}
		return k.Labelled(caption, k.Dropdown(&f.themeButtons[slot], settings.ThemeTitle(*f.themes.in(slot))))
	}
	return kit.SideBySide(dropdown(mainSlot, "Theme"), dropdown(lightSlot, "When the system is light"), dropdown(darkSlot, "When it is dark"))
}

func (f *lookForm) fontRow() layout.Widget {
	k := f.w.Kit()
	return kit.Row(12, kit.Grow(k.Labelled("Terminal font", k.Dropdown(&f.fontButton, fontTitle(f.font)))),
		kit.Fit(kit.Width(83, k.Labelled("Size", k.Field(&f.size, "")))))
}

func (f *lookForm) fontSize() (float64, error) {
	size, err := strconv.ParseFloat(kit.Trimmed(&f.size), 64)
	if err != nil || !(size >= settings.MinFontSize && size <= settings.MaxFontSize) {
		return 0, fmt.Errorf("The size must be a number from %d to %d.", settings.MinFontSize, settings.MaxFontSize)
	}
	return size, nil
}

func (f *lookForm) change() (func(*settings.Settings), error) {
	size, err := f.fontSize()
	themes, shown, font := f.themes, f.shownThemes, f.font
	return func(s *settings.Settings) {
		edit(&s.Theme, themes.theme, shown.theme)
		edit(&s.LightTheme, themes.light, shown.light)
		edit(&s.DarkTheme, themes.dark, shown.dark)
		s.FontFamily, s.FontSize = font, size
	}, err
}
