package api

// Window is what is kept of the window from one opening to the next.
type Window struct {
	Size WindowSize `json:"size,omitzero"`
	Rail Rail       `json:"rail,omitzero"`
}

// WindowSize is in dp, and is the size that the window has when it is not maximised. Zero is the usual size.
type WindowSize struct {
	Width     int  `json:"width,omitempty"`
	Height    int  `json:"height,omitempty"`
	Maximised bool `json:"maximised,omitempty"`
}

// Rail is how the user has arranged the rail. Its lists hold projects' ids, and are replaced whole and never changed.
type Rail struct {
	// Width is in dp, or 0 for one that suits the window.
	Width  int      `json:"width,omitempty"`
	Hidden bool     `json:"hidden,omitempty"`
	Folded []string `json:"folded,omitempty"`
	Order  []string `json:"order,omitempty"`
}

// Cover is a view that lies over the panes, so that the user does not see them. Its zero value is none.
type Cover struct {
	On bool
	// Showing is the id of a panel that the view itself shows, and Entered is set while that has the keyboard.
	Showing string
	Entered bool
}
