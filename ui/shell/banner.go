package shell

import (
	"fmt"
	"image/color"

	"gioui.org/layout"

	"quay/ui/kit"
)

// Notice is the first of some things that wait for the user's review.
type Notice struct {
	Project, Title, Headline string
	Count                    int
	Mark                     kit.Mark
	Tint                     color.NRGBA
	// Command is the id of the one that opens it.
	Command string
}

// NoticeBanner is one line above the panes, with buttons at its right.
func NoticeBanner(w Host, a Notice, buttons ...layout.Widget) layout.Widget {
	k, aside := w.Kit(), w.Shortcut(a.Command)
	if a.Count > 1 {
		aside = fmt.Sprintf("%d more  ·  %s", a.Count-1, aside)
	}
	for _, project := range w.Snapshot().Projects {
		if project.ID == a.Project && project.ID != w.Project().ID {
			a.Title = project.Name + ": " + a.Title
		}
	}
	row := []layout.FlexChild{
		kit.Fit(k.Mark(a.Mark, a.Tint)),
		kit.Grow(kit.Row(8, kit.Fit(k.Label(a.Title).Bold().Layout), kit.Grow(k.Label(a.Headline).Muted().Layout))),
		kit.Fit(k.Label(aside).Small().In(k.Faint).Layout),
	}
	for _, button := range buttons {
		row = append(row, kit.Fit(button))
	}
	return BannerBox(w, a.Tint, row...)
}

func BannerBox(w Host, tint color.NRGBA, row ...layout.FlexChild) layout.Widget {
	k := w.Kit()
	box := kit.Box{Fill: kit.Mix(k.Surface, tint, 0.08), Edge: kit.Mix(k.Border, tint, 0.4), Radius: 7}
	return k.Boxed(box, kit.Inset(layout.Inset{Left: 9, Right: 6, Top: 6, Bottom: 6}, kit.Row(8, row...)))
}
