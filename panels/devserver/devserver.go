// Package devserver runs a project's run command, such as `npm run dev`, in whichever checkout the user is working in.
package devserver

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/git"
	"quay/panels/settings"
)

// Servers implements api.DevServers.
type Servers struct {
	workspace feature.Workspace
	// starting keeps two presses of the key from starting two servers.
	starting sync.Mutex
	// started has the panel of each checkout, which the user may rename. One from an earlier Quay is known by its name.
	started map[string]string
}

// New stores nothing: the panels are ordinary ones of the kind "command".
func New(workspace feature.Workspace) *Servers {
	return &Servers{workspace: workspace, started: map[string]string{}}
}

// Command implements api.DevServers.
func (s *Servers) Command(project string) string {
	return strings.TrimSpace(s.workspace.Settings.Current().Projects[project].RunCommand)
}

// SetCommand implements api.DevServers.
func (s *Servers) SetCommand(project, command string) error {
	return s.workspace.Settings.Update(func(all *settings.Settings) {
		own := all.Projects[project]
		own.RunCommand = strings.TrimSpace(command)
		all.Projects[project] = own
	})
}

// Run implements api.DevServers.
func (s *Servers) Run(dir string) error {
	s.starting.Lock()
	defer s.starting.Unlock()
	place := git.Identify(context.Background(), dir)
	command, top := s.Command(place.Root), cmp.Or(place.Checkout, place.Root)
	if command == "" {
		return errors.New("This project has no run command. Give it one in Workspace Settings.")
	}
	request := feature.Request{Spec: api.Spec{Kind: agents.CustomCommand, Dir: top, Command: command, Focus: true}, Task: "run " + filepath.Base(top)}
	name := request.DefaultName(s.workspace.Mask)
	for _, p := range s.workspace.Snapshot().AllPanels() {
		if p.ID != s.started[top] && (p.Kind != agents.CustomCommand || p.Dir != top || !strings.HasPrefix(p.Name, name)) {
			continue
		}
		if p.Status != status.Exited {
			s.workspace.View.Focus(p.ID)
			return nil
		}
		s.workspace.Remove(p.ID)
	}
	id, err := s.workspace.Start(request)
	s.started[top] = id
	return err
}
