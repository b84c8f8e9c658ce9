package settings

import (
	"cmp"
	"fmt"

	"gioui.org/layout"
	"gioui.org/unit"

	"quay/ui/fonts"
	"quay/ui/kit"
	"quay/ui/shell"
)

func fontTitle(family string) string { return cmp.Or(family, "Automatic") }

// chooseFont opens the list of monospaced families. keep runs off the frame loop, with one that is installed.
func chooseFont(w shell.Host, current string, size float64, keep func(family string) error) {
	cacheDir := w.CacheDir()
	load := func(family string) (*fonts.Set, error) {
		set := fonts.Load(fonts.Options{Mono: family, CacheDir: cacheDir, Invalidate: w.Invalidate})
		set.Grid(13).Glyph(fonts.Char{Rune: 'a', Bold: true}) // Or the frame loop would wait for the two faces.
		if set.Err() != nil {
			return nil, fmt.Errorf("No font called “%s” is installed.", family)
		}
		return set, nil
	}
	shell.FetchThen(w, "Looking for fonts", func() ([]string, error) { return fonts.MonospaceFamilies(), nil }, func(families []string) {
		c := &chooser{hint: "Type a name", options: []option{{kit.Entry{Title: fontTitle(""), Detail: "Quay picks one"}, ""}}}
		for _, family := range families {
			c.options = append(c.options, option{kit.Entry{Title: family}, family})
		}
		c.typed = func(text string) (option, bool) {
			return option{kit.Entry{Title: text, Detail: "Not in the list"}, text}, len(c.shown) == 0
		}
		var loaded shell.Fetched[string, *fonts.Set]
		c.preview = func(family string) layout.Widget {
			if loaded.Fresh(w, family, load); loaded.Err != nil {
				return w.Kit().Problem(loaded.Err)
			} else if !loaded.Known {
				return kit.Nothing
			}
			return previewFont(w.Kit(), loaded.Value, unit.Sp(size))
		}
		c.keep = func(family string) error {
			if _, err := load(family); err != nil {
				return err
			}
			return keep(family)
		}
		c.open(w, "Terminal font", option{kit.Entry{Title: current, Detail: "In the settings"}, current})
	})
}
