package api

// Closed is the panels that the user or a script has closed since Quay started.
type Closed interface {
	// Reopen brings back the one that was last closed in a project, with its text, folder and
	// conversation, and gives it the keyboard. It has a new id. It blocks.
	Reopen(project string) (id string, err error)
}
