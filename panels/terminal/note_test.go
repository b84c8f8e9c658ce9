package terminal

import (
	"testing"

	"quay/term/exactjson"
)

// The keeper of an earlier release holds notes with these names.
func TestANoteKeepsItsStoredNames(t *testing.T) {
	var n note
	stored := `{"Link":{"OpenCodePort":4096,"OpenCodePassword":"p"},"Tracker":{"Prompts":["a"],"PromptsStale":true,"TurnID":"t","Owner":{"PID":7}}}`
	if err := exactjson.Unmarshal([]byte(stored), &n); err != nil {
		t.Fatal(err)
	}
	tracker := n.Tracker.Tracker()
	if pending := tracker.Pending; n.Link.ServerPort != 4096 || n.Link.ServerPassword != "p" ||
		len(pending.Prompts) != 1 || !pending.Stale || pending.TurnID != "t" || tracker.Owner.PID != 7 {
		t.Errorf("got %+v and %+v", n.Link, n.Tracker)
	}
}
