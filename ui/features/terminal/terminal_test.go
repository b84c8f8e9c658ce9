package terminal_test

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gioui.org/io/key"
	"gioui.org/io/pointer"

	"quay/agents"
	"quay/panels/api"
	. "quay/panels/panelstest"
	"quay/ui/uitest"
)

var leftPane, rightPane, rail = image.Pt(400, 400), image.Pt(1100, 400), image.Pt(40, 500)

// twoPanes gives the right one the keyboard.
func twoPanes(t *testing.T) (o *uitest.Window, left, right string) {
	o = uitest.New(t)
	left = o.OpenCat(t)
	right = o.Workspace.Start(api.Spec{Kind: agents.CustomCommand, Argv: []string{"cat"}, Place: api.ToRight, Focus: true})
	return o, left, right
}

func TestDroppedFilesAreTypedInThePaneUnderThemOrNotAtAll(t *testing.T) {
	o, left, right := twoPanes(t)
	o.Drop(rail, "/on the rail")
	o.Drop(leftPane, "/fine", "/two\nlines")
	o.Drop(leftPane, "/a b", "/it's")
	o.TypeText("end")
	o.WaitForText(left, "end")
	if got := strings.TrimSpace(o.Workspace.Screen(left)); got != `'/a b' '/it'"'"'s' end` {
		t.Errorf("the pane under the drop has %q", got)
	}
	o.Drop(rightPane, "/c")
	if o.WaitForText(right, "/c"); strings.TrimSpace(o.Workspace.Screen(right)) != "'/c'" {
		t.Errorf("the other pane has %q", o.Workspace.Screen(right))
	}
}

func TestAFileThatIsDroppedOnAHostsPaneIsCopiedThere(t *testing.T) {
	j := OpenJoined(t)
	o, file := uitest.On(t, j.Near), filepath.Join(t.TempDir(), "notes.txt")
	Check(t, os.WriteFile(file, []byte("from the near machine"), 0o600))
	id := Must(o.User().Panels.New(api.Spec{Kind: agents.CustomCommand, Dir: j.Project, Argv: []string{"sh"}, Focus: true}))(t)
	o.DrawUntil(func() bool { return o.Terminal(id) != nil && o.Project().Focused == id })
	o.TypeText("cat ")
	o.Drop(leftPane, file)
	o.TypeText("\n")
	var screen string
	o.DrawUntil(func() bool {
		screen = strings.Join(o.Terminal(id).Screen(), "")
		return strings.Contains(screen, "from the near machine")
	})
	if !strings.Contains(screen, j.Far.Folders.Cache) {
		t.Errorf("the path is not the host's: %s", screen)
	}
}

func TestTheMenuActsOnThePaneThatWasClicked(t *testing.T) {
	o, left, _ := twoPanes(t)
	Must(o.Workspace.Script.Terminals.Type(left, []byte("words")))(t)
	o.WaitForText(left, "words")
	o.Click(leftPane, pointer.ButtonSecondary)
	o.TypeText("select all\n")
	// Copy is listed, and first, only now that there is a selection.
	o.Click(leftPane, pointer.ButtonSecondary)
	o.Press(key.NameReturn, 0)
	if _, copied, _ := o.Router.WriteClipboard(); string(copied) != "words" || o.Dialog() != nil {
		t.Errorf("%q was copied, and the dialog is %T", copied, o.Dialog())
	}
	o.TypeText(" more")
	o.WaitForText(left, "words more")
}
