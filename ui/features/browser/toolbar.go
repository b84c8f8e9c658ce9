package browser

import (
	"fmt"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/api"
	"quay/panels/browser"
	"quay/ui/kit"
	"quay/ui/shell"
)

const (
	toolbarControlHeight = 22
	// Below these widths of the toolbar, the lesser controls are left to the pane's menu and the keys.
	roomForAll, roomForHistory = 440, 260
)

// browserBar is the state of a browser's toolbar.
type browserBar struct {
	address                                     kit.Field
	back, forward, reload, shown, identity, arm kit.Button
}

func (b *browserBody) Toolbar(gtx layout.Context, p *api.Panel) layout.Dimensions {
	w, bar, page := b.w, &b.bar, pageOf(b.w, p)
	if b.wantsKeyboard && page.URL == browser.Blank && !page.IsPopup {
		b.editAddress(gtx, page)
	}
	b.wantsKeyboard = false
	width := gtx.Metric.PxToDp(gtx.Constraints.Max.X)
	history := func(button *kit.Button, icon kit.Icon, id string, possible bool) layout.Widget {
		switch {
		case width < roomForHistory:
			return kit.Nothing
		case !possible:
			return kit.Pad(4, 4, w.Kit().Icon(icon, w.Kit().Outline))
		}
		return shell.CommandButton(w, button, icon, id)
	}
	reload := shell.CommandButton(w, &bar.reload, icons.NavigationRefresh, "browser_reload")
	if page.Progress < 1 {
		reload = shell.CommandButton(w, &bar.reload, icons.NavigationClose, "browser_stop")
	}
	identity := kit.Nothing
	if width >= roomForAll || page.Identity != browser.DefaultIdentity {
		identity = b.chip(&bar.identity, "browser_identity", kit.Box{}, kit.Row(0,
			kit.Fit(w.Kit().Label(page.Identity).Muted().Layout), kit.Fit(w.Kit().Icon(icons.NavigationArrowDropDown, w.Kit().Muted))))
	}
	return kit.Row(0,
		kit.Fit(history(&bar.back, icons.NavigationArrowBack, "browser_back", page.CanGoBack)),
		kit.Fit(history(&bar.forward, icons.NavigationArrowForward, "browser_forward", page.CanGoForward)),
		kit.Fit(reload),
		kit.Grow(kit.Pad(4, 0, b.addressBox(p))),
		kit.Fit(identity),
		kit.Fit(kit.Pad(2, 0, b.armButton(page))),
	)(gtx)
}

// chip is a small button of the toolbar that runs a command.
func (b *browserBody) chip(button *kit.Button, id string, box kit.Box, content layout.Widget) layout.Widget {
	w, k := b.w, b.w.Kit()
	return func(gtx layout.Context) layout.Dimensions {
		if button.Clicked(gtx) {
			w.Run(gtx, id)
		}
		if box.Radius = 5; button.Hovered() && box.Fill.A == 0 {
			box.Fill = k.Selected
		}
		return k.Tip(button, w.Commands().Get(id).Title, w.Shortcut(id), button.Area(k.Boxed(box, kit.Height(toolbarControlHeight, kit.Pad(4, 0, content)))))(gtx)
	}
}

func (b *browserBody) armButton(page browser.State) layout.Widget {
	k := b.w.Kit()
	driver := b.w.Snapshot().Panel(page.Driver.Agent())
	if driver == nil {
		return b.chip(&b.bar.arm, "arm", kit.Box{}, k.Mark(kit.MarkPointer, k.Muted))
	}
	name := func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.X = min(gtx.Constraints.Max.X, gtx.Dp(110))
		return k.Label(driver.Name).Bold().In(k.OnAccent).Layout(gtx)
	}
	return b.chip(&b.bar.arm, "arm", kit.Box{Fill: k.Armed}, kit.Row(0, kit.Fit(k.Mark(kit.MarkPointer, k.OnAccent)), kit.Fit(kit.Pad(3, 0, name))))
}

func (b *browserBody) editAddress(gtx layout.Context, page browser.State) {
	b.bar.address.SetSelected(strings.TrimPrefix(page.URL, browser.Blank))
	b.bar.address.Focus(gtx)
	kit.Refresh(gtx)
}

func (b *browserBody) addressBox(p *api.Panel) layout.Widget {
	k, bar := b.w.Kit(), &b.bar
	return func(gtx layout.Context) layout.Dimensions {
		escaped := kit.LastPress(gtx, key.Filter{Focus: bar.address.Tag(), Name: key.NameEscape}).Name != ""
		if escaped || bar.address.Submitted(gtx) && k.Report(b.page().Navigate(bar.address.Text())) {
			b.view.Focus(gtx)
		}
		if bar.shown.Clicked(gtx) {
			b.editAddress(gtx, pageOf(b.w, p))
		}
		box, content := kit.Box{Fill: k.Background, Radius: 5}, bar.shown.Area(kit.Wide(kit.Height(toolbarControlHeight, b.addressAtRest(pageOf(b.w, p)))))
		if gtx.Focused(bar.address.Tag()) {
			box.Edge, content = k.Accent, kit.Height(toolbarControlHeight, k.BareField(&bar.address, "localhost:3000"))
		}
		return k.Boxed(box, kit.Pad(8, 0, content))(gtx)
	}
}

// addressAtRest shows the host as Chrome reads it, so that no user name in front can pass for one.
func (b *browserBody) addressAtRest(page browser.State) layout.Widget {
	k := b.w.Kit()
	host, path := browser.Host(page.URL), ""
	if _, rest, ok := strings.Cut(page.URL, "://"); ok {
		if at := strings.IndexAny(rest, "/?#"); at >= 0 && rest[at:] != "/" {
			path = rest[at:min(len(rest), at+200)]
		}
	}
	var notes []string
	if page.Pinned {
		notes = append(notes, "pinned to loopback")
	}
	if host != "" && strings.HasPrefix(page.URL, "http://") && !browser.IsLoopback(page.URL) {
		notes = append(notes, "not secure")
	}
	if page.AgentSize.X > 0 {
		notes = append(notes, fmt.Sprintf("%d×%d", page.AgentSize.X, page.AgentSize.Y))
	}
	if page.Zoom != 1 {
		notes = append(notes, fmt.Sprintf("%.0f%%", page.Zoom*100))
	}
	return kit.Row(0,
		kit.Fit(k.Label(host).Layout),
		kit.Grow(func(gtx layout.Context) layout.Dimensions {
			// The path gives way to the notes.
			note, noteSize := kit.Measure(gtx, kit.Inset(layout.Inset{Left: 8}, k.Label(strings.Join(notes, " · ")).Small().Muted().Layout))
			gtx.Constraints.Min.X = 0
			return kit.Row(0,
				kit.Fit(func(gtx layout.Context) layout.Dimensions {
					gtx.Constraints.Max.X = max(0, gtx.Constraints.Max.X-noteSize.X)
					return k.Label(path).Muted().Layout(gtx)
				}),
				kit.Fit(func(gtx layout.Context) layout.Dimensions {
					note.Add(gtx.Ops)
					return layout.Dimensions{Size: noteSize}
				}),
			)(gtx)
		}),
	)
}
