package ui

import (
	"cmp"
	"fmt"
	"image"
	"image/color"

	"gioui.org/layout"

	"quay/panels"
	"quay/ui/kit"
)

const statusBarHeight = 26

type statusBar struct{ buttons buttons }

func (w *Window) layoutStatusBar(gtx layout.Context) layout.Dimensions {
	k, size, line := w.kit, gtx.Constraints.Max, kit.Hairline(gtx)
	kit.Fill(gtx, image.Rect(0, 0, size.X, line), k.Border)
	kit.Fill(gtx, image.Rect(0, line, size.X, size.Y), k.Rail)

	var items []layout.FlexChild
	if text, mark, c := attentionSummary(w.snapshot.Attention, k); text != "" {
		items = append(items, kit.Fit(w.statusItem("next_waiting", k.Mark(mark, c), text, c)))
	}
	left := kit.Nothing
	if problem := w.standingProblem(); problem != nil {
		b := w.statusBar.buttons.get("edit_settings")
		left = kit.Align(layout.W, k.Tip(b, kit.Sentence(problem), "", w.statusItem("edit_settings", k.Mark(kit.MarkCross, k.Danger), kit.Sentence(problem), k.Danger)))
	}
	items = append(items, kit.Grow(left))
	switch p := w.focusedPanel(); {
	case size.X < gtx.Dp(760):
	case p != nil && questionFor(p).id != questionID{}:
		q := questionFor(p)
		items = append(items, kit.Fit(w.commandHint("allow", q.yes, k.Warning)), kit.Fit(w.commandHint("deny", q.no, k.Warning)))
	default:
		items = append(items, kit.Fit(w.statusItem("new_terminal", nil, "New", k.Muted)), kit.Fit(w.statusItem("split_right", nil, "Split", k.Muted)))
	}
	items = append(items, kit.Fit(w.statusItem("palette", nil, "All commands", k.Muted)))
	return kit.Height(statusBarHeight, kit.Pad(12, 0, kit.Row(22, items...)))(gtx)
}

// standingProblem is what is wrong with the settings, for as long as it is.
func (w *Window) standingProblem() error {
	return cmp.Or(w.workspace.Settings().Problem(), w.commands.problem, w.kit.Fonts.Err())
}

// commandHint is a text followed by its command's key.
func (w *Window) commandHint(id, text string, c color.NRGBA) layout.Widget {
	return w.kit.Label(text + "  " + w.shortcut(id)).Small().In(c).Layout
}

// statusItem is a commandHint that runs the command when clicked.
func (w *Window) statusItem(id string, mark layout.Widget, text string, c color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		b := w.statusBar.buttons.get(id)
		if b.Clicked(gtx) {
			w.run(gtx, id)
		}
		if b.Hovered() {
			c = kit.Mix(c, w.kit.Text, 0.6)
		}
		item := w.commandHint(id, text, c)
		if mark != nil {
			item = kit.Row(2, kit.Fit(mark), kit.Fit(item))
		}
		return b.Area(kit.Height(statusBarHeight, item))(gtx)
	}
}

// attentionSummary counts the panels that need the user and those with something unread. It is "" for none.
func attentionSummary(attention []*panels.Panel, k *kit.Kit) (string, kit.Mark, color.NRGBA) {
	needy, unread := 0, 0
	for _, p := range attention {
		if p.NeedsUser {
			needy++
		} else if p.Unread {
			unread++
		}
	}
	text := fmt.Sprintf("%d need you", needy)
	switch {
	case needy == 0 && unread == 0:
		return "", 0, color.NRGBA{}
	case needy == 0:
		return fmt.Sprintf("%d unread", unread), kit.MarkCheck, k.Success
	case needy == 1:
		text = "1 needs you"
	}
	if unread > 0 {
		text += fmt.Sprintf(" · %d unread", unread)
	}
	return text, kit.MarkTriangle, k.Warning
}
