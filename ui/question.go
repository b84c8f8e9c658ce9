package ui

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"gioui.org/layout"

	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels"
	"quay/ui/kit"
)

// A question is an approval, or a message held at a gate, as a pane's bar puts it to the user.
type question struct {
	id questionID
	// lead and subject make one line; detail is the whole command, diff or message.
	lead, subject, detail string
	isDiff                bool
	// note says what the answers mean, where that is not plain.
	note    string
	yes, no string
	always  bool
}

// questionID holds an approval's id or a message's number. Its zero value is no question.
type questionID struct{ approval, message int }

// questionFor returns the first thing that p asks of the user.
func questionFor(p *panels.Panel) question {
	if len(p.Approvals) > 0 {
		a := p.Approvals[0]
		q := question{id: questionID{approval: a.ID}, lead: a.Verb, subject: a.Subject, detail: a.Detail, isDiff: a.IsDiff, yes: "Allow", no: "Deny"}
		if inside, err := filepath.Rel(p.Dir, a.Subject); a.IsDiff && err == nil && filepath.IsLocal(inside) {
			q.subject = inside
		}
		if a.Always != "" {
			q.always, q.note = true, "Always also allows: "+a.Always
		}
		return q
	}
	i := slices.IndexFunc(p.Queue, func(m bus.Message) bool { return m.Gate != bus.NoGate })
	if i < 0 {
		return question{}
	}
	m := p.Queue[i]
	q := question{id: questionID{message: m.Number}, detail: m.Text}
	q.yes, q.no = messageAnswers(m)
	switch m.Gate {
	case bus.Forgotten:
		q.lead = fmt.Sprintf("Deliver an old message from %s?", m.From.Name)
		q.note = fmt.Sprintf("It was sent on %s, to a conversation that %s could not resume.", m.Sent.Format("2 January at 15:04"), m.To.Name)
	case bus.Unfinished:
		q.lead = "Deliver what you had begun to type?"
		q.note = "Quay quit before this agent was ready for it."
	case bus.Escalation:
		q.lead = fmt.Sprintf("Let %s message %s?", m.From.Name, m.To.Name)
		q.note = "The sender must ask you before it acts, and this agent need not. Your answer holds for all that it sends here."
	default:
		q.lead = fmt.Sprintf("A chain of %d messages is paused", bus.MaxChain)
		q.note = fmt.Sprintf("Each began the turn that sent the next. This one is from %s.", m.From.Name)
	}
	return q
}

// messageAnswers names what delivering and dropping a queued message do.
func messageAnswers(m bus.Message) (deliver, drop string) {
	switch m.Gate {
	case bus.Escalation:
		return "Allow", "Deny"
	case bus.LongChain:
		return "Continue", "Drop"
	default:
		return "Deliver", "Drop"
	}
}

// settleTime is how long a question that takes another's place cannot be answered. It outlasts a double
// click, and the moment between deciding on one request and pressing the key.
const settleTime = 500 * time.Millisecond

// roomForRequest holds a question and a note of several lines each, three lines of the request and the buttons.
const roomForRequest = 220

// questionBar is the state of a pane's bar. It never takes the keyboard: Enter always goes to the terminal.
type questionBar struct {
	shown questionID
	// left is when the last question left the bar, and from is when this one can be answered.
	left, from             time.Time
	text                   textBlock
	yes, no, always, whole kit.Button
}

func (b *questionBar) show(id questionID, now time.Time) {
	if id == b.shown {
		return
	}
	if b.shown != (questionID{}) {
		b.left = now
	}
	b.shown, b.from = id, b.left.Add(settleTime)
}

// accepts reports whether an answer given now is to a question that the user has had before their eyes.
func (b *questionBar) accepts(id questionID, now time.Time) bool {
	return id == b.shown && !now.Before(b.from)
}

func questionFeature(w *Window) feature {
	asked := func() question {
		if p := w.focusedPanel(); p != nil {
			return questionFor(p)
		}
		return question{}
	}
	isAsked := func() bool { return asked().id != questionID{} }
	answer := func(decision status.Decision) func(layout.Context) {
		return func(gtx layout.Context) {
			if id := asked().id; w.paneOf(w.focusedPanel()).question.accepts(id, gtx.Now) {
				w.kit.Report(w.answer(id, decision))
			}
		}
	}
	return feature{commands: []command{
		{id: "allow", title: "Allow this pane's request", key: "Ctrl+Shift+Y", when: isAsked, run: answer(status.Allow), ofPanel: true},
		{id: "allow_always", title: "Always allow this pane's request", key: "Ctrl+Alt+Shift+Y", when: func() bool { return asked().always }, run: answer(status.AllowAlways), ofPanel: true},
		{id: "deny", title: "Deny this pane's request", key: "Ctrl+Shift+X", when: isAsked, run: answer(status.Deny), ofPanel: true},
		{id: "read_request", title: "Read this pane's request in full…", key: "Ctrl+Alt+Shift+I", when: isAsked, ofPanel: true, run: act(func() {
			q := asked()
			w.openReader(q.lead, q.detail, q.isDiff)
		})},
	}}
}

func (w *Window) answer(id questionID, decision status.Decision) error {
	switch {
	case id.approval != 0:
		return w.workspace.Decide(id.approval, decision)
	case decision == status.Deny:
		return w.workspace.DropMessage(id.message)
	default:
		return w.workspace.DeliverMessage(id.message)
	}
}

func (w *Window) questionWidget(bar *questionBar, p *panels.Panel) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		k, q := w.kit, questionFor(p)
		bar.show(q.id, gtx.Now)
		if q.id == (questionID{}) {
			return layout.Dimensions{}
		}
		buttons := kit.Flow(8,
			w.textButton(&bar.no, q.no, "deny", plainButton),
			kit.If(q.always, w.textButton(&bar.always, "Always", "allow_always", plainButton)),
			w.textButton(&bar.yes, q.yes, "allow", k.Warning),
		)
		lead := func(subject string) layout.Widget {
			return kit.Row(6, kit.Fit(k.Mark(kit.MarkTriangle, k.Warning)), kit.Fit(k.Label(q.lead).Lines(2).Layout), kit.Fit(k.Label(subject).Mono().Layout))
		}
		// A large pane keeps part of its terminal in view. In a small one, what is to be allowed comes first.
		gtx.Constraints.Max.Y = max(gtx.Constraints.Max.Y*3/5, min(gtx.Constraints.Max.Y, gtx.Dp(roomForRequest)))
		// A command that fits on one line needs no box of its own; any other is never cut short.
		request := lead(q.subject)
		if q.subject != q.detail || !fits(gtx, kit.Pad(16, 0, request)) {
			if q.subject == q.detail {
				request = lead("")
			}
			bar.text.set(q.detail, q.isDiff)
			if bar.whole.Clicked(gtx) {
				w.run(gtx, "read_request")
			}
			request = kit.Column(8, request, k.Tip(&bar.whole, "Read it in full", w.shortcut("read_request"), bar.whole.Area(w.textBlock(&bar.text))))
		} else if q.note == "" {
			return w.strip(k.WarningFill, k.WarningBorder, besideOrAbove(request, buttons))(gtx)
		}
		foot := besideOrAbove(k.Label(q.note).Small().Muted().Wrap().Layout, buttons)
		return w.strip(k.WarningFill, k.WarningBorder, withFoot(8, request, foot))(gtx)
	}
}
