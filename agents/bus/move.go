package bus

// MoveProject gives a project's agents and messages to another project.
func (b *Bus) MoveProject(from, to string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, m := range b.mailboxes {
		if m.peer.Project == from {
			m.peer.Project = to
		}
	}
	for _, msg := range b.trail.messages {
		if msg.Project == from {
			msg.Project = to
			b.trail.counts[from]--
			b.trail.counts[to]++
			// With its text, as this many records may push the first ones out of the journal.
			b.append(msg.record())
		}
	}
}
