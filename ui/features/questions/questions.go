// Package questions puts an agent's request, or a message held at a gate, to the user in its pane.
package questions

import (
	"fmt"
	"path/filepath"
	"slices"

	"gioui.org/layout"

	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/clickguard"
	"quay/panels/paths"
	"quay/ui/kit"
	"quay/ui/shell"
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
	// takesReason and hidesDialog are as in status.Request.
	takesReason, hidesDialog bool
}

// questionID holds an approval's id or a message's number. Its zero value is no question.
type questionID struct{ approval, message int }

// questionFor returns the first thing that p asks of the user.
func questionFor(p *api.Panel) question {
	if len(p.Approvals) > 0 {
		a := p.Approvals[0]
		q := question{id: questionID{approval: a.ID}, lead: a.Verb, subject: a.Subject, detail: a.Detail, isDiff: a.IsDiff, yes: "Allow", no: "Deny"}
		if inside, err := filepath.Rel(p.Dir, paths.On(p.Host, a.Subject)); a.IsDiff && err == nil && filepath.IsLocal(inside) {
			q.subject = inside
		}
		q.takesReason, q.hidesDialog = a.TakesReason, a.HidesDialog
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
	q.yes, q.no = shell.MessageAnswers(m)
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

// roomForRequest holds a question and a note of several lines each, three lines of the request and the buttons.
const roomForRequest = 220

// questionBar is the state of a pane's bar. It never takes the keyboard: Enter always goes to the terminal.
type questionBar struct {
	guard                  clickguard.Guard[questionID]
	text                   kit.TextBlock
	yes, no, always, whole kit.Button
	because, inTerminal    kit.Button
}

func Feature(w shell.Host) shell.Feature {
	bars := map[string]*questionBar{} // by panel, for the panes on screen
	paneBar := func(p *api.Panel) layout.Widget {
		if bars[p.ID] == nil {
			bars[p.ID] = new(questionBar)
		}
		return questionWidget(w, bars[p.ID], p)
	}
	asked := func() question {
		if p := w.FocusedPanel(); p != nil {
			return questionFor(p)
		}
		return question{}
	}
	isAsked := func() bool { return asked().id != questionID{} }
	// The keys that answer say so where only the terminal can.
	isWaiting := func() bool { return isAsked() || w.FocusedPanel() != nil && w.FocusedPanel().Status == status.Waiting }
	answer := func(decision status.Decision) func(layout.Context) {
		return func(gtx layout.Context) {
			if !isAsked() {
				w.Kit().Warn("Quay cannot answer this for you. Answer it in the terminal.")
			} else if id, bar := asked().id, bars[w.Project().Focused]; bar != nil && bar.guard.Accepts(id, gtx.Now) {
				w.Kit().Report(sendAnswer(w, id, decision))
			}
		}
	}
	hints := func() []shell.StatusItem {
		if q := asked(); q.id != (questionID{}) {
			return []shell.StatusItem{{Command: "allow", Text: q.yes, Color: w.Kit().Warning}, {Command: "deny", Text: q.no, Color: w.Kit().Warning}}
		}
		return nil
	}
	return shell.Feature{PaneBar: paneBar, PaneHidden: func(panel string) { delete(bars, panel) }, Hints: hints, Commands: []shell.Command{
		{ID: "allow", Title: "Allow this pane's request", Key: "Ctrl+Shift+Y", When: isWaiting, Run: answer(status.Allow), OfPanel: true},
		{ID: "allow_always", Title: "Always allow this pane's request", Key: "Ctrl+Alt+Shift+Y", When: func() bool { return asked().always }, Run: answer(status.AllowAlways), OfPanel: true},
		{ID: "deny", Title: "Deny this pane's request", Key: "Ctrl+Shift+X", When: isWaiting, Run: answer(status.Deny), OfPanel: true},
		{ID: "deny_because", Title: "Deny this pane's request with a reason…", Key: "Ctrl+Alt+Shift+X", When: func() bool { return asked().takesReason }, OfPanel: true,
			Run: shell.Act(func() { openReason(w, asked()) })},
		{ID: "answer_in_terminal", Title: "Answer this pane's request in its terminal", When: func() bool { return asked().hidesDialog }, Run: answer(status.Undecided), OfPanel: true},
		{ID: "read_request", Title: "Read this pane's request in full…", Key: "Ctrl+Alt+Shift+I", When: isAsked, OfPanel: true, Run: shell.Act(func() {
			q := asked()
			shell.OpenReader(w, q.lead, q.detail, q.isDiff)
		})},
	}}
}

func sendAnswer(w shell.Host, id questionID, decision status.Decision) error {
	switch {
	case id.approval != 0:
		return w.User().Approvals.Decide(id.approval, decision)
	case decision == status.Deny:
		return w.User().Messages.Drop(id.message)
	default:
		return w.User().Messages.Deliver(id.message)
	}
}

func questionWidget(w shell.Host, bar *questionBar, p *api.Panel) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		k, q := w.Kit(), questionFor(p)
		bar.guard.Show(q.id, gtx.Now)
		if q.id == (questionID{}) {
			return layout.Dimensions{}
		}
		buttons := kit.Flow(8,
			kit.If(q.hidesDialog, shell.TextButton(w, &bar.inTerminal, "In terminal", "answer_in_terminal", kit.PlainButton)),
			kit.If(q.takesReason, shell.TextButton(w, &bar.because, "Reason…", "deny_because", kit.PlainButton)),
			shell.TextButton(w, &bar.no, q.no, "deny", kit.PlainButton),
			kit.If(q.always, shell.TextButton(w, &bar.always, "Always", "allow_always", kit.PlainButton)),
			shell.TextButton(w, &bar.yes, q.yes, "allow", k.Warning),
		)
		lead := func(subject string) layout.Widget {
			return kit.Row(6, kit.Fit(k.Mark(kit.MarkTriangle, k.Warning)), kit.Fit(k.Label(q.lead).Lines(2).Layout), kit.Fit(k.Label(subject).Mono().Layout))
		}
		// A large pane keeps part of its terminal in view. In a small one, what is to be allowed comes first.
		gtx.Constraints.Max.Y = max(gtx.Constraints.Max.Y*3/5, min(gtx.Constraints.Max.Y, gtx.Dp(roomForRequest)))
		// A command that fits on one line needs no box of its own; any other is never cut short.
		request := lead(q.subject)
		if q.subject != q.detail || !kit.Fits(gtx, kit.Pad(16, 0, request)) {
			if q.subject == q.detail {
				request = lead("")
			}
			bar.text.Set(q.detail, q.isDiff)
			if bar.whole.Clicked(gtx) {
				w.Run(gtx, "read_request")
			}
			request = kit.Column(8, request, k.Tip(&bar.whole, "Read it in full", w.Shortcut("read_request"), bar.whole.Area(w.Kit().TextBlock(&bar.text))))
		} else if q.note == "" {
			return w.Kit().Strip(k.WarningFill, k.WarningBorder, kit.BesideOrAbove(request, buttons))(gtx)
		}
		foot := kit.BesideOrAbove(k.Label(q.note).Small().Muted().Wrap().Layout, buttons)
		return w.Kit().Strip(k.WarningFill, k.WarningBorder, kit.WithFoot(8, request, foot))(gtx)
	}
}
