package changes

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gioui.org/layout"
	"gioui.org/unit"

	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/ui/diffview"
	"quay/ui/kit"
	"quay/ui/shell"
)

// undoDialog shows what an undo or a redo would change, and does it for the files that are chosen.
type undoDialog struct {
	w     shell.Host
	modal kit.Modal
	plan  api.UndoPlan
	files checklist
	diff  diffview.View
	// at is the file that the diff was last moved to.
	at   int
	done func()
}

func openUndo(w shell.Host, request api.UndoRequest, done func()) {
	request.WithDiff = true
	shell.FetchThen(w, "Comparing the files", func() (api.UndoPlan, error) { return w.User().Turns.Plan(context.Background(), request) }, func(plan api.UndoPlan) {
		d, verb := &undoDialog{w: w, plan: plan, done: done}, "Undo"
		if plan.Redo {
			verb = "Redo"
		}
		d.modal = kit.Modal{Title: fmt.Sprintf("%s turn %d of %s?", verb, plan.Turn, plan.Name), Confirm: verb, Width: 780, Focus: &d.files}
		for _, file := range plan.Files {
			row := checkRow{path: file.Path, action: file.Action, warning: file.Warning(), chosen: file.Obstacle() == "", barred: file.Conflict != ""}
			if row.barred {
				row.action = "stays"
			} else if file.Action == "merge" {
				row.action = "keeps later edits"
			}
			d.files.rows = append(d.files.rows, row)
		}
		d.diff.Invalidate, d.diff.ReadOnly = w.Invalidate, true
		d.diff.Show(diffview.NewDocument(plan.Diff))
		d.plan.Diff = nil
		w.OpenDialog(d)
	})
}

func (d *undoDialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	shown := d.diff.Document().Files
	if selected := d.files.list.Selected; selected != d.at {
		name := d.files.rows[selected].path
		if at := slices.IndexFunc(shown, func(file diff.File) bool { return file.Path == name || file.OldPath == name }); at >= 0 {
			d.diff.GoToFile(at)
		}
		d.at = selected
	}
	var leftOut []string
	for _, file := range d.plan.LeftOut {
		leftOut = append(leftOut, file.String())
	}
	var movedIn []string
	for i, file := range d.plan.Files {
		if file.Caution != "" && d.files.rows[i].chosen {
			movedIn = append(movedIn, file.Path)
		}
	}
	height := min(340, gtx.Metric.PxToDp(gtx.Constraints.Max.Y)-420)
	preview := k.Boxed(kit.Box{Fill: k.Background, Edge: k.Border}, kit.Pad(1, 1, kit.MaxHeight(max(120, height), func(gtx layout.Context) layout.Dimensions {
		return d.diff.Layout(gtx, k, unit.Sp(w.Settings().FontSize))
	})))
	chosen := d.files.chosen()
	d.modal.Footer = k.Label(fmt.Sprintf("%d of %s. Space chooses one.", len(chosen), kit.Counted(len(d.files.rows), "file"))).Small().Muted().Layout
	body := kit.Column(10,
		kit.If(d.plan.Task != "", k.Label(shell.OwnWords(d.plan.Task)).Muted().Layout),
		d.files.widget(k, 5),
		kit.If(len(shown) > 0, preview),
		kit.If(len(leftOut) > 0, k.Label("Left as they are: "+git.SomeOf(leftOut)+".").In(k.Warning).Wrap().Layout),
		kit.If(len(movedIn) > 0, k.Label("Older than the turn, so perhaps moved in from outside the checkout: "+git.SomeOf(movedIn)+
			". Undo moves nothing back out, and may remove the only copy. Redo brings it back.").In(k.Warning).Wrap().Layout),
		k.Label(api.WhatUndoLeaves+"\nThe agent is told, and you can take this back.").Small().Muted().Wrap().Layout)
	if !w.Form(gtx, d, &d.modal, body) {
		return
	}
	chosen = d.files.chosen()
	w.Submit(d, &d.modal, func() error {
		if len(chosen) == 0 {
			return errors.New("No file is chosen.")
		}
		news, err := w.User().Turns.Undo(d.plan, chosen)
		w.Post(func() {
			if d.done(); err == nil {
				k.Toast(news)
			}
		})
		return err
	})
}
