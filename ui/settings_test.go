package ui

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gioui.org/io/key"

	"quay/agents"
	"quay/panels/settings"
)

// wantAllSet fails for each field of got that still has its value in usual.
func wantAllSet[T any](t *testing.T, got, usual T) {
	t.Helper()
	for field, value := range reflect.ValueOf(got).Fields() {
		if before := reflect.ValueOf(usual).FieldByIndex(field.Index); reflect.DeepEqual(value.Interface(), before.Interface()) {
			t.Errorf("the window has not set %T.%s", got, field.Name)
		}
	}
}

func TestEverySettingCanBeSetInTheWindow(t *testing.T) {
	o := newOffscreen(t)
	o.openSettings()
	o.typeText("light\tMade Up Mono\t20\t500\tstop\t \tchromium\t--one\n--two words\t\n")
	o.typeText("goose\tGoose\t/opt/my goose\tsession\n--quiet\t--yes\t--text\tsmall\nlarge\t--resume={id}\t--id={id}")
	o.confirmUntil(func() bool { return len(o.settings.CLIs) == 1 })
	// A CLI has either new_session or transcripts.
	o.openCLIEditor(agents.Custom{})
	o.typeText("duck\t\t\t\t\t\t\t--resume={id}\t\t~/{id}.jsonl")
	o.confirmUntil(func() bool { return len(o.settings.CLIs) == 2 })
	o.openKeys()
	o.typeText("split_down\n")
	o.press(key.NameF7, 0)
	o.confirmUntil(func() bool { return len(o.settings.Keys) == 1 })
	o.openWorkspaceSettings()
	o.typeText("A=b\n\t--all\t\t \t--own\tmake test\t")
	o.press("A", key.ModShortcut)
	o.typeText("30\tnpm ci")
	o.confirmUntil(func() bool { return len(o.settings.Projects) == 1 })
	// Settings has lain under those dialogs, with its edits.
	o.confirmUntil(func() bool { return o.dialog == nil })

	saved := *settings.Open(o.folders.Config).Current()
	wantAllSet(t, saved, settings.Default())
	saved.CLIs[0].Transcripts = saved.CLIs[1].Transcripts
	wantAllSet(t, saved.CLIs[0], agents.Custom{})
	wantAllSet(t, saved.Projects[o.project.ID], settings.Project{})
	if got := [][]string{saved.CLIs[0].Command, saved.BrowserFlags}; !reflect.DeepEqual(got, [][]string{{"/opt/my goose", "session", "--quiet"}, {"--one", "--two words"}}) {
		t.Errorf("the command and the browser's flags are %q", got)
	}
}

func TestEditingTheFileKeepsTheFormsEdits(t *testing.T) {
	o := newOffscreen(t)
	o.openSettings()
	o.typeText("light\t")
	o.activate(&o.dialog.(*settingsDialog).file)
	o.drawUntil(func() bool { return o.dialog == nil })
	if theme := settings.Open(o.folders.Config).Current().Theme; theme != "light" || len(o.workspace.Snapshot().Active.Panels) != 1 {
		t.Errorf("the file's theme is %q, and the panels are %v", theme, o.workspace.Snapshot().Active.Panels)
	}
}

func TestACLIOfOnesOwnIsRefusedRenamedAndRemoved(t *testing.T) {
	o := newOffscreen(t)
	goose := agents.Custom{Kind: "goose", Command: []string{"goose", "", "two\nlines"}}
	if err := o.workspace.Settings().Update(func(s *settings.Settings) { s.CLIs = []agents.Custom{goose} }); err != nil {
		t.Fatal(err)
	}
	o.openCLIEditor(goose)
	editor := o.dialog.(*cliEditor)
	editor.kind.SetText("claude")
	if o.confirmUntil(func() bool { return editor.modal.Err != nil }); !strings.Contains(editor.modal.Err.Error(), "is taken") {
		t.Errorf("a built-in kind is refused with %v", editor.modal.Err)
	}
	editor.kind.SetText("gander")
	o.confirmUntil(func() bool { return o.dialog == nil })
	if goose.Kind = "gander"; !reflect.DeepEqual(o.settings.CLIs, []agents.Custom{goose}) {
		t.Fatalf("after a rename the CLIs are %q", o.settings.CLIs)
	}
	o.openCLIEditor(goose)
	o.activate(&o.dialog.(*cliEditor).remove)
	o.confirmUntil(func() bool { return o.dialog == nil })
	if len(o.settings.CLIs) != 0 {
		t.Errorf("after a removal the CLIs are %q", o.settings.CLIs)
	}
}

func TestAMistakeShowsItsLineButNoSecret(t *testing.T) {
	o := newOffscreen(t)
	for _, c := range []struct{ file, text, place, line string }{
		{"projects.toml", "[projects.'/a'.env]\nKEY = sk-secret\n", "projects.toml, line 2", ""},
		{"settings.toml", "# mine\r\n\r\nfont_size = 400\r\n", "settings.toml, line 3", "font_size = 400"},
	} {
		if err := settings.WritePrivate(filepath.Join(o.folders.Config, c.file), []byte(c.text)); err != nil {
			t.Fatal(err)
		}
		o.workspace.Settings().Reload()
		if got := o.settingsProblem(); got.place != c.place || got.line != c.line || strings.Contains(got.sentence, "secret") {
			t.Errorf("%q is shown as %+v", c.text, got)
		}
	}
	if err := os.RemoveAll(o.folders.Config); err != nil {
		t.Fatal(err)
	}
	if o.workspace.Settings().Reload(); o.settingsProblem() != (settingsProblem{}) {
		t.Errorf("with no files the problem is %+v", o.settingsProblem())
	}
}

func TestAVariableIsShownAndRemovedByKey(t *testing.T) {
	o := newOffscreen(t)
	o.openWorkspaceSettings()
	o.typeText("A=b\n")
	variables := &o.dialog.(*workspaceDialog).variables
	row := variables.rows[0]
	o.tabTo(row.value.Tag())
	if o.press("R", key.ModShortcut); row.value.Mask != 0 {
		t.Error("the value is still masked")
	}
	if o.press("D", key.ModShortcut); len(variables.rows) != 0 || !o.focused(variables.entry.Tag()) {
		t.Errorf("%d rows are left, or the keyboard is lost", len(variables.rows))
	}
}
