package feature

// Announce tells the user what an agent has put in a panel that is out of their sight, and marks
// that panel as unread. It moves no pane and no keyboard, and reports whether the panel is out of sight.
func (w Workspace) Announce(agent, did, id string) (unseen bool) {
	told := w.View.Unread(id)
	if w.View.Announce(id) {
		return false
	}
	if p := w.Snapshot().Panel(id); p != nil && !told {
		w.Feed.Notice(agent + " " + did + " in " + p.Name + ", which is not on screen. It is marked in the rail.")
	}
	return true
}
