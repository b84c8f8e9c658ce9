package worktrees

import (
	"cmp"
	"path/filepath"
	"slices"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/parts/launcher"
	"quay/ui/shell"
)

// Finisher is the way from a worktree to finishing it.
type Finisher interface {
	Open(project, dir string)
	Update(project, dir string)
	Facts(tree *api.Worktree) []shell.Fact
}

// maxKeptRows leaves the rail to the panels. The rest are one row away.
const maxKeptRows = 6

// keptList shows the worktrees of the shown project that have no panel, so that none is forgotten.
type keptList struct {
	w        shell.Host
	finisher Finisher
	buttons  kit.Buttons
}

func (l *keptList) trees() (kept []*api.Worktree) {
	project := l.w.Project()
	for i, tree := range project.Worktrees {
		if !slices.ContainsFunc(project.Panels, func(p *api.Panel) bool { return p.Worktree == tree.Dir }) {
			kept = append(kept, &project.Worktrees[i])
		}
	}
	return kept
}

func nameOf(tree *api.Worktree) string { return cmp.Or(tree.Git.Branch, filepath.Base(tree.Dir)) }

func (l *keptList) facts(tree *api.Worktree) []shell.Fact {
	facts := append(lineFacts(l.w.Kit(), tree.Git), l.finisher.Facts(tree)...)
	if len(facts) == 0 && tree.Base != "" {
		return []shell.Fact{{Text: "no changes"}}
	}
	return facts
}

func (l *keptList) Layout(gtx layout.Context) layout.Dimensions {
	w, k, trees := l.w, l.w.Kit(), l.trees()
	defer l.buttons.Sweep()
	if len(trees) == 0 {
		return layout.Dimensions{}
	}
	rows := []layout.Widget{kit.Inset(layout.Inset{Left: 8, Top: 10, Bottom: 2}, k.Label("Worktrees with no panel").Heading().Layout)}
	for _, tree := range trees[:min(len(trees), maxKeptRows)] {
		b, facts := l.buttons.Get(tree.Dir), l.facts(tree)
		if clicked := b.Clicked(gtx); (clicked || b.RightClicked(gtx)) && !shell.PointsAtFact(&l.buttons, tree.Dir, facts) {
			l.openMenu(tree)
		}
		rows = append(rows, shell.RailItem(w, b, false, k.Mark(kit.MarkDash, k.Faint), nameOf(tree), "", shell.FactLines(k, &l.buttons, tree.Dir, facts, 2)))
	}
	if more := len(trees) - maxKeptRows; more > 0 {
		rows = append(rows, shell.RailLink(w, l.buttons.Get(""), k.Label(kit.Counted(more, "more worktree")+"…").Muted(), "kept_worktrees"))
	}
	return kit.Column(2, rows...)(gtx)
}

func (l *keptList) choose() {
	var choices []shell.Choice
	for _, tree := range l.trees() {
		choices = append(choices, shell.Choice{Entry: kit.Entry{Title: nameOf(tree), Detail: shell.JoinFacts(l.facts(tree))}, Run: shell.Act(func() { l.openMenu(tree) })})
	}
	l.w.OpenMenu("Worktrees with no panel", choices)
}

func (l *keptList) openMenu(tree *api.Worktree) {
	w, project, dir := l.w, l.w.Project().ID, tree.Dir
	choice := func(title string, run func()) shell.Choice {
		return shell.Choice{Entry: kit.Entry{Title: title}, Run: shell.Act(run)}
	}
	w.OpenMenu(nameOf(tree), []shell.Choice{
		choice("Reopen in a new terminal…", func() { openTerminal(w, project, dir) }),
		choice("Finish…", func() { l.finisher.Open(project, dir) }),
		choice("Bring up to date", func() { l.finisher.Update(project, dir) }),
		choice("Remove…", func() { openRemoval(w, dir) }),
	})
}

func openTerminal(w shell.Host, project, dir string) {
	d := launcher.Open(w, project, w.User().CLIs.Catalog())
	d.Base.Dir, d.Modal.Title = dir, "New terminal in "+filepath.Base(dir)
}
