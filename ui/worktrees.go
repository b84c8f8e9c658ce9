package ui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"gioui.org/layout"

	"quay/panels"
	"quay/panels/git"
	"quay/ui/kit"
)

// worktreeFeature gets back to a worktree, and removes one. Closing a panel does neither.
func worktreeFeature(w *Window) feature {
	inWorktree := func() bool { return w.focusedPanel() != nil && w.focusedPanel().Worktree != "" }
	return feature{commands: []command{
		{id: "open_worktree", title: "New terminal in a worktree…", when: w.hasProject, run: act(func() {
			project := w.project.ID
			w.chooseWorktree("Open a terminal in…", func(dir string) {
				d := w.openTerminalDialog(project, w.workspace.Catalog())
				d.base.Dir, d.modal.Title = dir, "New terminal in "+filepath.Base(dir)
			})
		})},
		{id: "remove_worktree", title: "Remove a worktree…", when: w.hasProject, run: act(func() {
			w.chooseWorktree("Remove…", w.openRemoval)
		})},
		{id: "remove_this_worktree", title: "Close and remove this worktree…", when: inWorktree, ofPanel: true, run: act(func() {
			w.openRemoval(w.focusedPanel().Worktree)
		})},
	}}
}

// withWorktrees lists the project's worktrees for a menu.
func (w *Window) withWorktrees(open func([]git.Worktree)) {
	project := w.project.ID
	fetchThen(w, "Listing the worktrees", func() ([]git.Worktree, error) { return w.workspace.Worktrees(project) }, open)
}

func (w *Window) chooseWorktree(hint string, chosen func(dir string)) {
	w.withWorktrees(func(trees []git.Worktree) {
		if len(trees) == 0 {
			w.kit.Toast("This project has no worktrees. The New Terminal dialog makes one.")
			return
		}
		var choices []choice
		for _, tree := range trees {
			entry := kit.Entry{Title: cmp.Or(tree.Branch, filepath.Base(tree.Dir)), Detail: shortPath(tree.Dir)}
			choices = append(choices, choice{entry, act(func() { chosen(tree.Dir) })})
		}
		w.openMenu(hint, choices)
	})
}

// removalDialog lists what a removal takes. If that is any work, Enter is not enough.
type removalDialog struct {
	w       *Window
	modal   kit.Modal
	removal panels.Removal
	agreed  kit.Checkbox
}

func (w *Window) openRemoval(dir string) {
	fetchThen(w, "Looking through the worktree", func() (panels.Removal, error) { return w.workspace.PlanRemoval(dir) }, func(removal panels.Removal) {
		d := &removalDialog{w: w, removal: removal}
		d.modal = kit.Modal{Title: "Remove the worktree " + filepath.Base(dir) + "?", Confirm: "Remove", Tint: w.kit.Danger, Width: 560}
		if d.removal.HoldsWork() {
			d.modal.Focus = &d.agreed
		}
		w.openDialog(d)
	})
}

func (d *removalDialog) layout(gtx layout.Context) {
	w, k, r := d.w, d.w.kit, d.removal
	commits := "Lost, since they are on no branch: "
	if r.Branch != "" {
		commits = "Not merged, and kept on the branch " + r.Branch + ": "
	}
	var names []string
	for _, p := range r.Panels {
		names = append(names, p.Name)
	}
	if d.agreed.Changed(gtx) {
		d.modal.Err = nil
	}
	body := kit.Column(12,
		kit.If(!r.HoldsWork(), k.Label("All of its work is committed and merged.").Wrap().Layout),
		d.list("Deleted for good: "+counted(len(r.Uncommitted), "uncommitted file"), r.Uncommitted),
		d.list("Deleted for good: ignored by git, and found nowhere else", r.Local),
		d.list(commits+counted(len(r.Unmerged), "commit"), r.Unmerged),
		d.list("Also deleted: build output, and copies from the main checkout", r.Ignored),
		d.list("Closed: "+counted(len(names), "panel"), names),
		kit.If(r.HoldsWork(), k.Checkbox(&d.agreed, "Remove it with this work in it")),
	)
	if !w.form(gtx, d, &d.modal, body) {
		return
	}
	if r.HoldsWork() && !d.agreed.Checked {
		d.modal.Err = fmt.Errorf("Not removed: %w. Tick the box to remove it all the same.", git.ErrHoldsWork)
		return
	}
	w.submit(d, &d.modal, func() error { return w.workspace.RemoveWorktree(r) })
}

func (d *removalDialog) list(caption string, items []string) layout.Widget {
	const shown = 8
	if len(items) == 0 {
		return nil
	}
	text := strings.Join(items[:min(len(items), shown)], "\n")
	if len(items) > shown {
		text += fmt.Sprintf("\n… and %d more", len(items)-shown)
	}
	return d.w.kit.Labelled(caption, d.w.kit.Code(text))
}
