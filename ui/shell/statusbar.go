package shell

import (
	"fmt"
	"image"
	"image/color"
	"time"

	"gioui.org/layout"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/agents/status"
	"quay/panels/api"
	"quay/ui/kit"
)

const statusBarHeight = 26

// A StatusItem is a text in the status bar, followed by the key of a command. A click runs the command.
type StatusItem struct {
	Command, Text string
	Color         color.NRGBA
}

type statusBar struct {
	w        Host
	features featureList
	buttons  kit.Buttons
	settings kit.Button
}

// layout shows news, which may be nil, in place of any problem.
func (s *statusBar) layout(gtx layout.Context, news layout.Widget) layout.Dimensions {
	w := s.w
	k, size, line := w.Kit(), gtx.Constraints.Max, kit.Hairline(gtx)
	kit.Fill(gtx, image.Rect(0, 0, size.X, line), k.Border)
	kit.Fill(gtx, image.Rect(0, line, size.X, size.Y), k.Rail)

	var items []layout.FlexChild
	if text, mark, c := AttentionSummary(w.Snapshot().AllPanels(), k); text != "" {
		items = append(items, kit.Fit(s.item("next_waiting", k.Mark(mark, c), text, c)))
	}
	// What is wrong or under way needs the room of the hints.
	var hints []StatusItem
	for _, f := range s.features {
		if f.Problem != nil && news == nil {
			if problem := f.Problem(); problem.Text != "" {
				news = s.item(problem.Command, k.Mark(kit.MarkCross, problem.Color), problem.Text, problem.Color)
			}
		}
		if f.Hints != nil {
			if own := f.Hints(); len(own) > 0 {
				hints = own
			}
		}
	}
	needed := unit.Dp(780)
	if news == nil {
		news = kit.Nothing
	} else {
		needed += 200
	}
	items = append(items, kit.Grow(kit.Align(layout.W, news)))
	if allowance := s.allowance(gtx.Now); allowance != nil && size.X >= gtx.Dp(needed-100) {
		items, needed = append(items, kit.Fit(allowance)), needed+160
	}
	if size.X >= gtx.Dp(needed) && w.HasProject() {
		for _, hint := range hints {
			items = append(items, kit.Fit(s.item(hint.Command, nil, hint.Text, hint.Color)))
		}
	}
	items = append(items, kit.Fit(kit.Row(10,
		kit.Fit(s.item("palette", nil, "All commands", k.Muted)), kit.Fit(CommandButton(w, &s.settings, icons.ActionSettings, "settings")))))
	return kit.Height(statusBarHeight, kit.Inset(layout.Inset{Left: 12, Right: 6}, kit.Row(20, items...)))(gtx)
}

func (s *statusBar) item(id string, mark layout.Widget, text string, c color.NRGBA) layout.Widget {
	w := s.w
	return func(gtx layout.Context) layout.Dimensions {
		b := s.buttons.Get(id)
		if b.Clicked(gtx) {
			w.Run(gtx, id)
		}
		if b.Hovered() {
			c = kit.Mix(c, w.Kit().Text, 0.6)
		}
		item := w.Kit().Label(text + "  " + w.Shortcut(id)).Small().In(c).Layout
		if mark != nil {
			item = kit.Row(2, kit.Fit(mark), kit.Fit(item))
		}
		return b.Area(kit.Height(statusBarHeight, item))(gtx)
	}
}

// NeedYou is "1 needs you" or "2 need you".
func NeedYou(count int) string {
	if count == 1 {
		return "1 needs you"
	}
	return fmt.Sprintf("%d need you", count)
}

// allowance is the fullest of the usage limits that the agents' CLIs report: "Codex 41% of this week".
// The focused agent's comes first. It is nil if there is none.
func (s *statusBar) allowance(now time.Time) layout.Widget {
	var fullest status.Limit
	var of *api.Panel
	panels := s.w.Snapshot().AllPanels()
	if p := s.w.FocusedPanel(); p != nil && len(p.Usage.Limits) > 0 {
		panels = api.Filter(panels, func(other *api.Panel) bool { return other.Kind == p.Kind && other.Host == p.Host })
	}
	for _, p := range panels {
		if limit, found := p.Usage.FullestLimit(now); found && (of == nil || limit.UsedPercent > fullest.UsedPercent) {
			fullest, of = limit, p
		}
	}
	if of == nil {
		return nil
	}
	const nearlyUsed = 80
	k := s.w.Kit()
	b, label, resets := s.buttons.Get("allowance"), k.Label(of.KindTitle+" "+fullest.String()).Small().Muted(), ""
	if fullest.UsedPercent >= nearlyUsed {
		label = label.In(k.Warning)
	}
	if !fullest.ResetsAt.IsZero() {
		resets = "Resets on " + fullest.ResetsAt.Local().Format("Monday at 15:04")
	}
	return k.Tip(b, resets, "", b.Area(label.Layout))
}

// AttentionSummary counts the panels that need the user and those with something unread. It is "" for none.
func AttentionSummary(attention []*api.Panel, k *kit.Kit) (string, kit.Mark, color.NRGBA) {
	needy, unread := 0, 0
	for _, p := range attention {
		if p.NeedsUser {
			needy++
		} else if p.Unread {
			unread++
		}
	}
	text := NeedYou(needy)
	switch {
	case needy == 0 && unread == 0:
		return "", 0, color.NRGBA{}
	case needy == 0:
		return fmt.Sprintf("%d unread", unread), kit.MarkCheck, k.Success
	}
	if unread > 0 {
		text += fmt.Sprintf(" · %d unread", unread)
	}
	return text, kit.MarkTriangle, k.Warning
}
