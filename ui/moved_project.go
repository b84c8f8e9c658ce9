package ui

import (
	"gioui.org/layout"

	"quay/panels/identity"
	"quay/ui/kit"
)

// movedProjectFeature asks, in a banner, whether the shown project is one that Quay has lost.
func movedProjectFeature(w *Window) feature {
	var yes, no kit.Button
	asked := func() *identity.Question { return w.workspace.Moves().Question(w.project.ID) }
	isAsked := func() bool { return asked() != nil }
	answer := func(doing string, give func(r *identity.Registry, root, lost string) error) func(layout.Context) {
		return act(func() {
			if q := asked(); q != nil {
				w.do(doing, func() error { return give(w.workspace.Moves(), q.Root, q.Lost) })
			}
		})
	}
	return feature{
		commands: []command{
			{id: "adopt_project", title: "Bring over the project that moved here", when: isAsked, run: answer("Bringing the project over", (*identity.Registry).Adopt)},
			{id: "separate_project", title: "Keep this project separate from the one that is gone", when: isAsked, run: answer("Saving the answer", (*identity.Registry).Reject)},
		},
		banner: func(gtx layout.Context) layout.Dimensions {
			q, k := asked(), w.kit
			if q == nil {
				return layout.Dimensions{}
			}
			text := kit.Column(3, k.Label("Is this the project that was at "+shortPath(q.Was)+"?").Bold().Lines(2).Layout,
				k.Label("If so, Quay brings over its panels, memory, Next list, orders, settings and worktrees.").Small().Muted().Lines(2).Layout)
			return w.bannerBox(k.Warning, kit.Fit(k.Mark(kit.MarkTriangle, k.Warning)), kit.Grow(text),
				kit.Fit(w.textButton(&no, "Keep separate", "separate_project", plainButton)),
				kit.Fit(w.textButton(&yes, "Bring over", "adopt_project", k.Accent)))(gtx)
		},
	}
}
