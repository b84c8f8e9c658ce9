// Package followup lets the user queue a message for a busy agent from its own pane, and edit it or take it back.
package followup

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

// listed keeps a long queue from burying the terminal. Messages has them all.
const listed = 3

type followUps struct {
	w shell.Host
	// bars are by panel. One outlives its pane, as it holds a draft.
	bars map[string]*bar
}

// bar is the foot of one agent's pane.
type bar struct {
	w     shell.Host
	panel string
	field kit.Field
	// writing is set while the field shows, and takesKeyboard until it has had the keyboard.
	writing, takesKeyboard bool
	// editing are the follow-ups that are in the field, and out of the queue meanwhile. draft is
	// what the field would hold without them.
	editing []bus.Message
	draft   string
	// listing is set from when a follow-up has to wait until none is queued. A bar that
	// came or went while a message was being typed would resize the terminal under it.
	listing bool
	stored  shell.StoredText

	err           error
	queue, cancel kit.Button
	buttons       kit.Buttons
}

func Feature(w shell.Host) shell.Feature {
	f := &followUps{w: w, bars: map[string]*bar{}}
	live := func() bool { return w.FocusedPanel() != nil && w.FocusedPanel().IsLiveAgent() }
	some := func() bool { return live() && len(queued(w.FocusedPanel())) > 0 }
	onLast := func(act func(*bar, bus.Message)) func(layout.Context) {
		return shell.Act(func() {
			all := queued(w.FocusedPanel())
			act(f.of(w.FocusedPanel()), all[len(all)-1])
		})
	}
	return shell.Feature{
		PaneBar: func(p *api.Panel) layout.Widget {
			if !p.IsAgent() {
				return nil
			}
			return f.of(p).widget(p)
		},
		Commands: []shell.Command{
			{ID: "follow_up", Title: "Queue a follow-up", Key: "Ctrl+Alt+Shift+Enter", When: live, OfPanel: true, Run: shell.Act(func() { f.of(w.FocusedPanel()).write() })},
			{ID: "edit_follow_up", Title: "Edit the last follow-up", When: some, OfPanel: true, Run: onLast((*bar).edit)},
			{ID: "take_back_follow_up", Title: "Take back the last follow-up", When: some, OfPanel: true, Run: onLast((*bar).takeBack)},
		},
	}
}

func (f *followUps) of(p *api.Panel) *bar {
	if f.bars[p.ID] == nil {
		for id := range f.bars {
			if f.w.Snapshot().Panel(id) == nil {
				delete(f.bars, id)
			}
		}
		f.bars[p.ID] = &bar{w: f.w, panel: p.ID, field: kit.Field{Rows: 3}}
		f.bars[p.ID].load()
	}
	return f.bars[p.ID]
}

// queued lists the user's own messages that wait for p. One at a gate is a question, and has a bar of its own.
func queued(p *api.Panel) []bus.Message {
	return slices.DeleteFunc(slices.Clone(p.Queue), func(m bus.Message) bool { return m.From != bus.User || m.Gate != bus.NoGate })
}

func (b *bar) write() { b.writing, b.takesKeyboard, b.err = true, true, nil }

func joined(first, second string) string { return strings.TrimSpace(first + "\n\n" + second) }

// withdraw takes a message out of the queue, and puts its text after the draft so that nothing is lost.
func (b *bar) withdraw(m bus.Message, then func()) {
	whole := joined(b.field.Text(), m.Text)
	b.w.DoThenType("Taking it back", func() error {
		if err := b.w.User().Messages.Drop(m.Number); err != nil {
			return err
		}
		_ = b.w.User().Tasks.KeepFollowUp(b.panel, whole) // The window may close before it hears of this. If not, store tries again.
		return nil
	}, func(err error) {
		if b.w.Kit().Report(err) {
			if len(b.editing) == 0 {
				b.draft = b.field.Text()
			}
			b.field.SetText(joined(b.field.Text(), m.Text))
			b.field.SetCaret(b.field.Len(), b.field.Len())
			b.store()
			then()
		}
	})
}

func (b *bar) edit(m bus.Message) {
	b.withdraw(m, func() {
		b.editing = append(b.editing, m)
		b.write()
	})
}

func (b *bar) takeBack(m bus.Message) {
	b.withdraw(m, func() {
		b.draft = joined(b.draft, m.Text)
		b.w.Kit().Toast("Taken back. Its text is in the box, which " + b.w.Shortcut("follow_up") + " opens.")
	})
}

func (b *bar) send(text string) {
	b.w.DoThenType("Queueing", func() error {
		_, err := b.w.User().Messages.Send(context.Background(), b.panel, text, false)
		return err
	}, func(err error) {
		if b.err = err; err == nil {
			b.writing, b.editing = false, nil
			b.field.SetText("")
			b.store()
		}
	})
}

// leave closes the field. An edit that is given up puts the follow-ups back as they were, and keeps the draft.
func (b *bar) leave() {
	if len(b.editing) == 0 {
		b.writing = false
		return
	}
	left := slices.SortedFunc(slices.Values(b.editing), func(x, y bus.Message) int { return x.Number - y.Number })
	b.w.DoThenType("Queueing", func() error {
		for ; len(left) > 0; left = left[1:] {
			if _, err := b.w.User().Messages.Send(context.Background(), b.panel, left[0].Text, false); err != nil {
				return err
			}
		}
		return nil
	}, func(err error) {
		// What cannot go back joins the draft, so that the next Esc closes the field.
		for _, m := range left {
			b.draft = joined(b.draft, m.Text)
		}
		b.err, b.writing, b.editing = err, err != nil, nil
		b.field.SetText(b.draft)
		b.store()
		b.field.SetCaret(b.field.Len(), b.field.Len())
	})
}

func (b *bar) takeKeys(gtx layout.Context, waiting []bus.Message) {
	tag := b.field.Tag()
	pressed := kit.LastPress(gtx, key.Filter{Focus: tag, Name: key.NameEscape},
		key.Filter{Focus: tag, Name: key.NameReturn, Required: key.ModShortcut}, key.Filter{Focus: tag, Name: key.NameEnter, Required: key.ModShortcut})
	switch {
	case b.cancel.Clicked(gtx) || pressed.Name == key.NameEscape:
		b.leave()
		kit.Refresh(gtx)
	case b.queue.Clicked(gtx) || pressed.Name != "":
		b.send(b.field.Text())
	case b.field.Len() == 0 && len(waiting) > 0 && kit.LastPress(gtx, key.Filter{Focus: tag, Name: key.NameUpArrow}).Name != "":
		b.edit(waiting[len(waiting)-1])
	}
}

func (b *bar) widget(p *api.Panel) layout.Widget {
	waiting := queued(p)
	held := p.Status == status.Working || p.Status.NeedsUser() || len(waiting) > 0 && time.Since(waiting[0].Sent) > time.Second
	if b.listing = len(waiting) > 0 && (b.listing || held); !b.listing && !b.writing {
		return nil
	}
	return func(gtx layout.Context) layout.Dimensions {
		k := b.w.Kit()
		defer b.buttons.Sweep()
		if b.writing {
			b.takeKeys(gtx, waiting)
		}
		var rows []layout.Widget
		if earlier := len(waiting) - listed; earlier > 0 {
			rows = append(rows, k.Label(kit.Counted(earlier, "earlier follow-up")+" in Messages").Small().Muted().Layout)
		}
		for _, m := range waiting[max(0, len(waiting)-listed):] {
			rows = append(rows, b.row(gtx, m))
		}
		if b.writing {
			rows = append(rows, b.composer)
		}
		defer b.store() // The field takes its keys as it is laid out.
		return k.Strip(k.Surface, k.Border, kit.Column(4, rows...))(gtx)
	}
}

func (b *bar) row(gtx layout.Context, m bus.Message) layout.Widget {
	k, number := b.w.Kit(), strconv.Itoa(m.Number)
	edit, takeBack := b.buttons.Get("edit "+number), b.buttons.Get("take back "+number)
	if edit.Clicked(gtx) {
		b.edit(m)
	}
	if takeBack.Clicked(gtx) {
		b.takeBack(m)
	}
	link := func(button *kit.Button, text string) layout.FlexChild {
		return kit.Fit(k.Item(button, false, kit.Pad(6, 3, k.Label(text).Small().In(k.Accent).Layout)))
	}
	text := kit.Row(8, kit.Fit(k.Label(status.Headline(m.Text)).Layout), kit.Grow(k.Label(strings.TrimSuffix("Queued: "+strings.ReplaceAll(m.Note, m.To.Name, "the agent"), ": ")).Small().Muted().Layout))
	return kit.Row(4, kit.Fit(k.Mark(kit.MarkDots, k.Accent)), kit.Grow(text), link(edit, "Edit"), link(takeBack, "Take back"))
}

func (b *bar) composer(gtx layout.Context) layout.Dimensions {
	k := b.w.Kit()
	if b.takesKeyboard {
		b.takesKeyboard = false
		b.field.Focus(gtx)
	}
	note := "Not queued yet."
	if len(b.editing) > 0 {
		note = "It is out of the queue while you edit it."
	}
	return kit.Column(6, k.Field(&b.field, "Follow-up. It waits until the agent is free."), k.Problem(b.err), kit.Row(8,
		kit.Grow(k.Label(note).Small().Muted().Layout),
		kit.Fit(k.Tip(&b.cancel, "Cancel", "Esc", k.Button(&b.cancel, "Cancel"))),
		kit.Fit(k.Primary(&b.queue, "Queue  "+kit.ConfirmKey(), k.Accent))))(gtx)
}
