package browser

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"slices"

	"gioui.org/layout"
	"gioui.org/op/paint"
	"gioui.org/widget"

	"quay/agents/bus"
	"quay/panels/api"
	"quay/panels/browser"
	"quay/ui/kit"
	"quay/ui/shell"
)

// sendDialog shows all that an agent would be sent of a page, and takes the user's sentence about it.
type sendDialog struct {
	w        shell.Host
	modal    kit.Modal
	report   browser.Report
	picture  *widget.Image // nil for a report that has none
	sentence kit.Field
	agents   []*api.Panel
	agent    kit.Choice
	message  kit.TextBlock
}

// showAgent opens that dialog for the report that gather makes, which may block.
func showAgent(w shell.Host, from *api.Panel, gather func() (browser.Report, error)) {
	d := &sendDialog{w: w, agents: api.Filter(w.ProjectByID(from.Project).Panels, (*api.Panel).IsLiveAgent)}
	if len(d.agents) == 0 {
		w.Report(errors.New("No agent is running in this project. Start one first."))
		return
	}
	d.agent = agentChoice(w, from, d.agents)
	w.DoThenOpen("Reading the page", func() (err error) {
		if d.report, err = gather(); err != nil || d.report.Picture == nil {
			return err
		}
		picture, err := png.Decode(bytes.NewReader(d.report.Picture))
		if err == nil {
			d.picture = &widget.Image{Src: paint.NewImageOp(picture), Fit: widget.ScaleDown, Position: layout.W}
		}
		return err
	}, func() {
		d.modal = kit.Modal{Title: "Show an agent " + d.report.Subject, Confirm: "Send", Width: 720, Focus: d.sentence.Tag()}
		d.modal.Footer = w.Kit().Label("Sending does not let the agent read or drive the page.").Small().Muted().Layout
		w.OpenDialog(d)
	})
}

// agentChoice starts at the agent that has most to do with a page: its driver, the one whose server it shows, or its opener.
func agentChoice(w shell.Host, page *api.Panel, agents []*api.Panel) (choice kit.Choice) {
	likely := []string{page.Driver}
	if server := w.Snapshot().ServerOf(page); server != nil {
		if task := w.Snapshot().TaskBehind(server); task != nil {
			likely = append(likely, task.ID)
		}
	}
	for _, id := range slices.Backward(append(likely, page.Opener)) {
		if at := slices.IndexFunc(agents, func(p *api.Panel) bool { return p.ID == id }); at >= 0 {
			choice.Index = at
		}
	}
	for _, agent := range agents {
		choice.Options = append(choice.Options, kit.Option{Text: agent.Name})
	}
	return choice
}

func (d *sendDialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	d.agent.Changed(gtx)
	d.sentence.Changed(gtx)
	d.message.Set(d.report.Message(d.sentence.Text()), false)
	d.message.Scroll.Page(gtx)
	var picture layout.Widget
	if d.picture != nil {
		d.picture.Scale = 1 / gtx.Metric.PxPerDp
		picture = kit.MaxHeight(180, func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Min.Y = 0
			return d.picture.Layout(gtx)
		})
	}
	body := kit.Column(12,
		k.Field(&d.sentence, "What should the agent do?"),
		k.Labelled("To", k.Choice(&d.agent)),
		k.Labelled("What will be sent", kit.Column(8, picture, kit.MaxHeight(260, k.TextBlock(&d.message)))),
	)
	if w.Form(gtx, d, &d.modal, body) {
		d.send(d.agents[d.agent.Index], d.report.Message(d.sentence.Text()))
	}
}

func (d *sendDialog) send(to *api.Panel, text string) {
	w := d.w
	w.Submit(d, &d.modal, func() error {
		result, err := w.User().Pictures.Send(context.Background(), to.ID, text, d.report.Picture)
		switch {
		case err != nil:
			return err
		case result.Stage == bus.Failed:
			return errors.New(result.Sentence())
		}
		w.Post(func() { w.Kit().Toast(result.Sentence()) })
		return nil
	})
}

// togglePointing and toggleRegion start the two ways of choosing what to show, of which one runs at a time.
func (b *browserBody) togglePointing(gtx layout.Context) {
	b.view.ChooseRegion(false)
	b.page().Point(!b.page().State().Pointing)
	b.view.Focus(gtx)
}

func (b *browserBody) toggleRegion(gtx layout.Context) {
	b.page().Point(false)
	b.view.ChooseRegion(!b.view.ChoosingRegion())
	b.view.Focus(gtx)
}

// takeChoice follows the user's click or key on an element or a region.
func (b *browserBody) takeChoice(p *api.Panel) {
	page := b.page()
	if element := page.State().Pointed; element != nil {
		page.Point(false)
		showAgent(b.w, p, func() (browser.Report, error) { return element.Report(context.Background()) })
	}
	if region, chosen := b.view.TakeRegion(); chosen {
		showAgent(b.w, p, func() (browser.Report, error) { return page.Screenshot(context.Background(), region) })
	}
}

// choiceHint says how to go on while the user is choosing, and is nil otherwise.
func (b *browserBody) choiceHint(page browser.State) layout.Widget {
	k, hint := b.w.Kit(), "Click an element. Tab and Enter choose by key, and Esc cancels."
	if b.view.ChoosingRegion() {
		hint = "Drag over a region. A click or Enter takes the whole page, and Esc cancels."
	} else if !page.Pointing {
		return nil
	}
	return k.Boxed(kit.Box{Fill: k.Accent}, kit.Pad(8, 4, k.Label(hint).Small().In(k.OnAccent).Wrap().Layout))
}
