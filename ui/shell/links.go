package shell

import (
	"slices"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/editor"
	"quay/panels/links"
)

func (w *Window) OpenURL(address string) {
	for _, f := range w.features {
		if f.OpenURL != nil && f.OpenURL(address) {
			return
		}
	}
	w.Do("Opening the link", func() error { return links.Open(address) })
}

// EditFile opens an absolute path in the user's editor, in a panel that starts in dir. It blocks.
func (w *Window) EditFile(path string, line, column int, dir string) error {
	launch, err := editor.Open(path, line, column)
	if err != nil {
		return err
	}
	spec := api.Spec{Kind: agents.CustomCommand, Dir: dir, Name: "edit", Focus: true, Argv: launch.Argv, Command: launch.Command, Variables: launch.Variables}
	id, err := w.user.Panels.New(spec)
	w.Post(func() { w.editors = append(w.editors, id) })
	return err
}

// closeFinishedEditors leaves a panel whose editor failed, since its screen says why.
func (w *Window) closeFinishedEditors() {
	w.editors = slices.DeleteFunc(w.editors, func(id string) bool {
		p := w.user.Snapshot().Panel(id)
		if p != nil && p.Status == status.Exited && p.Reason == "exited" {
			w.kit.Report(w.user.Panels.Close(id))
		}
		return p == nil || p.Status == status.Exited
	})
}
