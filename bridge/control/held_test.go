package control_test

import (
	"strings"
	"testing"

	"quay/bridge/control"
	"quay/panels/api"
	. "quay/panels/panelstest"
)

func TestTheListSaysThatAMessageIsHeld(t *testing.T) {
	w := Open(t)
	careful := w.Agent("careful")
	w.AgentWith(api.Spec{Name: "target", SkipPermissions: true})
	careful.Call("quay_send_message", Args{"target_terminal_id": "target", "message": "hello", "wait_for_reply": false})
	if listed := Must(control.List.Call(w.Folders, control.None{}))(t)[1]; !listed.NeedsUser || !strings.Contains(listed.Reason, "from careful is held") {
		t.Errorf("the target is listed as %+v", listed)
	}
}
