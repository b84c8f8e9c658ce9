package browser

import (
	"fmt"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/browser"
	"quay/ui/kit"
)

const maxSuggestions = 7

// addressBar shows where the page is, and turns into a field with suggestions while it has the keyboard.
type addressBar struct {
	field kit.Field
	shown kit.Button
	// opening is set from asking for the keyboard until the field has been laid out once. Gio
	// gives the focus only to what is on screen, and a request that follows a click waits a frame.
	opening bool
	// untouched is the text that the field opened with, for which nothing is suggested.
	untouched string
	// rows are what Enter can go to. Unless the field is empty, the first is its own text.
	rows []browser.Visit
	list kit.List
}

func (b *browserBody) editAddress(gtx layout.Context, page browser.State) {
	bar := &b.address
	bar.opening, bar.untouched = true, strings.TrimPrefix(page.URL, browser.Blank)
	bar.field.SetSelected(bar.untouched)
	bar.field.Focus(gtx)
	b.suggest()
	kit.Refresh(gtx)
}

func (b *browserBody) suggest() {
	bar, typed := &b.address, strings.TrimSpace(b.address.field.Text())
	bar.list.Select(0)
	if bar.rows = nil; typed != "" && typed == bar.untouched {
		return
	}
	var servers []browser.Visit
	for _, p := range b.w.Project().Panels {
		for _, port := range p.Ports {
			servers = append(servers, browser.Visit{URL: portAddress(port), Title: p.Name})
		}
	}
	if bar.rows = b.page().Suggest(typed, servers, maxSuggestions); typed != "" && len(bar.rows) > 0 {
		bar.rows = append([]browser.Visit{{URL: typed}}, bar.rows...)
	}
}

func (b *browserBody) goToAddress(gtx layout.Context) {
	bar := &b.address
	address := bar.field.Text()
	if bar.list.Selected < len(bar.rows) {
		address = bar.rows[bar.list.Selected].URL
	}
	if b.w.Kit().Report(b.page().Navigate(address)) {
		b.view.Focus(gtx)
	}
}

func (b *browserBody) addressBox(p *api.Panel) layout.Widget {
	k, bar := b.w.Kit(), &b.address
	return func(gtx layout.Context) layout.Dimensions {
		if kit.LastPress(gtx, key.Filter{Focus: bar.field.Tag(), Name: key.NameEscape}).Name != "" {
			b.view.Focus(gtx)
		}
		bar.list.Navigate(gtx, bar.field.Tag(), len(bar.rows))
		if bar.field.Changed(gtx) {
			b.suggest()
		}
		if bar.field.Submitted(gtx) || bar.list.Clicked(gtx) {
			b.goToAddress(gtx)
		}
		if bar.shown.Clicked(gtx) {
			b.editAddress(gtx, pageOf(b.w, p))
		}
		box, content := kit.Box{Fill: k.Background, Radius: 5}, bar.shown.Area(kit.Wide(kit.Height(toolbarControlHeight, b.addressAtRest(pageOf(b.w, p)))))
		if bar.opening || gtx.Focused(bar.field.Tag()) {
			box.Edge, content = k.Accent, kit.Height(toolbarControlHeight, k.BareField(&bar.field, "localhost:3000"))
		}
		bar.opening = false
		return k.Boxed(box, kit.Pad(8, 0, content))(gtx)
	}
}

// layoutSuggestions draws them over the top of the page.
func (b *browserBody) layoutSuggestions(gtx layout.Context) {
	k, bar := b.w.Kit(), &b.address
	if len(bar.rows) == 0 || !gtx.Focused(bar.field.Tag()) {
		return
	}
	rows := k.List(&bar.list, len(bar.rows), func(i int) layout.Widget {
		return k.EntryRow(kit.Entry{Title: strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(bar.rows[i].URL, "https://"), "http://"), "/"), Detail: bar.rows[i].Title})
	})
	kit.Align(layout.N, kit.Pad(8, 2, overPage(bar, kit.Width(560, k.Boxed(kit.Box{Fill: k.Raised, Edge: k.Outline, Radius: 8}, kit.Pad(4, 4, rows))))))(gtx)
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
	if page.Pin == "loopback" {
		notes = append(notes, "pinned to loopback")
	} else if page.Pin != "" {
		notes = append(notes, "this site only")
	}
	if host != "" && strings.HasPrefix(page.URL, "http://") && !browser.IsLoopback(page.URL) {
		notes = append(notes, "not secure")
	}
	if page.AgentSize.X > 0 {
		notes = append(notes, fmt.Sprintf("%d×%d", page.AgentSize.X, page.AgentSize.Y))
	} else if page.Width > 0 {
		notes = append(notes, fmt.Sprint(page.Width, " px"))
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
