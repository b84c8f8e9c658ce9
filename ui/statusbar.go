package ui

import (
	"fmt"
	"image"
	"image/color"

	"gioui.org/layout"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels"
	"quay/ui/kit"
)

const statusBarHeight = 26

type statusBar struct {
	buttons  buttons
	settings kit.Button
}

func (w *Window) layoutStatusBar(gtx layout.Context) layout.Dimensions {
	k, size, line := w.kit, gtx.Constraints.Max, kit.Hairline(gtx)
	kit.Fill(gtx, image.Rect(0, 0, size.X, line), k.Border)
	kit.Fill(gtx, image.Rect(0, line, size.X, size.Y), k.Rail)

	var items []layout.FlexChild
	if text, mark, c := attentionSummary(w.snapshot.Attention, k); text != "" {
		items = append(items, kit.Fit(w.statusItem("next_waiting", k.Mark(mark, c), text, c)))
	}
	// What is wrong or under way needs the room of the hints.
	news := w.progress(gtx)
	if problem := w.settingsProblem(); news == nil && problem.place != "" {
		news = w.statusItem(problem.command, k.Mark(kit.MarkCross, k.Danger), problem.place, k.Danger)
	}
	needed := unit.Dp(780)
	if news == nil {
		news = kit.Nothing
	} else {
		needed += 200
	}
	items = append(items, kit.Grow(kit.Align(layout.W, news)))
	switch p := w.focusedPanel(); {
	case size.X < gtx.Dp(needed) || !w.hasProject():
	case p != nil && questionFor(p).id != questionID{}:
		q := questionFor(p)
		items = append(items, kit.Fit(w.statusItem("allow", nil, q.yes, k.Warning)), kit.Fit(w.statusItem("deny", nil, q.no, k.Warning)))
	default:
		items = append(items, kit.Fit(w.statusItem("new_terminal", nil, "New", k.Muted)), kit.Fit(w.statusItem("split_right", nil, "Split", k.Muted)))
	}
	items = append(items, kit.Fit(kit.Row(10,
		kit.Fit(w.statusItem("palette", nil, "All commands", k.Muted)), kit.Fit(w.commandButton(&w.statusBar.settings, icons.ActionSettings, "settings")))))
	return kit.Height(statusBarHeight, kit.Inset(layout.Inset{Left: 12, Right: 6}, kit.Row(20, items...)))(gtx)
}

// statusItem is a text followed by its command's key. A click runs the command.
func (w *Window) statusItem(id string, mark layout.Widget, text string, c color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		b := w.statusBar.buttons.get(id)
		if b.Clicked(gtx) {
			w.run(gtx, id)
		}
		if b.Hovered() {
			c = kit.Mix(c, w.kit.Text, 0.6)
		}
		item := w.kit.Label(text + "  " + w.shortcut(id)).Small().In(c).Layout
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
