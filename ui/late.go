package ui

import (
	"gioui.org/layout"

	"quay/ui/kit"
)

// lateOutcomes are dialogs that work ended with after the user had left it. Opening one unasked would take
// the keyboard, and dropping it would lose what was typed there, so each waits in a banner.
type lateOutcomes struct {
	waiting       []lateOutcome
	open, dismiss kit.Button
}

type lateOutcome struct {
	asking
	open func()
}

func lateFeature(w *Window) feature {
	l := &w.late
	waits := func() bool { return len(l.waiting) > 0 }
	take := func() (first lateOutcome) {
		first, l.waiting = l.waiting[0], l.waiting[1:]
		return first
	}
	return feature{
		commands: []command{
			{id: "open_outcome", title: "Open the outcome of hidden work…", key: "Ctrl+Alt+Shift+J", when: waits, run: act(func() {
				first := take()
				w.workspace.SwitchProject(first.project)
				w.readWorkspace()
				first.open()
			})},
			{id: "dismiss_outcome", title: "Dismiss the outcome of hidden work", when: waits, run: act(func() { take() })},
		},
		banner: func(gtx layout.Context) layout.Dimensions {
			if !waits() {
				return layout.Dimensions{}
			}
			first := l.waiting[0].asking
			first.count, first.command = len(l.waiting), "open_outcome"
			return w.askingBanner(first, w.textButton(&l.dismiss, "Dismiss", "dismiss_outcome", plainButton), w.textButton(&l.open, "Open", "open_outcome", w.kit.Accent))(gtx)
		},
	}
}

// followWith calls open if the user is still waiting in d, and otherwise offers it under that news.
func (w *Window) followWith(d dialog, news asking, open func()) {
	if w.dialog == d {
		open()
	} else {
		w.late.waiting = append(w.late.waiting, lateOutcome{news, open})
	}
}
