package ui

import (
	"image"
	"testing"

	"gioui.org/io/pointer"

	"quay/panels/api"
	"quay/panels/panelstest"
	"quay/ui/uitest"
)

func TestTheOverviewLeadsToTheChangesOfAnotherProjectsAgent(t *testing.T) {
	w := panelstest.Open(t)
	w.Agent("here")
	asking := w.AgentWith(api.Spec{Name: "there", Dir: w.OpenProject()})
	asking.Begin("migrate")
	asking.Block("Which schema?")
	w.User.View.ShowProject(w.Project)
	o := uitest.OnWith(t, w, features)
	o.RunCommand("overview")
	o.Click(image.Pt(o.Size.X-135, 22), pointer.ButtonPrimary) // Changes, in the agent's header
	o.DrawUntil(func() bool { return o.View() == nil })
	if p := o.FocusedPanel(); p.Kind != api.ChangesKind || p.Opener != asking.ID {
		t.Errorf("the keyboard is in %s, beside %q", p.Name, p.Opener)
	}
}
