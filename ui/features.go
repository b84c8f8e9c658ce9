package ui

import (
	"quay/ui/features/abilities"
	"quay/ui/features/browser"
	"quay/ui/features/changes"
	"quay/ui/features/finish"
	"quay/ui/features/followup"
	"quay/ui/features/hosts"
	"quay/ui/features/memory"
	"quay/ui/features/messages"
	"quay/ui/features/newtask"
	"quay/ui/features/newterminal"
	"quay/ui/features/next"
	"quay/ui/features/orders"
	"quay/ui/features/overview"
	"quay/ui/features/projects"
	"quay/ui/features/questions"
	"quay/ui/features/reader"
	"quay/ui/features/settings"
	"quay/ui/features/swarms"
	"quay/ui/features/terminal"
	"quay/ui/features/typed"
	"quay/ui/features/welcome"
	"quay/ui/features/worktrees"
	"quay/ui/shell"
)

// features lists what the window is made of. Their order is that of the palette, the rail and its footer.
// A feature that leads to another is handed the way there, so that none imports another.
func features(w *shell.Window) []shell.Feature {
	changesView := changes.New(w)
	workOrders, admit := orders.Feature(w, changesView.Open)
	finisher := finish.New(w)
	return []shell.Feature{
		newtask.Feature(w, admit),
		newterminal.Feature(w),
		overview.Feature(w),
		shell.Panes(w),
		terminal.Feature(w),
		browser.Feature(w),
		abilities.Feature(w),
		questions.Feature(w),
		followup.Feature(w),
		next.Proposals(w),
		shell.HiddenWork(w),
		typed.Feature(w),
		next.Feature(w),
		worktrees.Feature(w, finisher),
		finisher.Feature(),
		swarms.Feature(w),
		workOrders,
		messages.Feature(w),
		changesView.Feature(),
		reader.Feature(w),
		memory.Feature(w),
		projects.Feature(w),
		projects.Moved(w),
		hosts.Feature(w),
		shell.Palette(w),
		settings.Feature(w),
		welcome.Feature(w),
	}
}
