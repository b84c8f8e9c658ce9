package ui

import (
	"cmp"
	"image"
	"image/color"
	"strings"

	"gioui.org/io/event"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/agents/status"
	"quay/panels"
	"quay/term"
	"quay/ui/kit"
)

// pane is the window's state for one panel.
type pane struct {
	body     paneBody
	question questionBar
	typed    typedBar
	// The body draws into ops of its own, so that a fault half-way through spoils no other.
	bodyOps op.Ops
	// faulted is set when drawing the body failed, and holds while the panel has that terminal.
	faulted   bool
	faultedOn *term.Terminal

	title, menu, zoom, close    kit.Button
	resume, relaunch, closeDone kit.Button
	dismiss                     kit.Button
	drawn, showing              bool // in this layout, and in the last
}

func (w *Window) paneWidget(p *panels.Panel) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		pane, look := w.paneOf(p), w.lookOf(p)
		pane.drawn, w.panes.current = true, p.ID
		defer func() { w.panes.current = "" }()
		if kit.PointerPressed(gtx, pane) && p.ID != w.project.Focused {
			// The body gets the keyboard before it sees the press, so a field of its own that was pressed keeps it.
			w.workspace.Focus(p.ID)
			w.keyboard.panel, w.keyboard.terminal = p.ID, p.Terminal
			pane.body.focus(gtx)
		}
		defer clip.Rect{Max: gtx.Constraints.Max}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, pane)

		edge := cmp.Or(look.edge, w.kit.Border)
		if p.ID == w.project.Focused {
			edge = cmp.Or(look.edge, w.kit.Accent)
		} else if look.edge.A != 0 {
			edge = kit.Mix(look.edge, w.kit.Background, 0.45)
		}
		w.framed(gtx, edge, w.paneHeader(pane, p, look), func(gtx layout.Context) layout.Dimensions {
			size := gtx.Constraints.Max
			bar, barSize := kit.Measure(gtx, w.paneBar(pane, p))
			gtx.Constraints = layout.Exact(image.Pt(size.X, max(0, size.Y-barSize.Y)))
			w.layoutBody(gtx, pane, p)
			kit.Place(gtx, image.Pt(0, size.Y-barSize.Y), bar)
			return layout.Dimensions{Size: size}
		})
		return layout.Dimensions{Size: gtx.Constraints.Max}
	}
}

// layoutBody keeps a panic to the one pane: the other agents must not lose their window to it.
func (w *Window) layoutBody(gtx layout.Context, pane *pane, p *panels.Panel) {
	if pane.faulted && pane.faultedOn == p.Terminal {
		w.kit.Empty("This pane could not be drawn", "That is a fault in Quay, and its log has the details. The other panels are not affected.")(gtx)
		return
	}
	defer func() {
		if fault := recover(); fault != nil {
			pane.faulted, pane.faultedOn = true, p.Terminal
			w.workspace.Fault(p.ID, fault)
			kit.Refresh(gtx)
		}
	}()
	own := gtx
	own.Ops = &pane.bodyOps
	own.Ops.Reset()
	recording := op.Record(own.Ops)
	pane.body.layout(own, p)
	recording.Stop().Add(gtx.Ops)
}

func (w *Window) paneHeader(pane *pane, p *panels.Panel, look panelLook) layout.Widget {
	k := w.kit
	return func(gtx layout.Context) layout.Dimensions {
		if pane.title.Clicks(gtx) == 2 {
			w.run(gtx, "rename")
		}
		if pane.title.RightClicked(gtx) {
			w.run(gtx, "panel_menu")
		}
		name := k.Label(p.Name).Bold()
		if p.ID != w.project.Focused {
			name = name.In(kit.Mix(k.Text, k.Muted, 0.5))
		}
		whole := ""
		if pane.title.Hovered() {
			whole = strings.TrimSpace(p.Name + "\n" + excerpt(look.subject))
		}
		title := k.Tip(&pane.title, whole, "", pane.title.Area(kit.Row(5,
			kit.Fit(k.Mark(look.mark, look.color)),
			kit.Fit(name.Layout),
			kit.Grow(kit.Pad(4, 0, k.Label(look.subject).Muted().Layout)),
		)))
		if own, ok := pane.body.(paneToolbar); ok {
			title = func(gtx layout.Context) layout.Dimensions { return own.toolbar(gtx, p) }
		}
		zoom := kit.Nothing
		switch {
		case w.project.Zoomed:
			zoom = kit.Row(2, kit.Fit(k.Label("zoomed").Small().In(k.Accent).Layout), kit.Fit(w.commandButton(&pane.zoom, icons.NavigationFullscreenExit, "zoom")))
		case !w.project.Layout.IsPane():
			zoom = w.commandButton(&pane.zoom, icons.NavigationFullscreen, "zoom")
		}
		return kit.Row(0,
			kit.Grow(title),
			kit.Fit(w.commandButton(&pane.menu, icons.NavigationMoreHoriz, "panel_menu")),
			kit.Fit(zoom),
			kit.Fit(w.commandButton(&pane.close, icons.NavigationClose, "close")),
		)(gtx)
	}
}

// paneBar is the strip at a pane's foot: a question for the user, or what can follow an exit.
func (w *Window) paneBar(pane *pane, p *panels.Panel) layout.Widget {
	if p.Status != status.Exited && p.Typed.Stage != panels.TypedSettled {
		return w.typedWidget(&pane.typed, p.Typed)
	}
	if p.Status != status.Exited && p.Amnesia != "" {
		return kit.Column(0, w.amnesiaWidget(&pane.dismiss, p), w.questionWidget(&pane.question, p))
	}
	if p.Status != status.Exited {
		return w.questionWidget(&pane.question, p)
	}
	k := w.kit
	return func(gtx layout.Context) layout.Dimensions {
		buttons := kit.Flow(8,
			w.textButton(&pane.closeDone, "Close", "close", plainButton),
			w.textButton(&pane.relaunch, "Relaunch", "relaunch", plainButton),
			kit.If(p.CanResume, w.textButton(&pane.resume, "Resume", "resume", k.Accent)),
		)
		text := kit.Row(6, kit.Fit(k.Mark(kit.MarkSquare, k.Muted)), kit.Fit(k.Label("The program "+cmp.Or(p.Reason, "exited")+".").Muted().Lines(2).Layout))
		return w.strip(k.Surface, k.Border, besideOrAbove(text, buttons))(gtx)
	}
}

// amnesiaWidget says that an agent was not resumed. A line in its terminal would be drawn over.
func (w *Window) amnesiaWidget(dismiss *kit.Button, p *panels.Panel) layout.Widget {
	k := w.kit
	return w.strip(k.Surface, k.Warning, besideOrAbove(k.Label(p.Amnesia).Lines(2).Layout, w.textButton(dismiss, "Dismiss", "dismiss_not_resumed", plainButton)))
}

// plainButton is the tint of a button that is not the main one.
var plainButton color.NRGBA

// textButton is a button that runs a command, and gives its key in its tooltip. A tint makes it the main one.
func (w *Window) textButton(b *kit.Button, text, id string, tint color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if b.Clicked(gtx) {
			w.run(gtx, id)
		}
		button := w.kit.Button(b, text)
		if tint != plainButton {
			button = w.kit.Primary(b, text, tint)
		}
		return w.kit.Tip(b, w.commands.byID[id].title, w.shortcut(id), button)(gtx)
	}
}

// strip is a band across a pane, under a rule.
func (w *Window) strip(fill, rule color.NRGBA, content layout.Widget) layout.Widget {
	return kit.Column(0, kit.Rule(rule), kit.Wide(w.kit.Boxed(kit.Box{Fill: fill}, kit.Pad(10, 8, content))))
}
