package panels

import (
	"path/filepath"
	"slices"
	"time"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/browser"
	"quay/panels/git"
	"quay/panels/layout"
	"quay/panels/orders"
	"quay/term"
)

// Snapshot is the workspace at one moment. Nothing in it ever changes, apart
// from the terminals and browsers that it points to.
type Snapshot struct {
	Projects []*Project
	// Active is the shown project, or nil if none is open.
	Active *Project
	// Attention lists the panels that need the user, longest waiting first, and
	// then those with an unread result.
	Attention []*Panel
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

// Project is a folder with its panels.
type Project struct {
	// ID is the folder's path.
	ID, Name string
	Panels   []*Panel // in rail order
	Layout   *layout.Node
	// Focused is a panel's id. With Zoomed, it alone is shown.
	Focused string
	Zoomed  bool
	// Messages is the length of the trail.
	Messages int
	Next     NextList
	// Proposals wait for the user, oldest first.
	Proposals []Proposal
	Orders    orders.Board
}

// Panel is one entry of the rail.
type Panel struct {
	ID, Name string
	Project  string
	Kind     agents.Kind
	// KindTitle is the kind as people say it: "Claude Code".
	KindTitle string
	Level     agents.Level
	Dir       string
	// Terminal is replaced when the panel is relaunched.
	Terminal *term.Terminal
	PID      int
	// Title is what a program that is not an agent calls itself.
	Title            string
	SkipsPermissions bool
	// Git is empty outside a repository, and until the checkout has been measured.
	Git git.Status
	// Worktree is the top of the linked worktree that the panel is in, if it is
	// in one, and Port that worktree's QUAY_PORT.
	Worktree string
	Port     int
	Typed    Typed

	status.State
	// Since is when the status last changed.
	Since time.Time
	// Unread shows an idle agent as done, and marks a terminal that rang.
	Unread bool
	// NeedsUser is set by the status, and by a message that is held at a gate.
	NeedsUser bool
	// Dormant is set on a restored panel whose program starts when it is shown or addressed.
	Dormant bool
	// CanResume is set on an exited panel whose conversation can be reopened.
	CanResume bool
	// Amnesia is a sentence for the pane of an agent that came back without its conversation.
	Amnesia   string
	Approvals []Approval
	// Queue holds the messages that wait for this panel, each with why.
	Queue []bus.Message

	// Browser and Page are set for a browser, and Opener is the agent that opened it.
	Browser *browser.Panel
	Page    browser.State
	Opener  string
	asked   string
}

// Snapshot returns the present state. It is free while nothing has changed.
func (w *Workspace) Snapshot() *Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stale.Swap(false) {
		w.snapshot = w.takeSnapshot()
	}
	return w.snapshot
}

func (w *Workspace) takeSnapshot() *Snapshot {
	s := &Snapshot{Notices: slices.Clone(w.notices), Clipboard: w.clipboard, WindowOpen: w.windowOpen}
	var err error
	if s.BridgePort, err = w.config.Bridge.Port(); err != nil {
		s.BridgeError = err.Error()
	}
	s.CLIs = w.found
	for _, project := range w.projects {
		view := &Project{
			ID: project.dir, Name: filepath.Base(project.dir),
			Layout: project.layout, Focused: project.focused, Zoomed: project.zoomed,
			Messages: w.bus.Count(project.dir),
			Next:     w.next.shown[project.dir], Proposals: slices.Clone(project.proposals),
			Orders: w.desks.shown[project.dir],
		}
		for _, p := range project.panels {
			panel := p.view()
			view.Panels = append(view.Panels, panel)
			if panel.NeedsUser || panel.Unread {
				s.Attention = append(s.Attention, panel)
			}
		}
		s.Projects = append(s.Projects, view)
		if project == w.active {
			s.Active = view
		}
	}
	slices.SortStableFunc(s.Attention, attentionOrder)
	return s
}

func (p *panel) view() *Panel {
	view := &Panel{
		ID: p.id, Name: p.name, Project: p.project.dir, Dir: p.spec.Dir,
		Kind: p.cli.Kind, KindTitle: p.cli.Title, Level: p.cli.Level,
		State: p.state, Since: p.since, Unread: p.unread, Dormant: p.dormant, Amnesia: p.amnesia,
		CanResume: p.state.Status == status.Exited && p.state.SessionID != "" && p.cli.CanResume(),
		Git:       p.project.branches[p.spec.place.Checkout], Typed: p.typed.Typed,
	}
	if p.spec.place.IsWorktree() {
		view.Worktree, view.Port = p.spec.place.Checkout, p.spec.port
	}
	if r := p.run; r != nil {
		view.Terminal, view.Title, view.SkipsPermissions = r.terminal, r.title, r.skipsPermissions
		if p.isRunning() {
			view.PID = r.process.Pid()
		}
		if r.mailbox != nil {
			view.Queue = r.mailbox.Queue()
		}
	}
	p.describeWeb(view)
	for _, a := range p.approvals {
		view.Approvals = append(view.Approvals, a.Approval)
	}
	view.NeedsUser = p.state.Status.NeedsUser() || slices.ContainsFunc(view.Queue, func(m bus.Message) bool { return m.Gate != bus.NoGate })
	return view
}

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
	if s.Active == nil {
		return nil
	}
	return s.Panel(s.Active.Focused)
}

// PanelsBeside lists the panels of the calling agent's project.
func (w *Workspace) PanelsBeside(caller string) ([]*Panel, error) {
	for _, project := range w.Snapshot().Projects {
		if slices.ContainsFunc(project.Panels, func(p *Panel) bool { return p.ID == caller }) {
			return project.Panels, nil
		}
	}
	return nil, errCallerGone
}
