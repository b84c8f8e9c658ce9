package tasks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/folder"
	"quay/panels/git"
)

// forkNote ends a fork's first prompt. The conversation is full of the old folder's paths, which the model would go on using.
const forkNote = "(This conversation was forked. You now work in %s, a copy of %s. Use the new paths from here on, and leave the old folder alone.)"

// forkSource returns the agent whose conversation is to be forked.
func (t *Tasks) forkSource(id string) (*api.Panel, error) {
	from := t.workspace.Snapshot().Panel(id)
	if from == nil {
		return nil, errors.New("The agent that was to be forked has been closed.")
	}
	switch cli, err := t.parts.Launcher.Catalog().Lookup(from.Kind); {
	case err != nil:
		return nil, err
	case !cli.CanFork():
		return nil, fmt.Errorf("%s cannot fork a conversation into another folder.", cli.Title)
	case from.SessionID == "":
		return nil, fmt.Errorf("%s has no conversation yet.", from.Name)
	}
	return from, nil
}

// fork starts an agent on a copy of another's conversation, in a copy of its files as they are now.
func (t *Tasks) fork(id string, spec api.Spec) (string, error) {
	from, err := t.forkSource(id)
	if err != nil {
		return "", err
	}
	ctx := context.Background()
	source := git.Identify(ctx, from.Dir)
	tree, err := t.parts.Checkouts.MakeOnNewBranch(from.Dir, spec.Name)
	if !tree.IsWorktree() {
		return "", cmp.Or(err, errors.New("A fork needs a worktree, and so a git repository with a commit."))
	}
	within, _ := filepath.Rel(source.Checkout, from.Dir) // It is inside.
	if err = git.CopyWork(ctx, source, tree, t.parts.Launcher.UserEnvironment(from.Project)); err == nil {
		dir, _ := folder.Existing(filepath.Join(tree.Checkout, within)) // An ignored folder is not there.
		spec.Kind, spec.Dir, spec.Worktree, spec.Base, spec.Variables = from.Kind, cmp.Or(dir, tree.Checkout), false, "", t.workspace.SpecBeside(id).Variables
		spec.Prompt = cmp.Or(spec.Prompt, "Do nothing yet.") + "\n\n" + fmt.Sprintf(forkNote, tree.Checkout, source.Checkout)
		request := feature.Request{Spec: spec, Task: spec.Name, Fork: from.ID}
		if id, err = t.workspace.Start(request); err == nil {
			t.parts.Checkouts.RunSetup(request, tree)
			return id, nil
		}
	}
	made, _ := git.Inspect(ctx, tree.Checkout) // Nothing has run in it, so it holds only copies.
	return "", errors.Join(err, git.Remove(ctx, tree.Checkout, made))
}
