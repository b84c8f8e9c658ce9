package closed

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"quay/memory/secret"
	"quay/panels/folder"
	"quay/panels/store"
)

const (
	formatVersion = 1
	// kept is how many are remembered, of all projects together, and maxAge for how long.
	kept   = 10
	maxAge = 7 * 24 * time.Hour
)

// stored is the file. Each panel's text is beside it.
type stored struct {
	Panels []Panel `json:"panels,omitempty"`
}

func (c *Panels) folder() string { return filepath.Join(c.workspace.Folders.Data, "closed") }

func (c *Panels) textOf(p Panel) *store.Checkpoint { return store.CheckpointOf(c.folder(), p.ID) }

func (c *Panels) report(err error) {
	if err != nil {
		c.workspace.SaveFailed(err)
	}
}

// load puts what an earlier Quay left before those that have been closed since.
func (c *Panels) load() {
	c.loading.Do(func() {
		earlier, err := c.file.Load()
		c.report(err)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.closed = slices.Concat(earlier.Panels, c.closed)
	})
}

// save first drops those that are past the limits, with their texts.
func (c *Panels) save() {
	c.load()
	var dropped []Panel
	c.report(c.file.Save(func() stored {
		c.mu.Lock()
		defer c.mu.Unlock()
		for len(c.closed) > kept || len(c.closed) > 0 && time.Since(c.closed[0].At) > maxAge {
			dropped, c.closed = append(dropped, c.closed[0]), c.closed[1:]
		}
		var file stored
		for _, p := range c.closed {
			file.Panels = append(file.Panels, p.withoutSecrets())
		}
		return file
	}))
	for _, p := range dropped {
		if !p.isBeingWritten() {
			c.textOf(p).Remove()
			continue
		}
		// The caller may be the one that has yet to write this text, if many were closed at once.
		c.workspace.Background.Finish(func() {
			<-p.written
			c.textOf(p).Remove()
		})
	}
}

// withoutSecrets is p as it is stored. A user who has closed a panel expects its keys to be gone from the disk.
func (p Panel) withoutSecrets() Panel {
	var known secret.Known
	known.AddVariables(p.Spec.Variables)
	variables := p.Spec.Variables
	p.Spec.Variables, p.Withheld = maps.Clone(variables), slices.Clone(p.Withheld)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if known.MaskValues(variables[name]) != variables[name] {
			delete(p.Spec.Variables, name)
			p.Withheld = append(p.Withheld, name)
		}
	}
	return p
}

// sweep takes old texts off the disk even if no other panel is ever closed. It leaves a start alone.
func (c *Panels) sweep() {
	for pause := time.Minute; ; pause = 24 * time.Hour {
		select {
		case <-c.workspace.Feed.Done():
			return
		case <-time.After(pause):
		}
		if !folder.IsGone(c.folder()) {
			c.save()
		}
	}
}

func (p Panel) isBeingWritten() bool {
	select {
	case <-p.written:
		return false
	default:
		return p.written != nil
	}
}
