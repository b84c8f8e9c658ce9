package shell

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/agents/status"
	"quay/panels/api"
	"quay/ui/kit"
)

// projectHeading heads a project's group. The first one carries the bridge's badge, and the shown one the buttons that add panels.
func (r *rail) projectHeading(p *api.Project, first bool) layout.Widget {
	w := r.w
	return func(gtx layout.Context) layout.Dimensions {
		k, name, arrow := w.Kit(), r.buttons.Get(p.ID), r.buttons.Get("fold "+p.ID)
		shown := p.ID == w.Project().ID
		switch clicked := name.Clicked(gtx); {
		case name.RightClicked(gtx):
			showProject(w, p.ID)
			w.Run(gtx, "projects")
		case arrow.Clicked(gtx), clicked && shown && w.View() == nil:
			r.toggleFold(p.ID)
		case clicked:
			showProject(w, p.ID)
		}
		title, icon, does := k.Label(p.Name).Bold(), icons.NavigationArrowDropDown, "Fold"
		if !shown {
			title = title.In(kit.Mix(k.Text, k.Muted, 0.6))
		}
		var tail []layout.FlexChild
		if r.isFolded(p.ID) {
			text, c := groupSummary(p, k)
			icon, does, tail = icons.NavigationChevronRight, "Unfold", append(tail, kit.Fit(kit.Pad(4, 0, k.Label(text).Small().In(c).Layout)))
		}
		if first {
			// A long name matters more than the port's number.
			beside := gtx
			beside.Constraints.Max.X = max(0, gtx.Constraints.Max.X-gtx.Dp(156))
			tail = append(tail, kit.Fit(r.portBadge(len(tail) == 0 && title.Fits(beside))))
		}
		if shown {
			tail = append(tail, kit.Fit(r.adders()))
		}
		var facts []Fact
		for _, f := range r.features {
			if f.ProjectFacts != nil {
				facts = append(facts, f.ProjectFacts(p)...)
			}
		}
		head := kit.WithTail(0,
			k.Tip(name, p.ID, w.Shortcut("projects"), k.Item(name, false, kit.Inset(layout.Inset{Left: 8, Right: 3, Top: 4, Bottom: 4}, title.Layout))),
			k.Tip(arrow, does, "", k.Item(arrow, false, kit.Pad(1, 4, k.Icon(icon, k.Muted)))))
		return kit.Inset(layout.Inset{Top: 6}, kit.Column(0,
			kit.Height(26, kit.Row(2, kit.Grow(kit.Align(layout.W, head)), kit.Fit(kit.Row(2, tail...)))),
			kit.If(len(facts) > 0, kit.Inset(layout.Inset{Left: 8, Right: 8, Bottom: 2}, FactLines(k, &r.buttons, p.ID, facts, 2))),
		))(gtx)
	}
}

func showProject(w Host, id string) {
	w.CloseView()
	w.User().View.ShowProject(id)
	w.Reread()
}

// groupSummary is the most urgent thing in a folded project.
func groupSummary(p *api.Project, k *kit.Kit) (string, color.NRGBA) {
	count := func(is func(*api.Panel) bool) int { return len(api.Filter(p.Panels, is)) }
	if needy := count(func(p *api.Panel) bool { return p.NeedsUser }); needy > 0 {
		return NeedYou(needy), k.Warning
	}
	if unread := count(func(p *api.Panel) bool { return p.Unread }); unread > 0 {
		return fmt.Sprint(unread, " unread"), k.Success
	}
	if working := count(func(p *api.Panel) bool { return p.Status == status.Working }); working > 0 {
		return fmt.Sprint(working, " working"), k.Accent
	}
	if idle := count((*api.Panel).IsLiveAgent); idle > 0 {
		return fmt.Sprint(idle, " idle"), k.Muted
	}
	return kit.Counted(len(p.Panels), "panel"), k.Muted
}

func (r *rail) adders() layout.Widget {
	var buttons []layout.FlexChild
	for _, f := range slices.Backward(r.features) { // The first kind's button is at the edge.
		for _, kind := range f.Kinds {
			if kind.Icon != nil {
				buttons = append(buttons, kit.Fit(CommandButton(r.w, r.buttons.Get(kind.Opens), kind.Icon, kind.Opens)))
			}
		}
	}
	return kit.Row(0, buttons...)
}

func (r *rail) portBadge(numbered bool) layout.Widget {
	w := r.w
	return func(gtx layout.Context) layout.Dimensions {
		k, port := w.Kit(), ":"+strconv.Itoa(w.Snapshot().BridgePort)
		pill := func(edge color.NRGBA, mark layout.Widget, text kit.Label) layout.Widget {
			return k.Boxed(kit.Box{Edge: edge, Radius: 10}, kit.Height(20, kit.Inset(layout.Inset{Left: 4, Right: 8}, kit.Row(1, kit.Fit(mark), kit.Fit(text.Layout)))))
		}
		badge := k.Mark(kit.MarkDot, k.Success)
		if w.Snapshot().BridgeError != "" {
			badge = pill(k.Danger, k.Mark(kit.MarkCross, k.Danger), k.Label("no bridge").Small().In(k.Danger))
		} else if numbered {
			badge = pill(k.Border, badge, k.Label(port).Mono().Small().Muted())
		}
		b := r.buttons.Get("bridge")
		if b.Clicked(gtx) {
			w.Run(gtx, "bridge")
		}
		return k.Tip(b, aboutBridge(w), w.Shortcut("bridge"), b.Area(badge))(gtx)
	}
}

func aboutBridge(w Host) string {
	if w.Snapshot().BridgeError != "" {
		return w.Snapshot().BridgeError + " Terminals still work, but agents cannot reach Quay or each other."
	}
	return "Agents reach Quay, and each other, at 127.0.0.1:" + strconv.Itoa(w.Snapshot().BridgePort) + "."
}
