package projects

import (
	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/identity"
	"quay/panels/paths"
	"quay/ui/kit"
	"quay/ui/shell"
)

// Moved asks, in a banner, whether the shown project is one that Quay has lost.
func Moved(w shell.Host) shell.Feature {
	var yes, no kit.Button
	asked := func() *identity.Question { return w.User().Projects.Question(w.Project().ID) }
	isAsked := func() bool { return asked() != nil }
	answer := func(doing string, give func(p api.Projects, root, lost string) error) func(layout.Context) {
		return shell.Act(func() {
			if q := asked(); q != nil {
				w.Do(doing, func() error { return give(w.User().Projects, q.Root, q.Lost) })
			}
		})
	}
	return shell.Feature{
		Commands: []shell.Command{
			{ID: "adopt_project", Title: "Bring over the project that moved here", When: isAsked, Run: answer("Bringing the project over", api.Projects.Adopt)},
			{ID: "separate_project", Title: "Keep this project separate from the one that is gone", When: isAsked, Run: answer("Saving the answer", api.Projects.Reject)},
		},
		Banner: func(gtx layout.Context) layout.Dimensions {
			q, k := asked(), w.Kit()
			if q == nil {
				return layout.Dimensions{}
			}
			text := kit.Column(3, k.Label("Is this the project that was at "+paths.Short(q.Was)+"?").Bold().Lines(2).Layout,
				k.Label("If so, Quay brings over its panels, memory, Next list, orders, settings and worktrees.").Small().Muted().Lines(2).Layout)
			return shell.BannerBox(w, k.Warning, kit.Fit(k.Mark(kit.MarkTriangle, k.Warning)), kit.Grow(text),
				kit.Fit(shell.TextButton(w, &no, "Keep separate", "separate_project", kit.PlainButton)),
				kit.Fit(shell.TextButton(w, &yes, "Bring over", "adopt_project", k.Accent)))(gtx)
		},
	}
}
