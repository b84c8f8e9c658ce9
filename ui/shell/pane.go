package shell

import (
	"cmp"
	"image"
	"strings"

	"gioui.org/io/event"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/agents/status"
	"quay/panels/api"
	"quay/term"
	"quay/ui/kit"
)

// pane is the window's state for one panel.
type pane struct {
	body PaneBody
	// The body draws into ops of its own, so that a fault half-way through spoils no other.
	bodyOps op.Ops
	// faulted is set when drawing the body failed, and holds while the panel has that terminal.
	faulted   bool
	faultedOn *term.Terminal

	title, menu, zoom, close    kit.Button
	resume, relaunch, closeDone kit.Button
	dismiss, followUp, changes  kit.Button
	drawn, showing              bool // in this layout, and in the last
}

func (a *paneArea) widget(p *api.Panel) layout.Widget {
	w := a.w
	return func(gtx layout.Context) layout.Dimensions {
		pane, look := a.of(p), w.Look(p)
		pane.drawn, a.current = true, p.ID
		defer func() { a.current = "" }()
		if kit.PointerPressed(gtx, pane) && p.ID != w.Project().Focused {
			// The body gets the keyboard before it sees the press, so a field of its own that was pressed keeps it.
			w.User().View.Focus(p.ID)
			a.onPressed(p.ID)
			pane.body.Focus(gtx)
		}
		defer clip.Rect{Max: gtx.Constraints.Max}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, pane)

		edge := cmp.Or(look.Edge, w.Kit().Border)
		if p.ID == w.Project().Focused {
			edge = cmp.Or(look.Edge, w.Kit().Accent)
		} else if look.Edge.A != 0 {
			edge = kit.Mix(look.Edge, w.Kit().Background, 0.45)
		}
		framed(gtx, w.Kit(), edge, a.header(pane, p, look), func(gtx layout.Context) layout.Dimensions {
			size := gtx.Constraints.Max
			bar, barSize := kit.Measure(gtx, a.bar(pane, p))
			gtx.Constraints = layout.Exact(image.Pt(size.X, max(0, size.Y-barSize.Y)))
			a.layoutBody(gtx, pane, p)
			kit.Place(gtx, image.Pt(0, size.Y-barSize.Y), bar)
			return layout.Dimensions{Size: size}
		})
		return layout.Dimensions{Size: gtx.Constraints.Max}
	}
}

// layoutBody keeps a panic to the one pane: the other agents must not lose their window to it.
func (a *paneArea) layoutBody(gtx layout.Context, pane *pane, p *api.Panel) {
	w := a.w
	if pane.faulted && pane.faultedOn == w.Terminal(p.ID) {
		w.Kit().Empty("This pane could not be drawn", "That is a fault in Quay, and its log has the details. The other panels are not affected.")(gtx)
		return
	}
	defer func() {
		if fault := recover(); fault != nil {
			pane.faulted, pane.faultedOn = true, w.Terminal(p.ID)
			w.User().Panels.Fault(p.ID, fault)
			kit.Refresh(gtx)
		}
	}()
	own := gtx
	own.Ops = &pane.bodyOps
	own.Ops.Reset()
	recording := op.Record(own.Ops)
	pane.body.Layout(own, p)
	recording.Stop().Add(gtx.Ops)
}

func (a *paneArea) header(pane *pane, p *api.Panel, look PanelLook) layout.Widget {
	w, k := a.w, a.w.Kit()
	return func(gtx layout.Context) layout.Dimensions {
		if pane.title.Clicks(gtx) == 2 {
			w.Run(gtx, "rename")
		}
		if pane.title.RightClicked(gtx) {
			w.Run(gtx, "panel_menu")
		}
		name := k.Label(p.Name).Bold()
		if p.ID != w.Project().Focused {
			name = name.In(kit.Mix(k.Text, k.Muted, 0.5))
		}
		whole := ""
		if pane.title.Hovered() {
			whole = strings.TrimSpace(p.Name + "\n" + kit.Excerpt(look.Subject) + "\n" + p.Usage.Summary())
		}
		usage := kit.Nothing
		if summary := p.Usage.Summary(); summary != "" && gtx.Constraints.Max.X > gtx.Dp(520) {
			usage = kit.Pad(6, 0, k.Label(summary).Small().Muted().Layout)
		}
		title := k.Tip(&pane.title, whole, "", pane.title.Area(kit.Row(5,
			kit.Fit(k.Mark(look.Mark, look.Color)),
			kit.Fit(name.Layout),
			kit.Grow(kit.Pad(4, 0, k.Label(look.Subject).Muted().Layout)),
			kit.Fit(usage),
		)))
		if own, ok := pane.body.(PaneToolbar); ok {
			title = func(gtx layout.Context) layout.Dimensions { return own.Toolbar(gtx, p) }
		}
		followUp := kit.Nothing
		if p.IsAgent() && p.Status == status.Working {
			followUp = CommandButton(w, &pane.followUp, icons.AVPlaylistAdd, "follow_up")
		}
		changes := kit.Nothing
		if p.IsAgent() && p.Git.Branch != "" && w.Commands().ByID["changes"] != nil && gtx.Constraints.Max.X > gtx.Dp(360) {
			if pane.changes.Clicked(gtx) {
				w.Run(gtx, "changes")
			}
			changes = k.Tip(&pane.changes, "Changes", w.Shortcut("changes"), k.Item(&pane.changes, false, kit.Pad(7, 4, k.Label("Changes").Small().Muted().Layout)))
		}
		zoom := kit.Nothing
		switch {
		case w.Project().Zoomed:
			zoom = kit.Row(2, kit.Fit(k.Label("zoomed").Small().In(k.Accent).Layout), kit.Fit(CommandButton(w, &pane.zoom, icons.NavigationFullscreenExit, "zoom")))
		case !w.Project().Layout.IsPane():
			zoom = CommandButton(w, &pane.zoom, icons.NavigationFullscreen, "zoom")
		}
		return kit.Row(0,
			kit.Grow(title),
			kit.Fit(changes),
			kit.Fit(followUp),
			kit.Fit(CommandButton(w, &pane.menu, icons.NavigationMoreHoriz, "panel_menu")),
			kit.Fit(zoom),
			kit.Fit(CommandButton(w, &pane.close, icons.NavigationClose, "close")),
		)(gtx)
	}
}

// bar is the strip at a pane's foot: what the features have to say, or what can follow an exit.
func (a *paneArea) bar(pane *pane, p *api.Panel) layout.Widget {
	w := a.w
	if p.Status != status.Exited {
		var bars []layout.Widget
		if p.ResumeWarning != "" {
			bars = append(bars, resumeWarning(w, &pane.dismiss, p))
		}
		for _, f := range a.features {
			if f.PaneBar != nil {
				bars = append(bars, f.PaneBar(p))
			}
		}
		return kit.Column(0, bars...)
	}
	k := w.Kit()
	return func(gtx layout.Context) layout.Dimensions {
		buttons := kit.Flow(8,
			TextButton(w, &pane.closeDone, "Close", "close", kit.PlainButton),
			TextButton(w, &pane.relaunch, "Relaunch", "relaunch", kit.PlainButton),
			kit.If(p.CanResume, TextButton(w, &pane.resume, "Resume", "resume", k.Accent)),
		)
		text := kit.Row(6, kit.Fit(k.Mark(kit.MarkSquare, k.Muted)), kit.Fit(k.Label("The program "+cmp.Or(p.Reason, "exited")+".").Muted().Lines(2).Layout))
		return k.Strip(k.Surface, k.Border, kit.BesideOrAbove(text, buttons))(gtx)
	}
}

// resumeWarning says that an agent was not resumed. A line in its terminal would be drawn over.
func resumeWarning(w Host, dismiss *kit.Button, p *api.Panel) layout.Widget {
	k := w.Kit()
	return k.Strip(k.Surface, k.Warning, kit.BesideOrAbove(k.Label(p.ResumeWarning).Lines(2).Layout, TextButton(w, dismiss, "Dismiss", "dismiss_not_resumed", kit.PlainButton)))
}
