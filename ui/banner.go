package ui

import (
	"fmt"
	"image/color"

	"gioui.org/layout"

	"quay/ui/kit"
)

// asking is the first of some things that wait for the user's review.
type asking struct {
	project, title, headline string
	count                    int
	mark                     kit.Mark
	tint                     color.NRGBA
	// command is the id of the one that opens it.
	command string
}

// askingBanner is one line above the panes, with buttons at its right.
func (w *Window) askingBanner(a asking, buttons ...layout.Widget) layout.Widget {
	k, aside := w.kit, w.shortcut(a.command)
	if a.count > 1 {
		aside = fmt.Sprintf("%d more  ·  %s", a.count-1, aside)
	}
	for _, project := range w.snapshot.Projects {
		if project.ID == a.project && project != w.project {
			a.title = project.Name + ": " + a.title
		}
	}
	row := []layout.FlexChild{
		kit.Fit(k.Mark(a.mark, a.tint)),
		kit.Grow(kit.Row(8, kit.Fit(k.Label(a.title).Bold().Layout), kit.Grow(k.Label(a.headline).Muted().Layout))),
		kit.Fit(k.Label(aside).Small().In(k.Faint).Layout),
	}
	for _, button := range buttons {
		row = append(row, kit.Fit(button))
	}
	return w.bannerBox(a.tint, row...)
}

func (w *Window) bannerBox(tint color.NRGBA, row ...layout.FlexChild) layout.Widget {
	k := w.kit
	box := kit.Box{Fill: kit.Mix(k.Surface, tint, 0.08), Edge: kit.Mix(k.Border, tint, 0.4), Radius: 7}
	return k.Boxed(box, kit.Inset(layout.Inset{Left: 9, Right: 6, Top: 6, Bottom: 6}, kit.Row(8, row...)))
}
