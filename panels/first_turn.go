package panels

// StartsOnAPrompt reports whether an agent's first turn will begin as soon as it
// can, with a launch prompt or a message, and not when the user has typed one.
func (w *Workspace) StartsOnAPrompt(id string) bool {
	_, r := w.running(id)
	return r != nil && (r.options.Prompt != "" || len(r.mailbox.Queue()) > 0)
}
