package pathdialog

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"gioui.org/io/key"

	"quay/ui/uitest"
)

func TestThePathDialogGoesUp(t *testing.T) {
	o := uitest.New(t)
	inner, opened := filepath.Join(o.Project().ID, "outer", "inner"), make(chan string, 1)
	if err := os.MkdirAll(inner, 0o700); err != nil {
		t.Fatal(err)
	}
	Open(o, &Dialog{Base: inner, Open: func(path string) error { opened <- path; return nil }}, "Open", "Open", "")
	o.Press(key.NameUpArrow, key.ModAlt)
	o.ConfirmUntil(func() bool { return o.Dialog() == nil })
	if got := filepath.Clean(<-opened); got != filepath.Dir(inner) {
		t.Errorf("opened %s", got)
	}
}

func TestThePathDialogsButtonTakesWhatTheArrowsChose(t *testing.T) {
	o := uitest.New(t)
	base, opened := t.TempDir(), make(chan string, 1)
	if err := errors.Join(os.Mkdir(filepath.Join(base, "a"), 0o700), os.Mkdir(filepath.Join(base, "b"), 0o700)); err != nil {
		t.Fatal(err)
	}
	d := &Dialog{Base: base, Open: func(path string) error { opened <- path; return nil }}
	Open(o, d, "Open", "Open", "")
	o.DrawUntil(func() bool { return len(d.entries) == 2 })
	o.Press(key.NameDownArrow, 0)
	o.ConfirmUntil(func() bool { return o.Dialog() == nil })
	if got := filepath.Base(<-opened); got != "b" {
		t.Errorf("opened %s", got)
	}

	d = &Dialog{Base: filepath.Join(base, "gone")}
	Open(o, d, "Open", "Open", "")
	if o.DrawUntil(func() bool { return d.listed != "" }); d.nothingListed() != "This folder cannot be listed: no such file or directory." {
		t.Errorf("of a missing folder it says %q", d.nothingListed())
	}
}
