package api

import "quay/agents"

// MaxNameLength is the limit on a panel's name, in characters.
const MaxNameLength = 80

// Spec is the user's choices for a new panel.
type Spec struct {
	Kind agents.Kind `json:"kind"`
	// Dir is where the program starts. The panel joins that folder's project.
	Dir string `json:"dir"`
	// Name defaults to one made from the kind or the command. It is numbered if another panel has it.
	Name            string `json:"name,omitempty"`
	SkipPermissions bool   `json:"skip_permissions,omitempty"`
	Model           string `json:"model,omitempty"`
	Flags           string `json:"flags,omitempty"`
	Prompt          string `json:"prompt,omitempty"`
	// Relayed is set if an agent may have written Prompt, whose mentions are then judged as a message's are.
	Relayed bool `json:"-"`
	// Command is shell text, and Argv a program run without a shell. Both are
	// for the kind agents.CustomCommand.
	Command string   `json:"command,omitempty"`
	Argv    []string `json:"argv,omitempty"`
	// URL is the first page of a browser, as a person would type it.
	URL string `json:"url,omitempty"`
	// Identity is the cookie jar that a browser starts in, if not the default one.
	Identity string `json:"identity,omitempty"`
	// Variables are added to the project's for this panel.
	Variables map[string]string `json:"variables,omitempty"`
	// Worktree starts the program in a new worktree of Dir's repository, if it can have one.
	Worktree bool `json:"worktree,omitempty"`
	// Base is the local or remote branch, tag or commit that the worktree starts from, and implies Worktree.
	// If Name is an existing branch, local or remote, the worktree carries on from that, and Base is only
	// what its work is compared with and merged into. With no Name the branch is always a new one.
	Base string `json:"base,omitempty"`

	Place Place `json:"place,omitempty"`
	// Focus gives the new panel the keyboard. Only the user's own action may set it.
	Focus bool `json:"focus,omitempty"`
}

// PanelOpener opens and closes panels of any kind.
type PanelOpener interface {
	// New starts a panel and returns its id. It blocks, at first until the login shell has answered.
	New(Spec) (id string, err error)
	// Close takes a panel away at once. Its processes end in the background.
	Close(reference string) error
}

// Panels is what the window does to panels of any kind.
type Panels interface {
	PanelOpener
	Rename(reference, name string) error
	// Reorder gives a panel another position among its project's, counted from 0.
	Reorder(id string, position int)
	// Busy reports whether closing a panel would cut work short.
	Busy(id string) bool
	// Surface returns what the panel's pane draws and gives input to, or nil if there is no such panel.
	Surface(id string) Surface
	// Fault stops a panel after a panic in the code that draws it, so that the others go on.
	Fault(id string, fault any)
}

// Surface is the live part of a panel, which no snapshot holds. Its type is agreed between the two
// sides of a kind: a *term.Terminal for a terminal, which a relaunch replaces, and a *browser.Panel for a browser.
type Surface any

// ListedPanel is a panel as an agent may know it.
type ListedPanel struct {
	ID     string `json:"id"`
	Kind   string `json:"kind"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	Driver string `json:"driver"`
	Branch string `json:"branch,omitempty"`
	Ports  []int  `json:"ports,omitempty"`
	You    bool   `json:"you,omitempty"`
}

// AgentPanels shows an agent the panels of its project.
type AgentPanels interface {
	List() ([]ListedPanel, error)
}
