package overview

import (
	"context"
	"errors"
	"maps"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
	"quay/ui/kit"
)

// replies are the drafts, by panel, so that none can go to another agent than the one that it was written to.
type replies map[string]*kit.Field

func (r *replies) of(panel string) *kit.Field {
	if *r == nil {
		*r = replies{}
	}
	if (*r)[panel] == nil {
		(*r)[panel] = &kit.Field{Rows: 2}
	}
	return (*r)[panel]
}

func (r *replies) forgetClosed(snapshot *api.Snapshot) {
	maps.DeleteFunc(*r, func(panel string, _ *kit.Field) bool { return snapshot.Panel(panel) == nil })
}

func (o *overview) replyBox(p *api.Panel) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		k, field, send := o.w.Kit(), o.replies.of(p.ID), o.buttons.Get("send")
		tag := field.Tag()
		pressed := kit.LastPress(gtx, key.Filter{Focus: tag, Name: key.NameEscape}, key.Filter{Focus: tag, Name: key.NameTab, Optional: key.ModShift},
			key.Filter{Focus: tag, Name: key.NameReturn, Required: key.ModShortcut}, key.Filter{Focus: tag, Name: key.NameEnter, Required: key.ModShortcut}).Name
		if send.Clicked(gtx) || pressed == key.NameReturn || pressed == key.NameEnter {
			o.sendReply(p, field)
			o.enter(gtx, inList)
		} else if pressed != "" {
			o.enter(gtx, inList)
		}
		box := kit.Box{Edge: k.Outline, Radius: 6}
		if gtx.Focused(tag) {
			box.Edge = k.Accent
		}
		label := k.Label("Send  " + kit.ShortcutWith("Enter")).Small().Muted()
		return k.Boxed(box, kit.Pad(8, 5, kit.Row(6, kit.Grow(k.BareField(field, replyHint(p))), kit.Fit(k.Item(send, false, kit.Pad(6, 4, label.Layout))))))(gtx)
	}
}

func replyHint(p *api.Panel) string {
	switch p.Status {
	case status.Waiting:
		return "Reply. It waits until you have answered the dialog above."
	case status.Working, status.Starting:
		return "Reply. It waits until the agent is free."
	}
	return "Reply to " + p.Name
}

func (o *overview) sendReply(p *api.Panel, field *kit.Field) {
	text, messages := kit.Trimmed(field), o.w.User().Messages
	if text == "" {
		return
	}
	field.SetText("")
	o.w.DoThen(func() error {
		sent, err := messages.Send(context.Background(), p.ID, text, false)
		switch {
		case err == nil && sent.Stage == bus.Failed:
			return errors.New(sent.Sentence())
		case err == nil && p.Status == status.Error:
			// A failed turn holds messages until the user has seen it, and this one is their answer to it.
			_ = messages.Deliver(sent.Number) // It may have been typed already.
		}
		return err
	}, func(err error) {
		if !o.w.Kit().Report(err) {
			field.SetText(strings.TrimSpace(text + "\n" + field.Text()))
		}
	})
}
