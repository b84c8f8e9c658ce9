// Package worktrees shows each panel's branch, and opens and removes worktrees.
package worktrees

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/paths"
	"quay/ui/kit"
	"quay/ui/shell"
)

// Feature shows each panel's branch, gets back to a worktree, and removes one. Closing a panel does neither.
func Feature(w shell.Host, finisher Finisher) shell.Feature {
	kept := &keptList{w: w, finisher: finisher}
	inWorktree := func() bool { return shell.FocusedTask(w) != nil && shell.FocusedTask(w).Worktree != "" }
	return shell.Feature{Section: kept.Layout, Describe: func(p *api.Panel, look *shell.PanelLook) { describeBranch(w, p, look) }, Commands: []shell.Command{
		{ID: "open_worktree", Title: "New terminal in a worktree…", When: w.HasProject, Run: shell.Act(func() {
			project := w.Project().ID
			chooseWorktree(w, "Open a terminal in…", func(dir string) { openTerminal(w, project, dir) })
		})},
		{ID: "kept_worktrees", Title: "Worktrees with no panel…", When: func() bool { return len(kept.trees()) > 0 }, Run: shell.Act(kept.choose)},
		{ID: "trust_filters", Title: "Trust this repository's git filters…", When: w.HasProject, Run: shell.Act(func() { offerTrust(w) })},
		{ID: "remove_worktree", Title: "Remove a worktree…", When: w.HasProject, Run: shell.Act(func() {
			chooseWorktree(w, "Remove…", func(dir string) { openRemoval(w, dir) })
		})},
		{ID: "remove_this_worktree", Title: "Close and remove this worktree…", When: inWorktree, OfPanel: true, Run: shell.Act(func() {
			openRemoval(w, shell.FocusedTask(w).Worktree)
		})},
	}}
}

func chooseWorktree(w shell.Host, hint string, chosen func(dir string)) {
	project := w.Project().ID
	shell.FetchThen(w, "Listing the worktrees", func() ([]git.Worktree, error) { return w.User().Worktrees.List(project) }, func(trees []git.Worktree) {
		if len(trees) == 0 {
			w.Kit().Toast("This project has no worktrees. The New Terminal dialog makes one.")
			return
		}
		var choices []shell.Choice
		for _, tree := range trees {
			entry := kit.Entry{Title: cmp.Or(tree.Branch, filepath.Base(tree.Dir)), Detail: paths.Short(tree.Dir)}
			choices = append(choices, shell.Choice{Entry: entry, Run: shell.Act(func() { chosen(tree.Dir) })})
		}
		w.OpenMenu(hint, choices)
	})
}

// removalDialog lists what a removal takes. If that is any work, Enter is not enough.
type removalDialog struct {
	w        shell.Host
	modal    kit.Modal
	removal  api.Removal
	agreed   kit.Checkbox
	tearDown kit.Checkbox
}

func openRemoval(w shell.Host, dir string) {
	shell.FetchThen(w, "Looking through the worktree", func() (api.Removal, error) { return w.User().Worktrees.PlanRemoval(dir) }, func(removal api.Removal) {
		d := &removalDialog{w: w, removal: removal, tearDown: kit.Checkbox{Checked: true}}
		d.modal = kit.Modal{Title: "Remove the worktree " + filepath.Base(dir) + "?", Confirm: "Remove", Tint: w.Kit().Danger, Width: 560}
		if d.removal.HoldsWork() {
			d.modal.Focus = &d.agreed
		}
		w.OpenDialog(d)
	})
}

func (d *removalDialog) Layout(gtx layout.Context) {
	w, k, r := d.w, d.w.Kit(), d.removal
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
		d.list("Deleted for good: "+kit.Counted(len(r.Uncommitted), "uncommitted file"), r.Uncommitted),
		d.list("Deleted for good: outside this branch, and found nowhere else", r.Local),
		d.list(commits+kit.Counted(len(r.Unmerged), "commit"), r.Unmerged),
		d.list("Also deleted: build output, and copies from the main checkout", r.Ignored),
		d.list("Closed: "+kit.Counted(len(names), "panel"), names),
		kit.If(r.HoldsWork(), k.Checkbox(&d.agreed, "Remove it with this work in it")),
		kit.If(r.Teardown != "", k.Checkbox(&d.tearDown, "Run the tear-down command first")),
	)
	if !w.Form(gtx, d, &d.modal, body) {
		return
	}
	if r.HoldsWork() && !d.agreed.Checked {
		d.modal.Err = fmt.Errorf("Not removed: %w. Tick the box to remove it all the same.", git.ErrHoldsWork)
		return
	}
	if !d.tearDown.Checked {
		r.Teardown = ""
	}
	w.Submit(d, &d.modal, func() error { return w.User().Worktrees.Remove(r) })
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
	return d.w.Kit().Labelled(caption, d.w.Kit().Code(text))
}
