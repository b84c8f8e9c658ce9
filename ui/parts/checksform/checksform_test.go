package checksform

import (
	"testing"

	"quay/ui/uitest"
)

func TestADialogStaysWithItsProjectWhenASecondQuayOpensAnother(t *testing.T) {
	o := uitest.New(t)
	first := o.Project().ID
	Open(o, first)
	o.TypeText("make test")
	if _, err := o.User().Projects.Open(t.TempDir()); err != nil {
		t.Fatal(err)
	}
	o.ConfirmUntil(func() bool { return o.Dialog() == nil })
	if saved := o.Settings().Projects; len(saved) != 1 || len(saved[first].Checks) != 1 {
		t.Errorf("the checks of %s were saved as %+v", first, saved)
	}
}
