package feature

import (
	"context"
	"slices"

	"quay/panels/api"
	"quay/panels/folder"
	"quay/panels/git"
	"quay/panels/layout"
)

// ShowCompanion gives the keyboard to the open panel of a kind that matches accepts, and returns its id.
// If there is none, it adds the one that start makes. A panel with no pane gets one beside the focused pane.
func (w Workspace) ShowCompanion(spec api.Spec, matches func(*api.Panel, git.Place) bool, start func(Entry, git.Place) (Panel, error)) (id string, err error) {
	if spec.Dir, err = folder.Existing(spec.Dir); err != nil {
		return "", err
	}
	place := git.Identify(context.Background(), spec.Dir)
	if project := w.Snapshot().Project(place.Root); project != nil {
		if at := slices.IndexFunc(project.Panels, func(p *api.Panel) bool { return p.Kind == spec.Kind && matches(p, place) }); at >= 0 {
			if id = project.Panels[at].ID; !project.Layout.Shows(id) {
				w.View.ShowBeside(id, layout.SideBySide)
			}
			w.View.Focus(id)
			return id, nil
		}
	}
	spec.Place, spec.Focus = api.ToRight, true
	return w.Add(Request{Spec: spec, Checkout: place}, func(e Entry) (Panel, error) { return start(e, place) })
}
