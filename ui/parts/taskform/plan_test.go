package taskform

import (
	"strings"
	"testing"

	"gioui.org/io/key"

	"quay/panels/api"
	"quay/panels/panelstest"
	"quay/ui/uitest"
)

func TestThePreviewIsTheBranchThatIsMadeOrShowsThatItIsBehind(t *testing.T) {
	w := panelstest.Open(t)
	o := uitest.On(t, w)
	o.DrawUntil(func() bool { return o.Snapshot().CLIs != nil })
	f := New(o, "New task", w.Project, api.Task{})
	f.Open(nil)
	o.DrawUntil(func() bool { return o.Dialog() != nil })
	o.TypeText("Add a dark theme to the admin")
	o.DrawUntil(func() bool { return f.outcome() == "Branch add-a-dark-theme-to-the-admin" })
	const made = "add-dark-theme-admin-pages"
	o.TypeText(" pages")
	o.DrawUntil(func() bool {
		shown := f.outcome()
		if shown != "Branch "+made && !strings.HasSuffix(shown, "…") {
			t.Fatalf("it promises %q", shown)
		}
		return shown == "Branch "+made
	})
	o.Press(key.NameReturn, key.ModShortcut)
	o.DrawUntil(func() bool { return len(o.Project().Panels) == 1 && o.Project().Panels[0].Git.Branch != "" })
	if p := o.Project().Panels[0]; p.Name != made || !strings.HasSuffix(p.Git.Branch, made) {
		t.Errorf("it made %s on %s", p.Name, p.Git.Branch)
	}
}
