package panels

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync/atomic"

	"quay/agents/status"
	"quay/memory/secret"
	"quay/panels/git"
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

// headline is the masked first line of text.
func (w *Workspace) headline(text string) string { return status.MaskedHeadline(text, w.Mask) }

// Task is the masked text that a panel's worktree is named after.
func (w *Workspace) Task(spec Spec) string {
	// A dialog asks at every key, so the values of a spec that has not started are not kept.
	var own secret.Known
	own.AddVariables(spec.Variables)
	task := cmp.Or(strings.TrimSpace(spec.Name), spec.task, strings.TrimSpace(spec.Prompt), commandName(spec))
	return status.MaskedHeadline(task, func(text string) string { return w.Mask(own.MaskValues(text)) })
}

// defaultName is the name of a panel that was given none.
func (w *Workspace) defaultName(spec Spec) string {
	if spec.task != "" {
		return git.Slug(w.headline(spec.task))
	}
	return w.headline(commandName(spec))
}

func commandName(spec Spec) string {
	if len(spec.Argv) > 0 {
		return filepath.Base(spec.Argv[0])
	}
	return cmp.Or(strings.TrimSpace(spec.Command), string(spec.Kind))
}
