package launcher

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/git/gittest"
	"quay/ui/uitest"
)

func TestAPanelThatWasGivenUpOnDoesNotTakeTheKeyboard(t *testing.T) {
	o := uitest.New(t)
	dir := o.Project().ID
	gittest.Init(t, dir)
	gittest.Commit(t, dir, ".gitignore", "*/\n")
	hook, gate := filepath.Join(dir, ".git", "hooks", "post-checkout"), filepath.Join(dir, ".git", "gate")
	script := fmt.Sprintf("#!/bin/sh\n: >%q\nwhile [ -e %[1]q ]; do sleep 0.02; done\n", gate)
	if err := errors.Join(os.MkdirAll(filepath.Dir(hook), 0o700), os.WriteFile(hook, []byte(script), 0o700)); err != nil {
		t.Fatal(err)
	}
	cat := o.OpenCat(t)
	Start(o, api.Spec{Kind: agents.CustomCommand, Dir: dir, Argv: []string{"cat"}, Worktree: true})
	for _, err := os.Stat(gate); err != nil && o.Busy(); _, err = os.Stat(gate) {
		o.Draw()
	}
	o.LeaveWork()
	os.Remove(gate)
	if o.DrawUntil(func() bool { return len(o.Project().Panels) == 2 }); o.Project().Focused != cat {
		t.Error("the new panel took the keyboard")
	}
}
