package panels

import "quay/agents"

// InUse reports whether quitting would end an agent or cut other work short. A shell at its prompt
// does not count.
func (w *Workspace) InUse() bool {
	for _, project := range w.Snapshot().Projects {
		for _, p := range project.Panels {
			if p.Level != agents.OffBus && p.PID != 0 || w.Busy(p.ID) {
				return true
			}
		}
	}
	return false
}
