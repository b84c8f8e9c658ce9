package orders

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"gioui.org/layout"

	"quay/agents"
	"quay/panels/orders"
	"quay/ui/kit"
	"quay/ui/parts/checksform"
	"quay/ui/parts/launcher"
	"quay/ui/parts/orderlook"
	"quay/ui/shell"
)

const objectiveRows = 6

// admissionDialog is where the user edits an order, reads the checks that it will run, and admits it.
type admissionDialog struct {
	*workOrders
	modal kit.Modal
	order orders.Order
	clis  agents.Catalog

	title, objective, paths, base, after, corrections, flags kit.Field
	cli                                                      kit.Choice
	skip                                                     kit.Checkbox
	decline, editChecks                                      kit.Button
}

func (o *workOrders) openAdmission(order orders.Order) {
	key := [2]string{order.Project, order.ID}
	d := o.drafts[key]
	if d == nil || !d.order.Since.Equal(order.Since) {
		d = o.newAdmission(order)
		o.drafts[key] = d
	}
	// The keyboard starts in a field of several lines, where Enter admits nothing.
	d.modal = kit.Modal{Title: "Admit " + order.ID + ", from " + order.Proposer.Name + "?", Confirm: "Admit", Cancel: "Later", Width: 720, Focus: d.objective.Tag()}
	if order.State == orders.Proposed {
		d.modal.Footer = o.w.Kit().Button(&d.decline, "Decline")
	} else {
		d.modal.Title, d.modal.Cancel = "Admit "+order.ID+" again?", ""
		d.modal.Footer = o.w.Kit().Label("Work so far is kept, and corrections count afresh").Small().Muted().Layout
	}
	o.w.OpenDialog(d)
}

func (o *workOrders) newAdmission(order orders.Order) *admissionDialog {
	d := &admissionDialog{workOrders: o, order: order, clis: o.w.User().Orders.Authors()}
	d.objective.Rows, d.paths.Rows = objectiveRows, min(max(len(order.Paths), 3), 8)
	d.paths.Mono, d.base.Mono, d.flags.Mono = true, true, true
	d.title.SetText(order.Title)
	d.objective.SetText(order.Objective)
	d.paths.SetText(strings.Join(order.Paths, "\n"))
	d.base.SetText(order.Base)
	d.after.SetText(strings.Join(order.DependsOn, ", "))
	d.corrections.SetText(strconv.Itoa(order.MaxCorrections))
	d.flags.SetText(order.Flags)
	d.skip.Checked = order.SkipPermissions
	for _, cli := range d.clis {
		d.cli.Options = append(d.cli.Options, kit.Option{Text: cli.Title})
	}
	d.cli.Index = max(0, slices.IndexFunc(d.clis, func(cli agents.CLI) bool { return cli.Kind == order.Kind }))
	return d
}

// checkList shows what will run on each delivery.
func checkList(w shell.Host, checks orders.Checks) layout.Widget {
	k := w.Kit()
	if len(checks.Commands) == 0 {
		return k.Labelled("Checks", k.Label("None: any delivery within the allowed paths passes.").In(k.Warning).Wrap().Layout)
	}
	limit := (time.Duration(checks.Seconds) * time.Second).String()
	if checks.Seconds%60 == 0 {
		limit = kit.Counted(checks.Seconds/60, "minute")
	}
	return k.Labelled("Checks, with "+limit+" for each", k.Code(strings.Join(checks.All(), "\n")))
}

func (d *admissionDialog) Layout(gtx layout.Context) {
	w, k, order := d.w, d.w.Kit(), d.order
	if d.decline.Clicked(gtx) {
		w.Submit(d, &d.modal, func() error { return w.User().Orders.Decline(order.Project, order.ID) })
	}
	if d.editChecks.Clicked(gtx) {
		checksform.Open(w, order.Project)
	}
	if d.cli.Changed(gtx) {
		d.skip.Checked = false // That choice was about another CLI.
	}
	for i, cli := range d.clis {
		d.cli.Options[i].Dim = launcher.Missing(w, cli)
	}
	checks := w.User().Orders.Checks(order.Project)
	agent := kit.Column(12,
		k.Labelled("Author", kit.Row(14, kit.Grow(k.Choice(&d.cli)), kit.Fit(k.Checkbox(&d.skip, "Skip Permissions")))),
		k.Labelled("Custom CLI Arguments", k.Field(&d.flags, "Optional, such as --model")))
	body := kit.Column(12,
		k.Labelled("Title", k.Field(&d.title, "")),
		k.Labelled(kit.LengthCaption("Objective", d.objective.Text(), objectiveRows), k.Field(&d.objective, "")),
		kit.SideBySide(
			k.Labelled(fmt.Sprintf("Allowed paths, one a line (%d)", len(kit.NonBlankLines(d.paths.Text()))), k.Field(&d.paths, "src/invoice")),
			kit.Column(6, checkList(w, checks), kit.Row(8,
				kit.Grow(k.Label("They run the author's code, as you").Small().In(k.Faint).Layout), kit.Fit(k.Button(&d.editChecks, "Edit checks…"))))),
		kit.SideBySide(k.Labelled("Base branch", k.Field(&d.base, "")), k.Labelled("After these are merged", k.Field(&d.after, "WO-1, WO-2")),
			k.Labelled("Corrections allowed", k.Field(&d.corrections, ""))),
		kit.If(orderlook.Author(w, order) == nil, agent),
	)
	if !w.Form(gtx, d, &d.modal, body) {
		return
	}
	corrections, err := strconv.Atoi(strings.TrimSpace(d.corrections.Text()))
	if err != nil {
		corrections = -1 // which is refused with the range
	}
	brief := orders.Brief{
		Title: d.title.Text(), Objective: d.objective.Text(), Paths: kit.NonBlankLines(d.paths.Text()), Base: d.base.Text(),
		Kind: d.clis[d.cli.Index].Kind, MaxCorrections: corrections,
		DependsOn: strings.FieldsFunc(d.after.Text(), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }),
	}
	terms := orders.Terms{Checks: checks, Flags: strings.TrimSpace(d.flags.Text()), SkipPermissions: d.skip.Checked}
	w.Submit(d, &d.modal, func() error { return w.User().Orders.Admit(order.Project, order.ID, brief, terms) })
}
