package panels

import (
	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/feed"
	"quay/panels/files"
)

// User is for the window, and for nothing else.
func (w *Workspace) User() api.User {
	f := &w.features
	return api.User{
		State: w.state(), Projects: projects{w, w.identities}, Panels: panels{w}, View: w.shared.View, CLIs: f.launcher,
		Terminals: f.terminals, Approvals: f.terminals, Browsers: f.browsers, Messages: f.messages, Proposals: f.proposals,
		Closed: w.closed, Tasks: f.tasks, Next: f.next, Orders: f.orders, Swarms: f.swarms, Worktrees: f.checkouts, Finisher: f.finisher, Changes: f.changes, Memory: f.cards,
		Files: files.New(w.state(), editors{panels{w}}, w.Done()), Settings: w.config.Settings, Process: w,
		DevServers: f.devServers, Pictures: f.agentFiles,
		Turns: f.turns, Reviews: f.reviews, Reader: f.reader,
	}
}

// Script is for the command line. A part that also has the user's decisions is wrapped, or a type assertion would reach them.
func (w *Workspace) Script() api.Script {
	f := &w.features
	return api.Script{
		State: w.state(), Projects: projects{w, w.identities}, Panels: scriptPanels{panels{w}},
		Waits: f.waits, Attachments: f.attachments,
		Terminals: struct{ api.Keyboard }{f.terminals}, Messages: struct{ api.Sender }{f.messages},
		Next: f.next, Swarms: f.swarms, Worktrees: f.checkouts, Turns: struct{ api.Turns }{f.turns}, Memory: f.cards, Process: struct{ api.Process }{w},
	}
}

// Agent is for whoever holds the token of that panel.
func (w *Workspace) Agent(id string) api.Agent {
	f := &w.features
	return api.Agent{
		ID: id, Signals: f.terminals.Signals(id), Peers: f.messages.Agent(id), Panels: agentPanels{w, id}, Shells: f.terminals.Shells(id),
		Browser: f.browsers.Agent(id), Proposals: f.proposals.Agent(id), Orders: f.orders.Agent(id), Memory: f.sessions.Agent(f.terminals, id),
	}
}

func (w *Workspace) state() api.State {
	return struct {
		feature.Panels
		*feed.Feed
	}{w, w.shared.Feed}
}

// agentPanels implements api.AgentPanels.
type agentPanels struct {
	workspace *Workspace
	id        string
}

func (a agentPanels) List() (all []api.ListedPanel, err error) {
	_, project, err := a.workspace.Snapshot().Caller(a.id)
	if err != nil {
		return nil, err
	}
	for _, p := range project.Panels {
		listed := api.ListedPanel{ID: p.ID, Kind: string(p.Kind), Title: p.Name, Branch: p.Git.Branch, Ports: p.Ports, You: p.ID == a.id}
		if guarded, ok := a.workspace.panel(p.ID).(feature.Guarded); ok {
			guarded.SeenBy(a.id, &listed)
		}
		all = append(all, listed)
	}
	return all, nil
}
