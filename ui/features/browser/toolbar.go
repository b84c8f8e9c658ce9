package browser

import (
	"strconv"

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
	roomForAll, roomForTools, roomForHistory = 520, 420, 260
)

// browserBar is the state of a browser's toolbar.
type browserBar struct {
	back, forward, reload, identity, arm            kit.Button
	errors, point, screenshot, appearance, devTools kit.Button
}

func (b *browserBody) Toolbar(gtx layout.Context, p *api.Panel) layout.Dimensions {
	w, bar, page := b.w, &b.bar, pageOf(b.w, p)
	if k := w.Kit(); page.IsDevTools {
		return kit.Row(5, kit.Fit(k.Icon(icons.ActionCode, k.Muted)), kit.Fit(k.Label("DevTools").Bold().Layout), kit.Grow(kit.Pad(4, 0, k.Label(browser.Host(page.URL)).Muted().Layout)))(gtx)
	}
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
	tools := kit.Nothing
	if width >= roomForTools && page.URL != browser.Blank {
		tools = b.tools(page)
	}
	return kit.Row(0,
		kit.Fit(history(&bar.back, icons.NavigationArrowBack, "browser_back", page.CanGoBack)),
		kit.Fit(history(&bar.forward, icons.NavigationArrowForward, "browser_forward", page.CanGoForward)),
		kit.Fit(reload),
		kit.Grow(kit.Pad(4, 0, b.addressBox(p))),
		kit.Fit(b.errorCount(page)),
		kit.Fit(tools),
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

// errorCount is there only while the page has errors.
func (b *browserBody) errorCount(page browser.State) layout.Widget {
	k, count := b.w.Kit(), strconv.Itoa(page.Errors)
	switch page.Errors {
	case 0:
		return kit.Nothing
	case browser.MaxErrors:
		count += "+"
	}
	return b.chip(&b.bar.errors, "browser_errors", kit.Box{}, kit.Row(2, kit.Fit(k.Icon(icons.AlertError, k.Danger)), kit.Fit(k.Label(count).Bold().In(k.Danger).Layout)))
}

// tools are the buttons for working on the page. One that is in use is lit.
func (b *browserBody) tools(page browser.State) layout.Widget {
	k, bar := b.w.Kit(), &b.bar
	tool := func(button *kit.Button, icon kit.Icon, id string, on bool) layout.FlexChild {
		if on {
			return kit.Fit(b.chip(button, id, kit.Box{Fill: k.Selected}, k.Icon(icon, k.Accent)))
		}
		return kit.Fit(b.chip(button, id, kit.Box{}, k.Icon(icon, k.Muted)))
	}
	return kit.Row(0,
		tool(&bar.point, icons.DeviceGPSFixed, "browser_point", page.Pointing),
		tool(&bar.screenshot, icons.ImagePhotoCamera, "browser_screenshot", b.view.ChoosingRegion()),
		tool(&bar.appearance, icons.HardwarePhoneLink, "browser_appearance", page.Width != 0 || page.Scheme != browser.SystemScheme),
		tool(&bar.devTools, icons.ActionCode, "browser_devtools", false),
	)
}
