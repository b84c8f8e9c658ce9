package ui

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels"
	"quay/ui/kit"
)

// messagesView shows one project's trail, and sends the user's own messages. Each project has its own, so
// that neither a draft nor its recipient follows the user to another.
type messagesView struct {
	w       *Window
	project string
	// trail is read again for each new snapshot.
	trail   []bus.Message
	trailOf *panels.Snapshot
	scroll  kit.Scroll
	buttons buttons

	// target is a panel's id, or "" for every agent. An id, unlike a position, cannot come to mean another agent.
	target  string
	targets kit.Choice
	text    kit.Field
	send    kit.Button
	sending bool
	err     error
}

func messagesFeature(w *Window) feature {
	views := map[string]*messagesView{}
	shown := func() *messagesView {
		if views[w.project.ID] == nil {
			m := &messagesView{w: w, project: w.project.ID}
			m.text.Rows, m.scroll.ScrollToEnd = 3, true
			views[m.project] = m
		}
		return views[w.project.ID]
	}
	v := &view{title: "Messages", icon: icons.ActionSwapHoriz, command: "messages"}
	v.focus = func(gtx layout.Context) { shown().text.Focus(gtx) }
	v.content = func(gtx layout.Context) layout.Dimensions { return shown().layout(gtx) }
	v.badge = func() string {
		if w.project.Messages == 0 {
			return ""
		}
		return strconv.Itoa(w.project.Messages)
	}
	// A message at a gate is answered in its pane's bar, which says what is being asked.
	held := func() bool {
		p := w.snapshot.Focused()
		return p != nil && len(p.Queue) > 0 && p.Queue[0].Gate == bus.NoGate
	}
	onHeld := func(action func(bus.Message)) func(layout.Context) {
		return act(func() { action(w.snapshot.Focused().Queue[0]) })
	}
	return feature{view: v, commands: []command{
		{id: "messages", title: "Messages", key: "Ctrl+Shift+I", when: w.hasProject, run: act(func() {
			if p, m := w.focusedPanel(), shown(); p != nil && isLiveAgent(p) && m.text.Len() == 0 {
				m.target = p.ID
			}
			w.toggleView(v)
		})},
		{id: "deliver_message", title: "Deliver this panel's held message", when: held, run: onHeld(w.deliver), ofPanel: true},
		{id: "drop_message", title: "Drop this panel's held message", when: held, run: onHeld(w.drop), ofPanel: true},
	}}
}

// deliver says so if the message must still wait, because nothing else would show that it was heard.
func (w *Window) deliver(m bus.Message) {
	target := w.snapshot.Panel(m.To.ID)
	if w.kit.Report(w.workspace.DeliverMessage(m.Number)) && target != nil && (target.Status == status.Working || target.Status == status.Waiting) {
		w.kit.Toast("It will be typed as soon as " + m.To.Name + " can safely take it.")
	}
}

func (w *Window) drop(m bus.Message) { w.kit.Report(w.workspace.DropMessage(m.Number)) }

func isLiveAgent(p *panels.Panel) bool { return p.Level != agents.OffBus && p.Status != status.Exited }

func (m *messagesView) layout(gtx layout.Context) layout.Dimensions {
	w, k := m.w, m.w.kit
	if m.trailOf != w.snapshot {
		m.trail, m.trailOf = w.workspace.Trail(m.project), w.snapshot
	}
	defer m.buttons.sweep()
	m.scroll.Page(gtx)
	trail := k.Scroll(&m.scroll, len(m.trail), func(i int) layout.Widget { return m.row(m.trail[i]) })
	if len(m.trail) == 0 {
		trail = k.Empty("No messages yet", "Ask an agent to have another review its work, or write to one below. Each message shows here, with its answer.")
	}
	return kit.Stack(0, kit.Grow(trail), kit.Fit(w.strip(k.Surface, k.Border, m.composer)))(gtx)
}

// excerpt bounds the work of laying out a text of which only the first lines show.
func excerpt(text string) string {
	const bytes = 1200
	if len(text) > bytes {
		return strings.ToValidUTF8(text[:bytes], "") + "…"
	}
	return text
}

func (m *messagesView) row(message bus.Message) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		w, k, number := m.w, m.w.kit, strconv.Itoa(message.Number)
		open, deliver, drop := m.buttons.get(number), m.buttons.get("deliver "+number), m.buttons.get("drop "+number)
		between := message.From.Name + " → " + message.To.Name
		if open.Clicked(gtx) {
			whole := message.Text
			if message.Reply != "" {
				whole += "\n\n" + message.To.Name + " answered:\n\n" + message.Reply
			}
			w.openReader("#"+number+"  "+between, whole, false)
		}
		if deliver.Clicked(gtx) {
			w.deliver(message)
		}
		if drop.Clicked(gtx) {
			w.drop(message)
		}

		mark, c := kit.MarkRing, k.Muted
		switch {
		case message.Gate != bus.NoGate:
			mark, c = kit.MarkTriangle, k.Warning
		case message.Stage == bus.Queued:
			mark, c = kit.MarkDots, k.Accent
		case message.Stage == bus.Answered:
			mark, c = kit.MarkCheck, k.Success
		case message.Stage == bus.Failed:
			mark, c = kit.MarkCross, k.Danger
		}
		stage, stamp := string(message.Stage), "#"+number+"  "+message.Sent.Format("15:04:05")
		if message.Note != "" {
			stage += ": " + message.Note
		}
		if message.ReplyTo != 0 {
			stamp = fmt.Sprintf("answers #%d  ·  %s", message.ReplyTo, stamp)
		}
		state := k.Label(stage).Small().In(c).Wrap().Layout
		if message.Stage == bus.Queued {
			yes, no := messageAnswers(message)
			state = besideOrAbove(state, kit.Flow(8, k.Button(drop, no), k.Primary(deliver, yes, c)))
		}
		reply := kit.Wide(k.Boxed(kit.Box{Fill: k.Surface, Radius: 5}, kit.Pad(10, 6, k.Label(excerpt(message.Reply)).Lines(4).Layout)))
		texts := kit.Column(6, kit.Wide(k.Label(excerpt(message.Text)).Lines(4).Layout), kit.If(message.Reply != "", reply))
		return kit.Column(0, kit.Rule(k.Border), kit.Pad(14, 10, kit.Column(1,
			kit.Row(6, kit.Fit(k.Mark(mark, c)), kit.Grow(k.Label(between).Bold().Layout), kit.Fit(k.Label(stamp).Small().In(k.Faint).Layout)),
			kit.Inset(layout.Inset{Left: kit.IconSize}, kit.Column(2, k.Tip(open, "Read it in full", "", k.Item(open.Tabbed(), false, kit.Pad(6, 3, texts))), kit.Pad(6, 0, state))),
		)))(gtx)
	}
}

func (m *messagesView) composer(gtx layout.Context) layout.Dimensions {
	w, k := m.w, m.w.kit
	ids, names := []string{""}, []string{"Everyone"}
	for _, p := range w.project.Panels {
		if isLiveAgent(p) || p.ID == m.target {
			ids, names = append(ids, p.ID), append(names, p.Name)
		}
	}
	// A target that has gone stays chosen: a message for one agent must not turn into a broadcast.
	if !slices.Contains(ids, m.target) {
		ids, names = append(ids, m.target), append(names, "(not in this project)")
	}
	m.targets.Options, m.targets.Index = kit.Options(names...), slices.Index(ids, m.target)
	if m.targets.Changed(gtx) {
		m.target, m.err = ids[m.targets.Index], nil
	}
	entered := kit.LastPress(gtx, key.Filter{Name: key.NameReturn, Required: key.ModShortcut}, key.Filter{Name: key.NameEnter, Required: key.ModShortcut}).Name != ""
	if (m.send.Clicked(gtx) || entered) && !m.sending {
		m.submit()
	}
	verb := "Send"
	if m.target == "" {
		verb = "Broadcast"
	}
	hint := ""
	if len(ids) == 1 {
		hint = "No agent is running here. " + w.shortcut("new_terminal") + " starts one."
	} else if len(m.trail) > 0 {
		hint = "Shift+Tab goes back to the messages"
	}
	return kit.Column(8,
		kit.Row(10, kit.Fit(k.Label("To").Muted().Layout), kit.Grow(k.Choice(&m.targets))),
		k.Field(&m.text, "Write a message. It is typed into the agent's input box once the agent is free."),
		k.Problem(m.err),
		kit.Row(10, kit.Grow(k.Label(hint).Small().In(k.Faint).Layout), kit.Fit(k.Label(kit.ConfirmKey()).Small().In(k.Faint).Layout), kit.Fit(k.Primary(&m.send, verb, k.Accent))),
	)(gtx)
}

func (m *messagesView) submit() {
	workspace, project, target, text := m.w.workspace, m.project, m.target, m.text.Text()
	m.sending = true
	m.w.doThenType("Sending", func() (err error) {
		if target == "" {
			_, err = workspace.Broadcast(panels.ByUser, project, text)
		} else {
			_, err = workspace.Send(context.Background(), panels.ByUser, target, text, false)
		}
		return err
	}, func(err error) {
		if m.sending, m.err = false, err; err == nil {
			m.text.SetText("")
			m.scroll.Position.BeforeEnd = false
		}
	})
}
