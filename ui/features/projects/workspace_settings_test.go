package projects

import (
	"image"
	"testing"

	"gioui.org/io/key"

	"quay/ui/uitest"
)

func TestTabReachesEveryControlOfADialogTallerThanTheWindow(t *testing.T) {
	o := uitest.New(t)
	o.Size = image.Pt(560, 360)
	openWorkspaceSettings(o)
	d := o.Dialog().(*workspaceDialog)
	o.TabTo(d.setup.Tag())
	o.Draw()
	if caret := o.Router.EditorState().Selection; caret.Transform.Transform(caret.Pos).Y > 300 {
		t.Errorf("the last field has the keyboard out of view, at %v", caret.Transform.Transform(caret.Pos))
	}
}

func TestAVariableIsShownAndRemovedByKey(t *testing.T) {
	o := uitest.New(t)
	openWorkspaceSettings(o)
	o.TypeText("A=b\n")
	variables := &o.Dialog().(*workspaceDialog).variables
	row := variables.rows[0]
	o.TabTo(row.value.Tag())
	if o.Press("R", key.ModShortcut); row.value.Mask != 0 {
		t.Error("the value is still masked")
	}
	if o.Press("D", key.ModShortcut); len(variables.rows) != 0 || !o.Focused(variables.entry.Tag()) {
		t.Errorf("%d rows are left, or the keyboard is lost", len(variables.rows))
	}
}
