package ui

import (
	"testing"

	"quay/agents"
	"quay/panels"
	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/panelstest"
	"quay/panels/panelstest/counter"
	"quay/ui/uitest"
	"quay/ui/uitest/counterpane"

	"gioui.org/io/key"
)

func TestANewKindOfPanelTakesOnePackageOnEachSide(t *testing.T) {
	w := panelstest.OpenWith(t, panelstest.Options{Config: func(config *panels.Config) {
		config.Kinds = map[agents.Kind]func(feature.Workspace) feature.Kind{counter.Kind: counter.New}
	}})
	id := w.Start(api.Spec{Kind: counter.Kind, Focus: true})
	for _, want := range []string{"1", "2"} {
		window := uitest.On(t, w, counterpane.Feature)
		window.Draw()
		window.Press(key.NameUpArrow, 0)
		if p := w.Panel(id); p.Title != want || p.Name != "counter" || p.KindTitle != "Counter" {
			t.Fatalf("after press %s the panel is %+v", want, p)
		}
		w.Reopen()
	}
}
