package panels

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"quay/assets/safetext"
	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/folder"
	"quay/panels/git"
)

// Start implements feature.Panels.
func (w *Workspace) Start(request feature.Request) (id string, err error) {
	if w.quitting.Load() {
		return "", feature.ErrQuitting
	}
	request.Asked, request.Name = cmp.Or(request.Asked, time.Now()), strings.TrimSpace(request.Name)
	if err := checkName(request.Name); err != nil {
		return "", err
	}
	if request.ExactName && request.Name != "" && w.UnusedName(request.Name) != request.Name {
		return "", nameTaken(request.Name)
	}
	if request.Dir, err = folder.Existing(request.Dir); err != nil {
		return "", err
	}
	w.masker.Learn(request.Variables)
	// An order's author has an id and its set-up command a checkout. Neither may wait for a move, which waits for the order.
	arrived := request.ID != "" || request.Checkout.Root != ""
	if request.Checkout = git.Identify(context.Background(), request.Dir); !arrived {
		w.identities.Arrive(request.Checkout.Root)
	}
	kind := w.features.kind(request.Kind)
	if err := kind.Check(request); err != nil {
		return "", err
	}
	if request.Worktree || request.Base != "" {
		return w.features.checkouts.StartInWorktree(request)
	}
	return w.Add(request, func(e feature.Entry) (feature.Panel, error) { return kind.Start(e, request) })
}

// Add implements feature.Panels.
func (w *Workspace) Add(request feature.Request, start func(feature.Entry) (feature.Panel, error)) (string, error) {
	id := cmp.Or(request.ID, feature.NewID(w.features.kind(request.Kind).IDPrefix()))
	e := &entry{workspace: w, id: id, project: request.Checkout.Root, spec: request.Spec}
	e.spec.Prompt, e.spec.Place, e.spec.Focus = "", api.WhereRoom, false
	defaultName := request.DefaultName(w.masker.Mask)
	w.mu.Lock()
	if request.ExactName && request.Name != "" && w.named(request.Name) != nil { // Another start has overtaken this one.
		w.mu.Unlock()
		return "", nameTaken(request.Name)
	}
	e.name, w.starting = w.unusedName(cmp.Or(request.Name, defaultName)), append(w.starting, e)
	w.mu.Unlock()

	panel, err := start(e)

	w.mu.Lock()
	w.starting = slices.DeleteFunc(w.starting, func(other *entry) bool { return other == e })
	late := w.quitting.Load()
	if err == nil && !late {
		e.panel = panel
		w.list(e, request.Place, request.Focus && w.shared.View.MayTakeFocus(cmp.Or(request.Asked, time.Now())))
	}
	w.mu.Unlock()
	switch {
	case err != nil:
		return "", err
	case late:
		panel.Close()
		return "", feature.ErrQuitting
	}
	e.publish(api.EventOpened, "")
	return id, nil
}

// list puts an entry at the end of its project's rail.
func (w *Workspace) list(e *entry, place api.Place, focus bool) {
	project := w.openProject(e.project)
	project.entries = append(project.entries, e)
	w.shared.View.Add(project.id, e.id, place, focus)
}

// SpecBeside implements feature.Panels.
func (w *Workspace) SpecBeside(id string) (spec api.Spec) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if e := w.entry(id); e != nil {
		spec.Dir, spec.Variables = e.spec.Dir, e.spec.Variables
	}
	return spec
}

func checkName(name string) error {
	if count := utf8.RuneCountInString(name); count > api.MaxNameLength {
		return fmt.Errorf("The name has %d characters and the limit is %d.", count, api.MaxNameLength)
	}
	if strings.ContainsFunc(name, safetext.IsUnsafe) {
		return errors.New("A name is one line, with no control characters.")
	}
	return nil
}

func nameTaken(name string) error {
	return fmt.Errorf("Another panel is called %s. Close it, or choose another name.", name)
}

// UnusedName implements feature.Panels.
func (w *Workspace) UnusedName(base string) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.unusedName(base)
}

func (w *Workspace) unusedName(base string) string {
	if w.named(base) == nil && utf8.RuneCountInString(base) <= api.MaxNameLength {
		return base
	}
	if runes := []rune(base); len(runes) > api.MaxNameLength-8 {
		base = string(runes[:api.MaxNameLength-9]) + "…"
	}
	name := base
	for n := 2; w.named(name) != nil; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}

// named returns the entry, listed or starting, that a name would refer to, or nil. It needs the lock.
func (w *Workspace) named(name string) *entry {
	for _, e := range append(w.entries(), w.starting...) {
		if e.id == name || strings.EqualFold(e.name, name) {
			return e
		}
	}
	return nil
}
