package messages

import (
	"testing"

	"gioui.org/io/key"

	"quay/ui/uitest"
)

func TestAMessagesDraftAndRecipientStayWithTheirProject(t *testing.T) {
	o := uitest.New(t, Feature)
	first := o.Project().ID
	o.OpenListener(first, "ours")
	o.Press("I", key.ModCtrl|key.ModShift)
	o.TypeText("secret")
	o.Press(key.NameEscape, 0)
	second := o.OpenOtherProject()
	o.OpenListener(second, "theirs")
	o.Press("I", key.ModCtrl|key.ModShift)
	o.TypeText("hello")
	o.ConfirmUntil(func() bool { return true })
	// The view stays open across this switch.
	o.User().View.ShowProject(first)
	o.TypeText(" plan")
	o.ConfirmUntil(func() bool { return true })
	for project, want := range map[string][2]string{first: {"ours", "secret plan"}, second: {"theirs", "hello"}} {
		if trail := o.User().Messages.Trail(project); len(trail) != 1 || [2]string{trail[0].To.Name, trail[0].Text} != want {
			t.Errorf("want %q, got %+v", want, trail)
		}
	}
}
