package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/browser"
	"quay/ui/kit"
	"quay/ui/shell"
)

// errorsDialog lists a page's errors as they were when it opened, and sends the ticked ones on.
type errorsDialog struct {
	w          shell.Host
	modal      kit.Modal
	panel      *api.Panel
	page       *browser.Panel
	errors     []browser.Error
	ticks      []kit.Checkbox
	all, clear kit.Button
}

func openErrors(w shell.Host, p *api.Panel) {
	d := &errorsDialog{w: w, panel: p, page: w.Browser(p.ID)}
	if d.errors = d.page.Errors(); len(d.errors) == 0 {
		w.Kit().Toast("This page has had no console error and no failed request.")
		return
	}
	d.ticks = make([]kit.Checkbox, len(d.errors))
	d.tickAll(true)
	d.modal = kit.Modal{Title: kit.Counted(len(d.errors), "error") + " on " + browser.Host(p.URL), Confirm: "Send to an agent…", Cancel: "Close", Width: 720, Focus: &d.ticks[0]}
	w.OpenDialog(d)
}

func (d *errorsDialog) tickAll(ticked bool) {
	for i := range d.ticks {
		d.ticks[i].Checked = ticked
	}
}

func (d *errorsDialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	var chosen []browser.Error
	var rows []layout.Widget
	for i, e := range d.errors {
		if d.ticks[i].Changed(gtx); d.ticks[i].Checked {
			chosen = append(chosen, e)
		}
		kind := "Console"
		if e.IsRequest {
			kind = "Request"
		}
		if e.Count > 1 {
			kind += fmt.Sprintf(" ×%d", e.Count)
		}
		headline, more, _ := strings.Cut(e.Text, "\n")
		rows = append(rows, kit.Column(2,
			kit.WithTail(8, k.Checkbox(&d.ticks[i], headline), k.Label(kind).Small().In(k.Danger).Layout),
			kit.If(more != "", kit.Inset(layout.Inset{Left: 26}, k.Label(more).Small().Mono().Muted().Lines(2).Layout))))
	}
	if d.all.Clicked(gtx) {
		d.tickAll(len(chosen) < len(d.errors))
		kit.Refresh(gtx)
	}
	if d.clear.Clicked(gtx) {
		d.page.ClearErrors()
		w.CloseDialog(d)
	}
	toggle := "Tick all"
	if len(chosen) == len(d.errors) {
		toggle = "Tick none"
	}
	d.modal.Footer = kit.Flow(8, k.Button(&d.all, toggle), k.Button(&d.clear, "Clear the list"))
	switch confirmed := w.Form(gtx, d, &d.modal, kit.Column(10, rows...)); {
	case confirmed && len(chosen) == 0:
		d.modal.Err = errors.New("Tick the errors that the agent should see.")
	case confirmed:
		w.CloseDialog(d)
		showAgent(w, d.panel, func() (browser.Report, error) { return d.page.ReportErrors(context.Background(), chosen), nil })
	}
}
