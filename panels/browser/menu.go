package browser

import (
	"image"
	"image/color"
	"strings"

	cdppage "github.com/chromedp/cdproto/page"

	"quay/assets/safetext"
	"quay/panels/browser/chrome"
)

// Menu is a list, a picker or a context menu, which Chrome leaves out of its pictures.
type Menu struct {
	At       image.Point // top left corner, in the picture's pixels
	Width    int         // at least
	Items    []MenuItem
	Selected int // or -1
	// Columns, if set, makes the items a grid below the Title.
	Columns int
	Title   string
	// Suggests is set on the list of a text field, in which the user goes on typing.
	Suggests bool

	enter func(typed string) bool
}

// MenuItem is one line of a Menu.
type MenuItem struct {
	Label    string
	Disabled bool
	Color    color.NRGBA // of a swatch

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

// TakesText reports whether a value can be typed in place of choosing an item.
func (m *Menu) TakesText() bool { return m.enter != nil }

// ChooseTyped closes a menu that TakesText, if it can use what was typed.
func (p *Panel) ChooseTyped(menu *Menu, typed string) {
	p.withLive(func(page *page) {
		if page.menu == menu && menu.enter(typed) {
			page.menu = nil
			page.changed()
		}
	})
}

// menuAt is an empty menu below the field that a report is about.
func (p *page) menuAt(r report) *Menu {
	scale := p.display.applied.scale
	menu := &Menu{At: image.Pt(int(r.X*scale), int(r.Y*scale)), Width: int(r.Width * scale), Selected: -1}
	if r.FromPointer {
		menu.At = menu.At.Add(p.clickPoint())
	}
	return menu
}

func (p *page) selectMenu(r report, from scriptContext) *Menu {
	menu, group := p.menuAt(r), ""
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
	panel := p.m.newPanel(p.panel.identity, pin{})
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
