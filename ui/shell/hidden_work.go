package shell

import (
	"gioui.org/layout"

	"quay/ui/kit"
)

// hiddenOutcomes are dialogs that work ended with after the user had left it. Opening one unasked would take
// the keyboard, and dropping it would lose what was typed there, so each waits in a banner.
type hiddenOutcomes struct {
	waiting       []hiddenOutcome
	open, dismiss kit.Button
}

type hiddenOutcome struct {
	news Notice
	open func()
}

func HiddenWork(w *Window) Feature {
	l := &w.late
	waits := func() bool { return len(l.waiting) > 0 }
	take := func() (first hiddenOutcome) {
		first, l.waiting = l.waiting[0], l.waiting[1:]
		return first
	}
	return Feature{
		Commands: []Command{
			{ID: "open_outcome", Title: "Open the outcome of hidden work…", Key: "Ctrl+Alt+Shift+J", When: waits, Run: Act(func() {
				first := take()
				w.user.View.ShowProject(first.news.Project)
				w.Reread()
				first.open()
			})},
			{ID: "dismiss_outcome", Title: "Dismiss the outcome of hidden work", When: waits, Run: Act(func() { take() })},
		},
		Banner: func(gtx layout.Context) layout.Dimensions {
			if !waits() {
				return layout.Dimensions{}
			}
			first := l.waiting[0].news
			first.Count, first.Command = len(l.waiting), "open_outcome"
			return NoticeBanner(w, first, TextButton(w, &l.dismiss, "Dismiss", "dismiss_outcome", kit.PlainButton), TextButton(w, &l.open, "Open", "open_outcome", w.kit.Accent))(gtx)
		},
	}
}

// FollowWith calls open if the user is still waiting in d, and otherwise offers it under that news.
func (w *Window) FollowWith(d Dialog, news Notice, open func()) {
	if w.dialog == d {
		open()
	} else {
		w.late.waiting = append(w.late.waiting, hiddenOutcome{news, open})
	}
}
