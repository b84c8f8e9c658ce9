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
	for _, l := range b.trail.letters {
		if l.Project == from {
			l.Project = to
			b.trail.counts[from]--
			b.trail.counts[to]++
			// With its text, as this many records may push the first ones out of the journal.
			b.append(l.record())
		}
	}
}
