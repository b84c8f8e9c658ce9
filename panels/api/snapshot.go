package api

import (
	"cmp"
	"slices"
	"time"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/git"
	"quay/panels/layout"
	"quay/panels/orders"
)

// State is how the workspace stands, and word of when that changes.
type State interface {
	// Snapshot is free while nothing has changed.
	Snapshot() *Snapshot
	// Subscribe returns a channel that has a value whenever Snapshot has something new.
	Subscribe() (changes <-chan struct{}, cancel func())
	// Events returns every event from now on, in order. The channel is closed by
	// cancel, or if its reader falls MaxUnreadEvents behind.
	Events() (events <-chan Event, cancel func())
}

// Snapshot is the workspace at one moment. It is a tree of plain data that never
// changes, and its parts refer to each other by id.
type Snapshot struct {
	Projects []*Project
	// Hosts are the other machines that have projects here.
	Hosts []Host
	// ShownProject is the id of the project in the window, or empty if none is open.
	ShownProject string
	// Attention has the ids of the panels that need the user, longest waiting
	// first, and then of those with an unread result.
	Attention []string
	// BridgePort is 0 if the bridge could not start, and BridgeError says why.
	BridgePort  int
	BridgeError string
	WindowOpen  bool
	// CLIs is nil until the search for them has ended.
	CLIs []FoundCLI
	// Notices are the latest sentences for the user, oldest first.
	Notices []Notice
	// Clipboard is the text that a program last asked to copy.
	Clipboard Notice
}

// Notice is a text with a number that grows, by which a reader knows a new one.
type Notice struct {
	Serial int
	Text   string
}

// Project is a folder with its panels.
type Project struct {
	// ID is the folder's path.
	ID, Name string
	// Host is empty on this machine.
	Host   string
	Panels []*Panel // in rail order
	Layout *layout.Node
	// Focused is a panel's id. With Zoomed, it alone is shown.
	Focused string
	Zoomed  bool
	// Messages is the length of the trail.
	Messages int
	Next     NextList
	// Proposals wait for the user, oldest first.
	Proposals []Proposal
	Orders    orders.Board
	Worktrees []Worktree
}

// Panel is one entry of the rail. The workspace sets its id, name, project, kind,
// folder and marks, and its kind fills in those of the other fields that apply.
type Panel struct {
	ID, Name string
	Project  string
	// Host is the project's.
	Host string
	Kind agents.Kind
	// KindTitle is the kind as people say it: "Claude Code".
	KindTitle string
	Level     agents.Level
	Dir       string
	// Label is what the window calls the panel: its name, or for a browser that nobody named, its page's title.
	Label string
	// Title is what a program that is not an agent calls itself.
	Title string

	status.State
	Activity
	// Since is when the status last changed.
	Since time.Time
	// Unread shows an idle agent as done, and marks a terminal that rang or whose command failed.
	Unread bool
	// NeedsUser is set by the status, and by a message that is held at a gate.
	NeedsUser bool
	Approvals []Approval
	// Usage is zero until an agent's CLI has recorded some.
	Usage status.Usage
	// Lacks are the abilities that this agent is without, each with why and what to do.
	Lacks []status.Lack
	// Queue holds the messages that wait for this panel, each with why.
	Queue []bus.Message

	PID              int
	SkipsPermissions bool
	// Dormant is set on a restored panel whose program starts when it is shown or addressed.
	Dormant bool
	// CanResume is set on an exited panel whose conversation can be reopened.
	CanResume bool
	// ResumeWarning is a sentence for the pane of an agent that came back without its conversation.
	ResumeWarning string
	Typed         Typed

	// Checkout is the top of the working tree that a terminal is in, or its folder outside any.
	Checkout string
	// Git is empty outside a repository, and until the checkout has been measured.
	Git git.Status
	// Worktree is the top of the linked worktree that the panel is in, if it is
	// in one, and Port that worktree's QUAY_PORT.
	Worktree string
	Port     int

	// Ports are those on which a terminal's processes listen, lowest first.
	Ports []int

	// URL is a browser's address. Driver is the agent that it is armed for, and Opener the one that opened it.
	URL, Driver, Opener string
	// Reading is what a reader is on.
	Reading Reading
}

// IsAgent reports whether the panel is an agent's, and so is on the bus while it runs.
func (p *Panel) IsAgent() bool { return p.Level != agents.OffBus }

// IsLiveAgent reports whether the panel can be sent a message.
func (p *Panel) IsLiveAgent() bool { return p.IsAgent() && p.Status != status.Exited }

// CanDrive reports whether the panel is an agent that has the browser tools now.
func (p *Panel) CanDrive() bool { return p.Level == agents.FullPeer && p.Status != status.Exited }

// AllPanels lists the panels of every project.
func (s *Snapshot) AllPanels() (all []*Panel) {
	for _, project := range s.Projects {
		all = append(all, project.Panels...)
	}
	return all
}

// Project returns the open project with that id, or nil.
func (s *Snapshot) Project(id string) *Project {
	if i := slices.IndexFunc(s.Projects, func(p *Project) bool { return p.ID == id }); i >= 0 {
		return s.Projects[i]
	}
	return nil
}

// Shown returns the project in the window, or nil if none is open.
func (s *Snapshot) Shown() *Project { return s.Project(s.ShownProject) }

// Panel returns the panel with that id, or nil.
func (s *Snapshot) Panel(id string) *Panel {
	for _, project := range s.Projects {
		for _, p := range project.Panels {
			if p.ID == id {
				return p
			}
		}
	}
	return nil
}

// Focused returns the panel that has the keyboard, or nil.
func (s *Snapshot) Focused() *Panel {
	if shown := s.Shown(); shown != nil {
		return s.Panel(shown.Focused)
	}
	return nil
}

// Why says what the panel waits for, why its turn failed or how its program ended, or is "".
func (p *Panel) Why() string {
	why := cmp.Or(p.Request, p.Reason)
	if held := slices.IndexFunc(p.Queue, func(m bus.Message) bool { return m.Gate != bus.NoGate }); why == "" && held >= 0 {
		return "a message from " + p.Queue[held].From.Name + " is held for your decision"
	}
	return why
}
