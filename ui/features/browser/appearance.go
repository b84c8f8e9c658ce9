package browser

import (
	"fmt"

	"quay/panels/api"
	"quay/panels/browser"
	"quay/ui/kit"
	"quay/ui/shell"
)

// openAppearance offers the widths and colour schemes in which a page can be tried.
func openAppearance(w shell.Host, p *api.Panel) {
	page, state := w.Browser(p.ID), pageOf(w, p)
	choice := func(title, detail string, current bool, choose func()) shell.Choice {
		entry := kit.Entry{Title: title, Detail: detail}
		if current {
			entry.Hint = "in use"
		}
		return shell.Choice{Entry: entry, Run: shell.Act(choose)}
	}
	width := func(title string, width int) shell.Choice {
		detail := fmt.Sprint(width, " px wide")
		if width == 0 {
			detail = "as wide as the pane"
		}
		return choice(title, detail, state.Width == width, func() { page.SetWidth(width) })
	}
	scheme := func(title string, scheme browser.Scheme) shell.Choice {
		return choice(title, "colour scheme", state.Scheme == scheme, func() { page.SetScheme(scheme) })
	}
	w.OpenMenu("Show the page as on…", []shell.Choice{
		width("Phone", browser.PhoneWidth), width("Tablet", browser.TabletWidth), width("Full width", 0),
		scheme("Light", browser.LightScheme), scheme("Dark", browser.DarkScheme), scheme("The browser's own", browser.SystemScheme),
	})
}
