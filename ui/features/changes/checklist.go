package changes

import (
	"image"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/unit"

	"quay/panels/git/diff"
	"quay/ui/kit"
)

// checklist is files to choose among. It is one stop for Tab: the arrows move, Space flips a file and A all of them.
type checklist struct {
	rows []checkRow
	list kit.List
}

type checkRow struct {
	path, action string
	// warning follows the path. A row that is barred cannot be chosen.
	warning        string
	chosen, barred bool
}

func (l *checklist) chosen() (paths []string) {
	for _, row := range l.rows {
		if row.chosen {
			paths = append(paths, row.path)
		}
	}
	return paths
}

// widget shows at most so many rows at a time.
func (l *checklist) widget(k *kit.Kit, shown int) layout.Widget {
	const rowHeight = 26
	return func(gtx layout.Context) layout.Dimensions {
		l.list.Navigate(gtx, l, len(l.rows))
		if pressed := kit.Pressed(gtx, l, key.NameSpace, "A"); pressed == "A" {
			all := len(l.chosen()) == 0
			for i := range l.rows {
				l.rows[i].chosen = all && !l.rows[i].barred
			}
			kit.Refresh(gtx)
		} else if l.list.Clicked(gtx) || pressed != "" {
			row := &l.rows[l.list.Selected]
			row.chosen = !row.chosen && !row.barred
			kit.Refresh(gtx)
		}
		frame := kit.Box{Edge: k.Border, Radius: 6}
		if gtx.Focused(l) {
			frame.Edge = k.Accent
		}
		rows := k.List(&l.list, len(l.rows), func(i int) layout.Widget { return kit.Height(rowHeight, kit.Pad(6, 0, l.rows[i].widget(k))) })
		gtx.Constraints.Min = image.Point{}
		return kit.Focusable(l, k.Boxed(frame, kit.Pad(3, 3, kit.MaxHeight(unit.Dp(shown*rowHeight), rows))))(gtx)
	}
}

func (r checkRow) widget(k *kit.Kit) layout.Widget {
	box := k.Boxed(kit.Box{Fill: k.Background, Edge: k.Outline, Radius: 4}, k.Mark(kit.MarkCheck, k.Background))
	if r.barred {
		box = k.Mark(kit.MarkCross, k.Danger)
	} else if r.chosen {
		box = k.Boxed(kit.Box{Fill: k.Accent, Radius: 4}, k.Mark(kit.MarkCheck, k.OnAccent))
	}
	return kit.Row(8, kit.Fit(box),
		kit.Grow(kit.Row(8, kit.Fit(k.Label(diff.Visible(r.path)).Layout), kit.Grow(k.Label(r.warning).Small().In(k.Warning).Layout))),
		kit.Fit(k.Label(r.action).Small().Muted().Layout))
}
