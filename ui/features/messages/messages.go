// Package messages shows what agents have sent each other, and sends the user's own messages.
package messages

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

// messagesView shows one project's trail, and sends the user's own messages. Each project has its own, so
// that neither a draft nor its recipient follows the user to another.
type messagesView struct {
	w       shell.Host
	project string
	// trail is read again for each new revision of the workspace.
	trail   []bus.Message
	trailOf int
	scroll  kit.Scroll
	buttons kit.Buttons

	// target is a panel's id, or "" for every agent. An id, unlike a position, cannot come to mean another agent.
	target  string
	targets kit.Choice
	text    kit.Field
	send    kit.Button
	sending bool
	err     error
}

func Feature(w shell.Host) shell.Feature {
	views := map[string]*messagesView{}
	shown := func() *messagesView {
		if views[w.Project().ID] == nil {
			m := &messagesView{w: w, project: w.Project().ID, trailOf: -1}
			m.text.Rows, m.scroll.ScrollToEnd = 3, true
			views[m.project] = m
		}
		return views[w.Project().ID]
	}
	v := &shell.View{Title: "Messages", Icon: icons.ActionSwapHoriz, Command: "messages"}
	v.Focus = func(gtx layout.Context) { shown().text.Focus(gtx) }
	v.Content = func(gtx layout.Context) layout.Dimensions { return shown().layout(gtx) }
	v.Badge = func() string {
		if w.Project().Messages == 0 {
			return ""
		}
		return strconv.Itoa(w.Project().Messages)
	}
	// A message at a gate is answered in its pane's bar, which says what is being asked.
	held := func() bool {
		p := w.Snapshot().Focused()
		return p != nil && len(p.Queue) > 0 && p.Queue[0].Gate == bus.NoGate
	}
	onHeld := func(action func(bus.Message)) func(layout.Context) {
		return shell.Act(func() { action(w.Snapshot().Focused().Queue[0]) })
	}
	return shell.Feature{View: v, Describe: describeQueue, Commands: []shell.Command{
		{ID: "messages", Title: "Messages", Key: "Ctrl+Shift+I", When: w.HasProject, Run: shell.Act(func() {
			if p, m := w.FocusedPanel(), shown(); p != nil && shell.IsLiveAgent(p) && m.text.Len() == 0 {
				m.target = p.ID
			}
			shell.ToggleView(w, v)
		})},
		{ID: "deliver_message", Title: "Deliver this panel's held message", When: held, Run: onHeld(func(m bus.Message) { deliverMessage(w, m) }), OfPanel: true},
		{ID: "drop_message", Title: "Drop this panel's held message", When: held, Run: onHeld(func(m bus.Message) { dropMessage(w, m) }), OfPanel: true},
	}}
}

// deliverMessage says so if the message must still wait, because nothing else would show that it was heard.
func deliverMessage(w shell.Host, m bus.Message) {
	target := w.Snapshot().Panel(m.To.ID)
	if w.Kit().Report(w.User().Messages.Deliver(m.Number)) && target != nil && (target.Status == status.Working || target.Status == status.Waiting) {
		w.Kit().Toast("It will be typed as soon as " + m.To.Name + " can safely take it.")
	}
}

func dropMessage(w shell.Host, m bus.Message) { w.Kit().Report(w.User().Messages.Drop(m.Number)) }

func (m *messagesView) layout(gtx layout.Context) layout.Dimensions {
	w, k := m.w, m.w.Kit()
	if m.trailOf != w.Revision() {
		m.trail, m.trailOf = w.User().Messages.Trail(m.project), w.Revision()
	}
	defer m.buttons.Sweep()
	m.scroll.Page(gtx)
	trail := k.Scroll(&m.scroll, len(m.trail), func(i int) layout.Widget { return m.row(m.trail[i]) })
	if len(m.trail) == 0 {
		trail = k.Empty("No messages yet", "Ask an agent to have another review its work, or write to one below. Each message shows here, with its answer.")
	}
	return kit.Stack(0, kit.Grow(trail), kit.Fit(k.Strip(k.Surface, k.Border, m.composer)))(gtx)
}

func (m *messagesView) row(message bus.Message) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		w, k, number := m.w, m.w.Kit(), strconv.Itoa(message.Number)
		open, deliver, drop := m.buttons.Get(number), m.buttons.Get("deliver "+number), m.buttons.Get("drop "+number)
		between := message.From.Name + " → " + message.To.Name
		if open.Clicked(gtx) {
			whole := message.Text
			if message.Reply != "" {
				whole += "\n\n" + message.To.Name + " answered:\n\n" + message.Reply
			}
			shell.OpenReader(w, "#"+number+"  "+between, whole, false)
		}
		if deliver.Clicked(gtx) {
			deliverMessage(w, message)
		}
		if drop.Clicked(gtx) {
			dropMessage(w, message)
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
			yes, no := shell.MessageAnswers(message)
			state = kit.BesideOrAbove(state, kit.Flow(8, k.Button(drop, no), k.Primary(deliver, yes, c)))
		}
		reply := kit.Wide(k.Boxed(kit.Box{Fill: k.Surface, Radius: 5}, kit.Pad(10, 6, k.Label(kit.Excerpt(message.Reply)).Lines(4).Layout)))
		texts := kit.Column(6, kit.Wide(k.Label(kit.Excerpt(message.Text)).Lines(4).Layout), kit.If(message.Reply != "", reply))
		return kit.Column(0, kit.Rule(k.Border), kit.Pad(14, 10, kit.Column(1,
			kit.Row(6, kit.Fit(k.Mark(mark, c)), kit.Grow(k.Label(between).Bold().Layout), kit.Fit(k.Label(stamp).Small().In(k.Faint).Layout)),
			kit.Inset(layout.Inset{Left: kit.IconSize}, kit.Column(2, k.Tip(open, "Read it in full", "", k.Item(open.Tabbed(), false, kit.Pad(6, 3, texts))), kit.Pad(6, 0, state))),
		)))(gtx)
	}
}

func (m *messagesView) composer(gtx layout.Context) layout.Dimensions {
	w, k := m.w, m.w.Kit()
	ids, names := []string{""}, []string{"Everyone"}
	for _, p := range w.Project().Panels {
		if shell.IsLiveAgent(p) || p.ID == m.target {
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
		hint = "No agent is running here. " + w.Shortcut("new_terminal") + " starts one."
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
	user, project, target, text := m.w.User(), m.project, m.target, m.text.Text()
	m.sending = true
	m.w.DoThenType("Sending", func() (err error) {
		if target == "" {
			_, err = user.Messages.Broadcast(project, text)
		} else {
			_, err = user.Messages.Send(context.Background(), target, text, false)
		}
		return err
	}, func(err error) {
		if m.sending, m.err = false, err; err == nil {
			m.text.SetText("")
			m.scroll.Position.BeforeEnd = false
		}
	})
}

// describeQueue says how many messages wait for p, and why the first does.
func describeQueue(p *api.Panel, look *shell.PanelLook) {
	if len(p.Queue) == 0 {
		return
	}
	text := kit.Counted(len(p.Queue), "message") + " queued"
	if why := p.Queue[0].Note; why != "" {
		text += ": " + why
	}
	look.Link = shell.PanelLink{Text: text, Tip: text + ". Deliver or drop it in Messages.", Command: "messages"}
}
