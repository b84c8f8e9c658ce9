package panels

import (
	"encoding/json"
	"time"

	"quay/agents"
	"quay/term/keeper"
)

// shutdownSpread is how long before Quay a program may be told of the same shutdown.
const shutdownSpread = 3 * time.Second

// Signalled comes before a Quit that a signal asked for. The system may be shutting down, and an
// agent or a shell that took the signal well has just exited as if the user had told it to.
func (w *Workspace) Signalled() {
	w.bus.Quit()
	w.update(func() {
		w.signalled = true
		for p := range w.allPanels {
			p.cutOff = p.cutOff || p.cli.Kind != agents.CustomCommand && time.Since(p.endedAt) < shutdownSpread
		}
	})
}

// EndAbandoned ends the programs that a keeper holds while no Quay runs, with all that they
// started, and the keeper. It reports whether there were any. Their panels come back as after a quit.
func EndAbandoned(programs *keeper.Client) bool {
	var ids []string
	for _, program := range programs.Inherited() {
		if note := (runNote{}); json.Unmarshal(program.Note(), &note) == nil {
			ids = append(ids, note.Panel.ID)
		}
	}
	programs.Dismiss()
	programs.Close()
	programs.EndTagged(ids...)
	return len(programs.Inherited()) > 0
}
