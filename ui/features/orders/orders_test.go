package orders

import (
	"testing"

	"quay/panels/orders"
	"quay/ui/uitest"
)

func TestAnAdmissionEditsTheChecksOfItsOwnProject(t *testing.T) {
	o := uitest.New(t)
	first := o.Project().ID
	(&workOrders{w: o.Window, drafts: map[[2]string]*admissionDialog{}}).openAdmission(orders.Order{Project: first, ID: "WO-1"})
	o.OpenOtherProject()
	o.Activate(&o.Dialog().(*admissionDialog).editChecks)
	o.TypeText("make test")
	o.ConfirmUntil(func() bool { return len(o.Settings().Projects) == 1 })
	if saved := o.Settings().Projects; len(saved[first].Checks) != 1 {
		t.Errorf("the checks of %s were saved as %+v", first, saved)
	}
}
