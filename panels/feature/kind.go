package feature

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"quay/agents/status"
	"quay/memory/secret"
	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/identity"
	"quay/panels/store"
)

// Request is a Spec with what only Quay itself may add to it.
type Request struct {
	api.Spec
	// ID, if set, is one that has been stored already, so that a crash cannot part the panel from it.
	ID string
	// Task, if set, is what a panel with no Name is named after.
	Task string
	// Fork, if set, is the id of the agent whose conversation the new one gets a copy of.
	Fork string
	// Resume, if set, is the CLI's id of a conversation to reopen.
	Resume string
	// ExactName refuses a Name that is taken, which is otherwise numbered.
	ExactName bool
	// Asked is when the user asked for the panel.
	Asked time.Time
	// Checkout is found from Dir by Panels.Start. A caller that has set it says that its project has not moved.
	Checkout git.Place
}

// DefaultName is what a panel with no Name is called, before it is numbered.
func (r Request) DefaultName(mask func(string) string) string {
	if r.Task != "" {
		return git.Slug(status.MaskedHeadline(r.Task, mask))
	}
	return status.MaskedHeadline(r.commandName(), mask)
}

// WorktreeTask is the masked text that the panel's worktree is named after.
func (r Request) WorktreeTask(mask func(string) string) string {
	// A dialog asks at every key, so the values of a request that has not started are not kept.
	var own secret.Known
	own.AddVariables(r.Variables)
	task := cmp.Or(strings.TrimSpace(r.Name), r.Task, strings.TrimSpace(r.Prompt), r.commandName())
	return status.MaskedHeadline(task, func(text string) string { return mask(own.MaskValues(text)) })
}

func (r Request) commandName() string {
	if len(r.Argv) > 0 {
		return filepath.Base(r.Argv[0])
	}
	return cmp.Or(strings.TrimSpace(r.Command), string(r.Kind))
}

// Kind makes the panels of one sort. Its methods may block.
type Kind interface {
	// IDPrefix begins the ids of its panels.
	IDPrefix() string
	// Check refuses a request before anything, such as a worktree, is made for it.
	Check(Request) error
	Start(Entry, Request) (Panel, error)
	// Restore brings back a panel that an earlier Quay saved. With an error it may return a
	// panel too, which has then come back in part.
	Restore(Entry, Restored) (Panel, error)
}

// Restored is a panel on its way back.
type Restored struct {
	store.Panel
	// Checkout is found from the spec's Dir.
	Checkout git.Place
	// Shown is set if the panel will have a pane as soon as the window opens.
	Shown bool
}

// Panel is the part of a panel that is particular to its kind. The workspace holds no
// lock while it calls one, and only Save and Moved may block.
type Panel interface {
	// Describe and Save fill in the fields that apply to the kind.
	Describe(*api.Panel)
	Save(*store.Panel)
	Surface() api.Surface
	// Busy reports whether closing the panel would cut work short.
	Busy() bool
	// Renamed is called after the entry's name has changed.
	Renamed()
	// Moved is called after the entry's project has moved.
	Moved(Move)
	// Stop ends what runs in the panel, which stays. reason follows its name in a sentence.
	Stop(reason string)
	// Close also deletes what is kept of it. The channel, if there is one, is closed once its program has ended.
	Close() <-chan struct{}
}

// Move is a project's move, as one of its panels meets it.
type Move struct {
	identity.Move
	// FormerDir is the folder that the panel had, and Checkout is found from the one that it has now.
	FormerDir string
	Checkout  git.Place
}

// Passive is for embedding in a Panel that runs nothing and keeps no path or name of its own.
type Passive struct{}

func (Passive) Busy() bool             { return false }
func (Passive) Renamed()               {}
func (Passive) Moved(Move)             {}
func (Passive) Stop(string)            {}
func (Passive) Close() <-chan struct{} { return nil }

// Guarded is a Panel that shows an agent less than it shows the user.
type Guarded interface {
	// SeenBy fills in the title and the address that an agent may know the panel by.
	SeenBy(agent string, listed *api.ListedPanel)
}

// Entry is the part of a panel that the workspace keeps, whatever its kind. Apart from
// Fault, its methods may be called with the panel's own lock held.
type Entry interface {
	ID() string
	Name() string
	Project() string
	// Spec is what the panel was started with, in the folder where that is now.
	Spec() api.Spec
	// Saved is the entry as it is stored, for Panel.Save to complete.
	Saved() store.Panel
	// StatusChanged keeps the unread mark, publishes the event and notifies a user who is elsewhere.
	StatusChanged(state status.State, kindTitle string)
	// Fault stops the panel after a panic in the code that serves it. It is called from the
	// deferred function that recovered.
	Fault(fault any)
}
