// Package api is all that the window, the command line and agents see of the
// workspace: plain data, and the three roles in which it can be used.
//
// Authority is a type. Only a User can arm a browser, answer an approval, let a
// held message through, confirm a proposal, admit an order or merge, so code
// that holds a Script or an Agent has no way to name those.
//
// Every method is safe for concurrent use. One that may block says so, or its
// interface does; the others are fit for the frame loop. An error is a sentence
// for whoever made the call. A project's id is its folder, and a reference is a
// panel's id or unique name.
package api

// User is the window.
type User struct {
	State
	Projects   Projects
	Panels     Panels
	Closed     Closed
	View       View
	CLIs       CLIs
	Terminals  Terminals
	Approvals  Approvals
	Browsers   Browsers
	DevServers DevServers
	Pictures   Pictures
	Messages   Messages
	Proposals  Proposals
	Tasks      Tasks
	Next       Next
	Orders     Orders
	Swarms     Swarms
	Worktrees  Worktrees
	Finisher   Finisher
	Changes    Changes
	Reviews    Reviews
	Reader     Reader
	Turns      Turns
	Files      Files
	Memory     Memory
	Settings   Settings
	// Hosts is nil until package remote has joined this machine's workspace to the hosts'.
	Hosts   Hosts
	Process Process
}

// Script is the command line.
type Script struct {
	State
	Projects ProjectFinder
	Panels   PanelOpener
	// Visitor is nil until package remote offers this machine as a host.
	Visitor     Visitor
	Terminals   Keyboard
	Attachments Attachments
	Waits       Waits
	Messages    Sender
	Next        Next
	Swarms      SwarmStarter
	Worktrees   WorktreePlanner
	Turns       Turns
	Memory      Memory
	Process     Process
}

// Agent is the program in one panel. It sees that panel's project and no other,
// and no argument lets it speak as another panel.
type Agent struct {
	// ID is the panel's.
	ID        string
	Signals   AgentSignals
	Peers     AgentPeers
	Panels    AgentPanels
	Shells    AgentShells
	Browser   AgentBrowser
	Proposals AgentProposals
	Orders    AgentOrders
	Memory    AgentMemory
}

// Process is the life of Quay itself.
type Process interface {
	// InUse reports whether quitting would end an agent or cut other work short.
	InUse() bool
	// Quit ends every panel's processes and blocks until they are gone. The panels come back at the next start.
	Quit()
	// Done is closed when Quit has finished.
	Done() <-chan struct{}
	// Unsaved says why the workspace on disk is out of date, or is nil.
	Unsaved() error
}
