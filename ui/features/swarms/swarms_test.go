package swarms

import (
	"slices"
	"testing"

	"gioui.org/io/key"

	"quay/panels/api"
	"quay/ui/uitest"
)

func TestASwarmKeepsItsEditsUntilItIsReallyDeleted(t *testing.T) {
	o := uitest.New(t)
	mine := newSwarm(o.User().CLIs.Catalog()).Swarm
	mine.Name, mine.Agents[0].Role = "mine", "Work."
	if err := o.User().Swarms.Save(mine, ""); err != nil {
		t.Fatal(err)
	}
	swarms := &swarmDialog{w: o.Window}
	swarms.open("mine")
	o.DrawUntil(func() bool { return o.Dialog() == swarms })
	o.TypeText("A goal")
	o.Activate(&swarms.change)
	editor := o.Dialog().(*swarmEditor)
	o.TypeText("\tEdited")
	o.Activate(&editor.delete)
	o.Press(key.NameEscape, 0)
	if o.TypeText("x"); o.Dialog() != editor || editor.description.Text() != "Edited" || editor.name.Text() != "xmine" {
		t.Fatalf("after Cancel the dialog is a %T, with %q and %q", o.Dialog(), editor.name.Text(), editor.description.Text())
	}
	o.Activate(&editor.delete)
	o.ConfirmUntil(func() bool { return o.Dialog() == swarms })
	if slices.ContainsFunc(swarms.swarms, func(s api.SavedSwarm) bool { return s.Name == "mine" }) || swarms.goal.Text() != "A goal" {
		t.Errorf("after Delete the goal is %q and the swarms are %+v", swarms.goal.Text(), swarms.swarms)
	}
	if o.Press(key.NameEscape, 0); o.Dialog() != nil {
		t.Errorf("a %T was left under the list", o.Dialog())
	}
}
