package panels

import (
	"sync/atomic"

	"quay/memory/secret"
	"quay/panels/settings"
)

// secrets are the values of the secret variables of every project and panel that this Quay has seen.
// One set serves all projects, since text travels between them, and a value stays in it when its variable changes.
type secrets struct {
	known secret.Known
	// learned is the settings whose variables are in known.
	learned atomic.Pointer[settings.Settings]
}

// Mask replaces the secrets in text that is to be stored or passed on: those that their form or label gives away, and
// the values of the projects' and panels' secret variables. Call it before cutting text short. It may be called
// with or without the workspace's lock.
func (w *Workspace) Mask(text string) string {
	if current := w.config.Settings.Current(); w.secrets.learned.Load() != current {
		for _, project := range current.Projects {
			w.secrets.known.AddVariables(project.Env)
		}
		w.secrets.learned.Store(current)
	}
	return w.secrets.known.Mask(text)
}
