package panels

import (
	"bytes"

	"quay/agents/bus"
	"quay/panels/api"
	"quay/panels/store"
	"quay/term/exactjson"
)

// saved is what the workspace's file should hold.
func (w *Workspace) saved() store.Workspace {
	w.mu.Lock()
	projects, view := w.copyProjects(), w.shared.View.State()
	w.mu.Unlock()
	saved := store.Workspace{Shown: view.Shown, Window: w.shared.View.Window()}
	for _, p := range projects {
		project := store.Project{Dir: p.id, Panes: view.Panes[p.id]}
		for _, e := range p.entries {
			panel := e.Saved()
			e.panel.Save(&panel)
			project.Panels = append(project.Panels, panel)
		}
		saved.Projects = append(saved.Projects, project)
	}
	return saved
}

// save writes the files that are out of date.
func (w *Workspace) save() { w.reportUnsaved(w.features.proposals.Save(), w.file.Save(w.saved)) }

// saveLast does so before the panels are stopped, which is no change to keep.
func (w *Workspace) saveLast() {
	w.features.terminals.FindConversations()
	w.reportUnsaved(w.features.proposals.Save(), w.file.Close(w.saved))
}

func (w *Workspace) reportUnsaved(outcomes ...error) {
	for _, err := range outcomes {
		if err != nil {
			w.shared.SaveFailed(err)
		}
	}
}

// Unsaved implements api.Process.
func (w *Workspace) Unsaved() error {
	_, err := w.file.State()
	return err
}

// note is what the keeper holds for the workspace as a whole. Consents are
// here because they must end with the agents' processes.
type note struct {
	// Proposals are only read: the first release kept them here, and hands them over at an upgrade.
	Proposals []api.Proposal `json:",omitempty"`
	Consents  []bus.Consent
}

// leaveNotes brings the keeper's notes up to date.
func (w *Workspace) leaveNotes() {
	w.features.terminals.LeaveNotes()
	w.noting.Lock()
	defer w.noting.Unlock()
	data, _ := exactjson.Marshal(note{Consents: w.features.bus.Consents()}) // This type always encodes.
	if !bytes.Equal(data, w.config.Keeper.Note()) {
		w.config.Keeper.SetNote(data)
	}
}
