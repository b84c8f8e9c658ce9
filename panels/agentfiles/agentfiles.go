// Package agentfiles keeps the files that are made for an agent to read: the pictures that the user
// sends it, and what its browser tools save. They last as long as the agent's panel.
package agentfiles

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"time"

	"quay/agents/bus"
	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/settings"
)

const maxPicture = 20 << 20

// Folder is that of one agent's panel. It may not exist yet.
func Folder(folders settings.Dirs, agent string) string { return filepath.Join(root(folders), agent) }

// RemoveAll deletes every agent's folder.
func RemoveAll(folders settings.Dirs) { _ = os.RemoveAll(root(folders)) }

func root(folders settings.Dirs) string { return filepath.Join(folders.Data, "agent-files") }

// Files implements api.Pictures.
type Files struct {
	workspace feature.Workspace
	messages  api.Sender
}

// New deletes an agent's folder whenever a panel closes.
func New(workspace feature.Workspace, messages api.Sender) *Files {
	f := &Files{workspace, messages}
	go func() {
		for f.followEvents() {
		}
	}()
	return f
}

// followEvents reports whether it has to be called again, after falling behind.
func (f *Files) followEvents() bool {
	events, cancel := f.workspace.Feed.Events()
	defer cancel()
	for {
		select {
		case event, open := <-events:
			if !open {
				return true
			} else if event.Type == api.EventClosed {
				f.sweep()
			}
		case <-f.workspace.Feed.Done():
			return false
		}
	}
}

// sweep deletes every folder that has no panel, and so also those that a crash left.
func (f *Files) sweep() {
	folders, _ := os.ReadDir(root(f.workspace.Folders))
	for _, folder := range folders {
		if f.workspace.Snapshot().Panel(folder.Name()) == nil {
			_ = os.RemoveAll(Folder(f.workspace.Folders, folder.Name())) // The next sweep tries again.
		}
	}
}

// Send implements api.Pictures.
func (f *Files) Send(ctx context.Context, agent, text string, picture []byte) (bus.Result, error) {
	to, err := f.workspace.Snapshot().Find(agent)
	if err != nil {
		return bus.Result{}, err
	}
	if len(picture) == 0 {
		return f.messages.Send(ctx, to.ID, text, false)
	}
	if _, err := png.DecodeConfig(bytes.NewReader(picture)); err != nil || len(picture) > maxPicture {
		return bus.Result{}, fmt.Errorf("A picture for an agent is a PNG of at most %d MB.", maxPicture>>20)
	}
	path := filepath.Join(Folder(f.workspace.Folders, to.ID), time.Now().Format("picture-20060102-150405.000000.png"))
	if err := settings.WritePrivate(path, picture); err != nil {
		return bus.Result{}, fmt.Errorf("Quay could not save the picture: %w.", err)
	}
	// Claude Code attaches a picture whose path is pasted by itself. Any other agent can read the file.
	result, err := f.messages.Send(ctx, to.ID, text+"\n\nThe picture that goes with this:\n"+path, false)
	if err != nil {
		_ = os.Remove(path)
	}
	return result, err
}
