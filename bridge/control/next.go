package control

import (
	"context"
	"fmt"

	"quay/panels/api"
)

// The verbs of the Next list, and the one that explains --worktree.
const (
	NextList   = Verb[NextArguments, []api.NextItem]("next-list")
	NextAdd    = Verb[NextArguments, int]("next-add")
	NextEdit   = Verb[NextArguments, None]("next-edit")
	NextMove   = Verb[NextArguments, None]("next-move")
	NextDone   = Verb[NextArguments, None]("next-done")
	NextDelete = Verb[NextArguments, None]("next-delete")
	NextUndo   = Verb[NextArguments, None]("next-undo")
	NextRun    = Verb[NextArguments, string]("next-run")

	ExplainWorktree = Verb[api.Spec, string]("explain-worktree")
)

// NextArguments are those of `quay next`. Each verb reads the ones that it needs.
type NextArguments struct {
	// Spec.Dir is any folder of the project. The rest of it is for NextRun.
	Spec api.Spec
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
func HandleNext(server *Server, script api.Script) {
	project := func(in NextArguments) string { return script.Projects.Of(in.Spec.Dir) }
	numbered := func(in NextArguments) (string, api.NextItem, error) {
		root := project(in)
		list, err := script.Next.Read(root)
		if open := list.Open(); err == nil && (in.Number < 1 || in.Number > len(open)) {
			err = fmt.Errorf("There is no item %d: the Next list of %s has %d. `quay next` shows them.", in.Number, root, len(open))
		}
		if err != nil {
			return "", api.NextItem{}, err
		}
		return root, list.Items[in.Number-1], nil
	}
	onItem := func(verb Verb[NextArguments, None], change func(string, api.NextItem, NextArguments) error) {
		verb.Handle(server, func(_ context.Context, in NextArguments) (None, error) {
			root, item, err := numbered(in)
			if err == nil {
				err = change(root, item, in)
			}
			return None{}, err
		})
	}

	NextList.Handle(server, func(_ context.Context, in NextArguments) ([]api.NextItem, error) {
		list, err := script.Next.Read(project(in))
		return list.Open(), err
	})
	NextAdd.Handle(server, func(_ context.Context, in NextArguments) (int, error) {
		return script.Next.Add(project(in), valueOr(in.Title, ""), valueOr(in.Content, ""))
	})
	onItem(NextEdit, func(root string, item api.NextItem, in NextArguments) error {
		return script.Next.Edit(root, item.ID, valueOr(in.Title, item.Title), valueOr(in.Content, item.Content))
	})
	onItem(NextMove, func(root string, item api.NextItem, in NextArguments) error {
		return script.Next.Move(root, item.ID, in.To-in.Number)
	})
	onItem(NextDone, func(root string, item api.NextItem, _ NextArguments) error {
		return script.Next.Finish(root, item.ID, true)
	})
	onItem(NextDelete, func(root string, item api.NextItem, _ NextArguments) error { return script.Next.Delete(root, item.ID) })
	NextUndo.Handle(server, func(_ context.Context, in NextArguments) (None, error) {
		return None{}, script.Next.UndoDelete(project(in))
	})
	NextRun.Handle(server, func(_ context.Context, in NextArguments) (string, error) {
		root, item, err := numbered(in)
		if err != nil {
			return "", err
		}
		return script.Next.Run(root, item, in.Spec)
	})
	ExplainWorktree.Handle(server, func(_ context.Context, spec api.Spec) (string, error) {
		return script.Worktrees.Plan(spec).Explanation, nil
	})
}
