// Package secrets masks text with what the user's settings and panels show to be secret.
package secrets

import (
	"sync/atomic"

	"quay/memory/secret"
	"quay/panels/settings"
)

// Masker knows the values of the secret variables of every project and panel that this Quay has seen.
// One serves all projects, since text travels between them, and it keeps a value when its variable changes.
// Its methods may be called with any lock held.
type Masker struct {
	settings *settings.Store
	known    secret.Known
	// learned is the settings whose variables are in known.
	learned atomic.Pointer[settings.Settings]
}

// New reads no settings yet.
func New(store *settings.Store) *Masker { return &Masker{settings: store} }

// Learn takes in a panel's own variables.
func (m *Masker) Learn(variables map[string]string) { m.known.AddVariables(variables) }

// Mask replaces the secrets that their form or label gives away, and the values of the secret variables.
func (m *Masker) Mask(text string) string {
	if current := m.settings.Current(); m.learned.Load() != current {
		for _, project := range current.Projects {
			m.known.AddVariables(project.Env)
		}
		for _, cli := range current.CLIs {
			m.known.AddVariables(cli.Env)
		}
		m.learned.Store(current)
	}
	return m.known.Mask(text)
}
