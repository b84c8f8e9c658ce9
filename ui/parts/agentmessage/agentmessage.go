// Package agentmessage is the dialog in which the user edits a message that Quay has drafted, and chooses its agent.
package agentmessage

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

// Offer is a message for one of a project's agents.
type Offer struct {
	Modal kit.Modal
	// Why, if set, is a warning above it.
	Why, Text string
	// At first it is addressed to the agent Panel, or else to one that works in Checkout.
	Project, Checkout, Panel string
	// Sent is called on the frame loop.
	Sent func()
}

// Dialog shows an Offer.
type Dialog struct {
	Offer
	w       shell.Host
	live    []*api.Panel
	to      kit.Choice
	message kit.Field
}

// Open is for the user's own key or click.
func Open(w shell.Host, offer Offer) {
	project := w.ProjectByID(offer.Project)
	d := &Dialog{Offer: offer, w: w, live: slices.DeleteFunc(slices.Clone(project.Panels), func(p *api.Panel) bool { return !shell.IsLiveAgent(p) })}
	d.message.Rows = 12
	d.message.SetText(offer.Text)
	order, _ := project.Orders.At(offer.Checkout)
	best := 0
	for i, p := range d.live {
		claim := 0
		if cmp.Or(p.Worktree, p.Project) == offer.Checkout {
			switch p.ID {
			case order.Author.Panel:
				claim = 3
			case cmp.Or(offer.Panel, project.Focused):
				claim = 2
			default:
				claim = 1
			}
		}
		if d.to.Options = append(d.to.Options, kit.Option{Text: p.Name, Dim: claim == 0}); claim > best {
			d.to.Index, best = i, claim
		}
	}
	if d.Modal.Width, d.Modal.Focus = 680, d.message.Tag(); len(d.live) == 0 {
		d.Modal.Confirm, d.Modal.Err = "", errors.New("No agent is running in this project. Start one, then come back.")
	}
	w.OpenDialog(d)
}

// Layout implements shell.Dialog.
func (d *Dialog) Layout(gtx layout.Context) {
	w, k, hasAgent := d.w, d.w.Kit(), len(d.live) > 0
	body := kit.Column(12, kit.If(d.Why != "", k.Label(d.Why).In(k.Warning).Wrap().Layout),
		kit.If(hasAgent, k.Labelled("To", k.Choice(&d.to))),
		kit.If(hasAgent && d.to.Options[d.to.Index].Dim, k.Label("That agent works in another checkout.").Small().In(k.Warning).Layout),
		k.Labelled(kit.LengthCaption("Message", d.message.Text(), 12), k.Field(&d.message, "")))
	if !w.Form(gtx, d, &d.Modal, body) || !hasAgent {
		return
	}
	target, text := d.live[d.to.Index], d.message.Text()
	w.Submit(d, &d.Modal, func() error {
		result, err := w.User().Messages.Send(context.Background(), target.ID, text, false)
		if err == nil {
			w.Post(func() {
				if d.Sent(); result.Note != "" {
					k.Toast(result.Sentence())
				} else {
					k.Toast("Sent to " + target.Name + ".")
				}
			})
		}
		return err
	})
}
