package control

import (
	"context"
	"fmt"

	"quay/panels"
)

// The verbs of the Next list, and the one that explains --worktree.
const (
	NextList   = Verb[NextArguments, []panels.NextItem]("next-list")
	NextAdd    = Verb[NextArguments, int]("next-add")
	NextEdit   = Verb[NextArguments, None]("next-edit")
	NextMove   = Verb[NextArguments, None]("next-move")
	NextDone   = Verb[NextArguments, None]("next-done")
	NextDelete = Verb[NextArguments, None]("next-delete")
	NextUndo   = Verb[NextArguments, None]("next-undo")
	NextRun    = Verb[NextArguments, string]("next-run")

	ExplainWorktree = Verb[panels.Spec, string]("explain-worktree")
)

// NextArguments are those of `quay next`. Each verb reads the ones that it needs.
type NextArguments struct {
	// Spec.Dir is any folder of the project. The rest of it is for NextRun.
	Spec panels.Spec
	// Number and To count the open items from 1.
	Number, To int
	// Title and Content are nil to leave them as they are.
	Title, Content *string
}

func valueOr(text *string, otherwise string) string {
	if text == nil {
		return otherwise
	}
	return *text
}

// HandleNext has the server answer the verbs above from a workspace.
func HandleNext(server *Server, w *panels.Workspace) {
	project := func(in NextArguments) string { return w.ProjectOf(in.Spec.Dir) }
	numbered := func(in NextArguments) (string, panels.NextItem, error) {
		root := project(in)
		list, err := w.Next(root)
		if open := list.Open(); err == nil && (in.Number < 1 || in.Number > len(open)) {
			err = fmt.Errorf("There is no item %d: the Next list of %s has %d. `quay next` shows them.", in.Number, root, len(open))
		}
		if err != nil {
			return "", panels.NextItem{}, err
		}
		return root, list.Items[in.Number-1], nil
	}
	onItem := func(verb Verb[NextArguments, None], change func(string, panels.NextItem, NextArguments) error) {
		verb.Handle(server, func(_ context.Context, in NextArguments) (None, error) {
			root, item, err := numbered(in)
			if err == nil {
				err = change(root, item, in)
			}
			return None{}, err
		})
	}

	NextList.Handle(server, func(_ context.Context, in NextArguments) ([]panels.NextItem, error) {
		list, err := w.Next(project(in))
		return list.Open(), err
	})
	NextAdd.Handle(server, func(_ context.Context, in NextArguments) (int, error) {
		return w.AddNext(project(in), valueOr(in.Title, ""), valueOr(in.Content, ""))
	})
	onItem(NextEdit, func(root string, item panels.NextItem, in NextArguments) error {
		return w.EditNext(root, item.ID, valueOr(in.Title, item.Title), valueOr(in.Content, item.Content))
	})
	onItem(NextMove, func(root string, item panels.NextItem, in NextArguments) error {
		return w.MoveNext(root, item.ID, in.To-in.Number)
	})
	onItem(NextDone, func(root string, item panels.NextItem, _ NextArguments) error {
		return w.FinishNext(root, item.ID, true)
	})
	onItem(NextDelete, func(root string, item panels.NextItem, _ NextArguments) error { return w.DeleteNext(root, item.ID) })
	NextUndo.Handle(server, func(_ context.Context, in NextArguments) (None, error) {
		return None{}, w.UndoDeleteNext(project(in))
	})
	NextRun.Handle(server, func(_ context.Context, in NextArguments) (string, error) {
		root, item, err := numbered(in)
		if err != nil {
			return "", err
		}
		return w.RunNext(root, item, in.Spec)
	})
	ExplainWorktree.Handle(server, func(_ context.Context, spec panels.Spec) (string, error) {
		return w.WorktreePlanner(spec.Dir).Plan(w.Task(spec)).Explanation, nil
	})
}
