package ui

import (
	"image"
	"os"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"

	"quay/panels/api"
	"quay/ui/keys"
	"quay/ui/uitest"
)

func TestEveryCommandKeepsItsDefaultKeyOnEverySystem(t *testing.T) {
	defaults := map[string]string{}
	for _, c := range uitest.NewWith(t, features).Commands().All {
		if _, repeated := defaults[c.ID]; repeated {
			t.Errorf("two commands are called %s", c.ID)
		}
		defaults[c.ID] = c.Key
	}
	for _, goos := range []string{"linux", "darwin", "windows"} {
		table, err := keys.NewTable(defaults, nil, goos)
		if err != nil {
			t.Fatal(err)
		}
		for id, key := range defaults {
			if key != "" && table.Command(table.Chord(id)) != id {
				t.Errorf("on %s, %s has lost %s to another command", goos, id, key)
			}
		}
	}
}

func TestTheManualGivesEveryDefaultKey(t *testing.T) {
	manual, err := os.ReadFile("../docs/reference/keys.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range uitest.NewWith(t, features).Commands().All {
		row := "| " + c.Key + " | `" + c.ID + "` |"
		if c.Key != "" && !strings.HasPrefix(c.ID, "panel_") && !strings.Contains(string(manual), row) {
			t.Errorf("docs/reference/keys.md lacks the row %s", row)
		}
	}
}

func TestEveryCommandCanBeRunInATinyWindow(t *testing.T) {
	o := uitest.NewWith(t, features)
	o.OpenCat(t)
	o.OpenCat(t)
	ran := 0
	for _, size := range []image.Point{{1, 1}, {200, 90}} {
		o.Size = size
		for _, c := range o.Commands().All {
			// The others start programs or end the test's own panels.
			if o.Draw(); !strings.HasSuffix(c.Title, "…") && c.ID != "messages" || !c.Available() {
				continue
			}
			o.Run(layout.Context{Ops: new(op.Ops)}, c.ID)
			o.Draw()
			if o.Dialog() != nil || o.View() != nil {
				ran++
			}
			for o.CloseView(); o.Dialog() != nil; {
				o.CloseDialog(o.Dialog())
			}
		}
	}
	if ran < 16 {
		t.Errorf("only %d dialogs and views opened", ran)
	}
}

func TestAnIdleWindowAsksForNoFrame(t *testing.T) {
	o := uitest.NewWith(t, features)
	for deadline := time.Now().Add(time.Minute); o.Snapshot().CLIs == nil && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		o.Draw()
	}
	o.OpenCat(t)
	// The first frames settle the focus.
	for range 5 {
		o.Router.WakeupTime()
		o.Draw()
	}
	if at, wanted := o.Router.WakeupTime(); wanted {
		t.Errorf("a frame is wanted at %v", at)
	}
}

func TestAPanesMenuLeadsWithItsChanges(t *testing.T) {
	o := uitest.NewWith(t, features)
	o.OpenCat(t)
	o.RunCommand("panel_menu")
	o.Draw()
	o.Press(key.NameReturn, 0)
	o.DrawUntil(func() bool { return o.FocusedPanel().Kind == api.ChangesKind })
}
