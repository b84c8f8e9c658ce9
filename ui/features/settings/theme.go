package settings

import (
	"cmp"
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/assets"
	"quay/panels/settings"
	"quay/ui/kit"
	"quay/ui/shell"
)

// themeNames are the three settings of the theme, with the defaults filled in.
type themeNames struct{ theme, light, dark string }

func themeNamesOf(s *settings.Settings) themeNames {
	return themeNames{cmp.Or(s.Theme, "dark"), cmp.Or(s.LightTheme, "light"), cmp.Or(s.DarkTheme, "dark")}
}

// A themeSlot is one of those settings.
type themeSlot int

const (
	mainSlot themeSlot = iota
	lightSlot
	darkSlot
)

func (n *themeNames) in(slot themeSlot) *string {
	return [...]*string{&n.theme, &n.light, &n.dark}[slot]
}

// looks returns what the theme can look like in this slot.
func (slot themeSlot) looks(pair settings.ThemePair) []*assets.Theme {
	switch {
	case slot == lightSlot:
		return []*assets.Theme{pair.Light}
	case slot == darkSlot || !pair.FollowsSystem():
		return []*assets.Theme{pair.Dark}
	}
	return []*assets.Theme{pair.Light, pair.Dark}
}

// shade is the word for a theme in the list, where typing it finds the theme too.
func (slot themeSlot) shade(theme settings.ThemeChoice) string {
	switch looks := slot.looks(theme.Pair); {
	case theme.Problem != nil:
		return "has a mistake"
	case len(looks) > 1:
		return "light and dark"
	case looks[0].Dark:
		return "dark"
	}
	return "light"
}

// chooseTheme opens the list of themes. keep runs off the frame loop, with a theme that can be read.
func chooseTheme(w shell.Host, slot themeSlot, now themeNames, keep func(name string) error) {
	store := w.User().Settings
	read := func(name string) (settings.ThemeChoice, error) {
		if name != settings.SystemTheme {
			return store.ThemeNamed(name), nil
		}
		light, dark := store.ThemeNamed(now.light), store.ThemeNamed(now.dark)
		pair := settings.ThemePair{Light: light.Pair.Light, Dark: dark.Pair.Dark}
		return settings.ThemeChoice{Name: name, Pair: pair, Problem: cmp.Or(light.Problem, dark.Problem)}, nil
	}
	shell.FetchThen(w, "Looking for themes", func() ([]settings.ThemeChoice, error) {
		themes := store.Themes()
		if slot == mainSlot {
			system, _ := read(settings.SystemTheme)
			themes = slices.Insert(themes, len(assets.ThemeNames()), system)
		}
		return themes, nil
	}, func(themes []settings.ThemeChoice) {
		c := &chooser{hint: "Type a name, or a colour file's path"}
		listed := map[string]settings.ThemeChoice{}
		for _, theme := range themes {
			entry := kit.Entry{Title: settings.ThemeTitle(theme.Name), Detail: strings.TrimPrefix(theme.Source+" · "+slot.shade(theme), " · ")}
			listed[theme.Name], c.options = theme, append(c.options, option{entry, theme.Name})
		}
		c.typed = func(text string) (option, bool) {
			return option{kit.Entry{Title: settings.ThemeTitle(text), Detail: "From this file"}, text}, strings.ContainsAny(text, `/\`)
		}
		var other shell.Fetched[string, settings.ThemeChoice]
		c.preview = func(name string) layout.Widget {
			theme, ok := listed[name]
			if !ok {
				if other.Fresh(w, name, read); !other.Known {
					return kit.Nothing
				}
				theme = other.Value
			}
			if theme.Problem != nil {
				return w.Kit().Problem(theme.Problem)
			}
			return previewThemes(w.Kit(), slot.looks(theme.Pair))
		}
		c.keep = func(name string) error {
			// The way to mend a theme under "system" is to choose that first.
			if theme, _ := read(name); theme.Problem != nil && name != settings.SystemTheme {
				return theme.Problem
			}
			return keep(name)
		}
		current := *now.in(slot)
		c.open(w, [...]string{"Theme", "Theme when the system is light", "Theme when the system is dark"}[slot],
			option{kit.Entry{Title: settings.ThemeTitle(current), Detail: "In use"}, current})
	})
}
