// Package remote puts the projects of other machines into the window. A Server offers a workspace's roles
// over a link, and Hosts joins those of any number of servers to the local ones, so that no feature knows the difference.
//
// A host is not trusted. All that comes from one is bounded, and every folder and id in it is marked as
// that host's before anything else sees it. docs/contributing/architecture.md describes how a call finds its machine.
package remote

import (
	"time"

	"quay/bridge/remote/wire"
	"quay/panels/api"
	"quay/panels/attention"
	"quay/panels/browser/playwright"
	"quay/panels/view"
	"quay/term"
)

// The purposes of streams. A host opens only calls, and only to the browser panels of its own projects.
const (
	// statePurpose has an arrival and then visits going to the host, and reports coming back.
	statePurpose = "state"
	// callPurpose has one request and its reply. Closing it ends the call's context.
	callPurpose = "call"
	// largeCallPurpose is for a host's call with more than half of maxCallFromHost. The window reads one at a time.
	largeCallPurpose = "large call"
	terminalPurpose  = "terminal"
	loopbackPurpose  = "loopback"
)

// The limits on what a host may send.
const (
	maxReport       = 16 << 20
	maxCall         = 96 << 20
	maxCallFromHost = 256 << 10
	maxLargeCall    = playwright.MaxTransfer + 4<<20
	maxProjects     = 200
	maxCLIs         = 200
	maxPanels       = 1000
	// maxIdentities is how many there may be before a host's verb can no longer make one.
	maxIdentities = 32
	// maxCallsFromHost is how many it may have under way.
	maxCallsFromHost = 32
)

// arrival tells a host which of its earlier connections a new one takes over from.
type arrival struct {
	// Window is the same for each connection of one link.
	Window string
	// Heard is the last that a report gave, if any did.
	Heard heard
}

// heard is how far a window has been told of events and of notifications, by the host's clock.
type heard struct{ Events, Notifications time.Time }

// visit is what the window shows of a host.
type visit struct {
	View    view.State
	InFront bool
	Palette term.Palette
}

// report is what has changed on a host. An empty one says only that something outside the snapshot has.
type report struct {
	// Serial counts the reports of one connection, from 1.
	Serial uint64
	// Run names one life of the host's Quay, and Home is the user's folder. Only the first report has them.
	Run  string
	Home string `host:"place"`
	// Parts, if there are any, are the whole snapshot.
	Parts []part
	// Moved has the panes that the host itself has rearranged, and the project that it has switched to.
	Moved         *view.State
	Events        []api.Event
	Notifications []attention.Notification
	// Heard is set in the first report, and with either of those.
	Heard heard
}

// part is a piece of the state that changes by itself. The panels follow their project.
type part struct {
	Kind partKind
	Key  string `host:"text"`
	// Data is left out if it is as in the last report.
	Data []byte
}

type partKind int

const (
	partWorkspace partKind = iota // an api.Snapshot with no projects
	partSettings
	partProject // an api.Project with no panels
	partTerminal
	partPanel // one with no surface to mirror
)

// request calls a method of the interface in one field of a role. Each argument is encoded by itself.
type request struct {
	Role, Field, Method string
	Arguments           [][]byte
	// Agent is the panel that a call from a host is made for.
	Agent string

	// caller is set at the end that serves it.
	caller *wire.Conn
}

func (r request) purpose() string {
	size := 0
	for _, argument := range r.Arguments {
		size += len(argument)
	}
	if r.Role == windowRole && size > maxCallFromHost/2 {
		return largeCallPurpose
	}
	return callPurpose
}

// reply is the outcome of a call. Any number may come before it that call a function among the arguments.
type reply struct {
	// Callback counts the arguments from 1. With it, Results are that function's arguments.
	Callback int
	Results  [][]byte
	Failure  *wire.Failure
	// Serial is that of a report which shows what the call did.
	Serial uint64
}
