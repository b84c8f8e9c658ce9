package peer

// A Quirk makes a stand-in misbehave as a real CLI can. It is one of its command-line flags.
type Quirk = string

const (
	// TrustDialog opens a dialog at start and reports nothing until Enter accepts it.
	TrustDialog Quirk = "--standin-trust-dialog"
	// PasteEatsEnter takes an Enter that arrives together with a paste for a newline.
	PasteEatsEnter Quirk = "--standin-paste-eats-enter"
	// IgnoresEnter never submits.
	IgnoresEnter Quirk = "--standin-ignores-enter"
)

// An Entry is one line of a stand-in's journal. One field is set.
type Entry struct {
	Launch *Launch `json:",omitempty"`
	// Input is the bytes of one read from the terminal.
	Input string `json:",omitempty"`
	// Submitted is the text that Enter sent.
	Submitted string `json:",omitempty"`
	// Accepted names the dialog that was answered with yes.
	Accepted string `json:",omitempty"`
}

// A Launch is how a stand-in was started.
type Launch struct {
	PID int
	Dir string
	// Args leaves out the program's name.
	Args      []string
	Env       map[string]string
	SessionID string
}
