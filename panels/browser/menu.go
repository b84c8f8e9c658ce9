package browser

import (
	"image"
	"strings"

	cdppage "github.com/chromedp/cdproto/page"

	"quay/assets/safetext"
	"quay/panels/browser/chrome"
)

// Menu is a select list or a context menu, which Chrome leaves out of its pictures.
type Menu struct {
	At       image.Point // top left corner, in the picture's pixels
	Width    int         // at least
	Items    []MenuItem
	Selected int // or -1
}

// MenuItem is one line of a Menu.
type MenuItem struct {
	Label    string
	Disabled bool

	choose func()
}

// Choose closes a menu, acting on the item at index unless that is -1.
func (p *Panel) Choose(menu *Menu, index int) {
	p.withLive(func(page *page) {
		if page.menu != menu {
			return
		}
		page.menu = nil
		if index >= 0 && !menu.Items[index].Disabled {
			page.noteUserActed()
			menu.Items[index].choose()
		}
		page.changed()
	})
}

func (p *page) selectMenu(r report, from scriptContext) *Menu {
	scale := p.applied.scale
	menu := &Menu{At: image.Pt(int(r.X*scale), int(r.Y*scale)), Width: int(r.Width * scale), Selected: -1}
	if r.FromPointer {
		menu.At = menu.At.Add(p.clickPoint())
	}
	group := ""
	for index, option := range r.Items {
		if option.Hidden {
			continue
		}
		label := oneLine(option.Label, maxTitle)
		if option.Group != "" {
			if option.Group != group {
				menu.Items = append(menu.Items, MenuItem{Label: oneLine(option.Group, maxTitle), Disabled: true})
			}
			label = "   " + label
		}
		group = option.Group
		if index == r.Selected {
			menu.Selected = len(menu.Items)
		}
		menu.Items = append(menu.Items, MenuItem{Label: label, Disabled: option.Disabled, choose: func() { from.call("quayChoose", index) }})
	}
	return menu
}

func (p *page) contextMenu(r report) *Menu {
	var items []MenuItem
	if r.Text != "" {
		items = append(items, MenuItem{Label: "Copy", choose: func() { p.panel.copied = r.Text }})
	}
	if _, err := parseOrigin(r.Link); err == nil {
		items = append(items,
			MenuItem{Label: "Open link in a new panel", choose: func() { p.openBeside(r.Link) }},
			MenuItem{Label: "Copy link", choose: func() { p.panel.copied = r.Link }})
	}
	return &Menu{At: p.clickPoint(), Selected: -1, Items: append(items,
		MenuItem{Label: "Back", Disabled: p.back == 0, choose: func() { p.goTo(p.back) }},
		MenuItem{Label: "Forward", Disabled: p.forward == 0, choose: func() { p.goTo(p.forward) }},
		MenuItem{Label: "Reload", choose: func() { chrome.Post(p.session, cdppage.Reload, cdppage.ReloadParams{}) }})}
}

// OpenRefused opens the address in the panel's notice, which its pin kept out,
// in an ordinary panel of the same identity.
func (p *Panel) OpenRefused() {
	p.with(func(page *page) {
		if address := page.notice.URL; address != "" {
			page.tell(Notice{})
			page.openBeside(address)
		}
	})
}

func (p *page) openBeside(address string) {
	panel := p.m.newPanel(p.panel.identity, false)
	p.m.events.Push(Event{Kind: PoppedUp, Panel: panel, Opener: p.panel, ByUser: true})
	panel.page.load(address)
}

// oneLine makes a page's text safe to show in a line of the window or a terminal.
func oneLine(text string, limit int) string {
	runes := make([]rune, 0, min(len(text), limit))
	for _, r := range text {
		if len(runes) == limit {
			break
		}
		if safetext.IsUnsafe(r) {
			r = ' '
		}
		runes = append(runes, r)
	}
	return strings.TrimSpace(string(runes))
}
