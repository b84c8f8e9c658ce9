package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gioui.org/io/key"

	"quay/agents"
	"quay/assets/colour"
	"quay/panels/settings"
	"quay/ui/features/projects"
	"quay/ui/uitest"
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

// choose opens the list of the control that has the keyboard after the tabs, and takes the best match for the rest.
func choose(o *uitest.Window, keys string) {
	form, query := o.Dialog(), strings.TrimLeft(keys, "\t")
	o.TypeText(strings.TrimSuffix(keys, query) + "\n")
	o.DrawUntil(func() bool { return o.Dialog() != form })
	o.TypeText(query + "\n")
	o.DrawUntil(func() bool { return o.Dialog() == form })
}

func TestEverySettingCanBeSetInTheWindow(t *testing.T) {
	o := uitest.New(t, Feature, projects.Feature)
	openSettings(o)
	choose(o, "system")
	choose(o, "\tdark")
	choose(o, "\tlight")
	choose(o, "\tdejavu sans mono")
	o.TypeText("\t20\t500\tstop\t \t \tchromium\t--one\n--two words\tasks\tdone\tfailed\t \t\n")
	o.TypeText("goose\tGoose\t\t/opt/my goose\tsession\n--quiet\t\tsmall\nlarge\t--yes\t--text\t--resume={id}\t--id={id}")
	o.ConfirmUntil(func() bool { return len(o.Settings().CLIs) == 1 })
	// A CLI has either new_session or transcripts.
	openCLIEditor(o, agents.Custom{})
	o.TypeText("duck\t\t\t\t\t\t\t\t\t--resume={id}\t\t~/{id}.jsonl")
	o.ConfirmUntil(func() bool { return len(o.Settings().CLIs) == 2 })
	openCLIEditor(o, agents.Custom{})
	o.TypeText("work\t\tclaude\t\t\tCLAUDE_CONFIG_DIR=~/work")
	o.ConfirmUntil(func() bool { return len(o.Settings().CLIs) == 3 })
	openKeys(o)
	o.TypeText("hide_pane\n")
	o.Press(key.NameF7, 0)
	o.ConfirmUntil(func() bool { return len(o.Settings().Keys) == 1 })
	o.RunCommand("workspace_settings")
	o.TypeText("A=b\n\t--all\t\t \t--own\tmake test\t")
	o.Press("A", key.ModShortcut)
	o.TypeText("30\tnpm ci\tnpm run dev\tmake down\twork\t ")
	o.ConfirmUntil(func() bool { return len(o.Settings().Projects) == 1 })
	// Settings has lain under those dialogs, with its edits.
	o.ConfirmUntil(func() bool { return o.Dialog() == nil })

	saved := *settings.Open(o.Folders.Config).Current()
	wantAllSet(t, saved, settings.Default())
	wantAllSet(t, saved.On, settings.On{})
	saved.CLIs[0].Transcripts = saved.CLIs[1].Transcripts
	saved.CLIs[0].Like, saved.CLIs[0].Env = saved.CLIs[2].Like, saved.CLIs[2].Env
	wantAllSet(t, saved.CLIs[0], agents.Custom{})
	wantAllSet(t, saved.Projects[o.Project().ID], settings.Project{})
	if got := [][]string{saved.CLIs[0].Command, saved.BrowserFlags}; !reflect.DeepEqual(got, [][]string{{"/opt/my goose", "session", "--quiet"}, {"--one", "--two words"}}) {
		t.Errorf("the command and the browser's flags are %q", got)
	}
}

func TestEditingTheFileKeepsTheFormsEdits(t *testing.T) {
	o := uitest.New(t)
	openSettings(o)
	choose(o, "light")
	o.Activate(&o.Dialog().(*settingsDialog).file)
	o.DrawUntil(func() bool { return o.Dialog() == nil })
	if theme := settings.Open(o.Folders.Config).Current().Theme; theme != "light" || len(o.User().Snapshot().Shown().Panels) != 1 {
		t.Errorf("the file's theme is %q, and the panels are %v", theme, o.User().Snapshot().Shown().Panels)
	}
}

func TestACLIOfOnesOwnIsRefusedRenamedAndRemoved(t *testing.T) {
	o := uitest.New(t)
	goose := agents.Custom{Kind: "goose", Command: []string{"goose", "", "two\nlines"}}
	if err := o.User().Settings.Update(func(s *settings.Settings) { s.CLIs = []agents.Custom{goose} }); err != nil {
		t.Fatal(err)
	}
	openCLIEditor(o, goose)
	editor := o.Dialog().(*cliEditor)
	editor.kind.SetText("claude")
	if o.ConfirmUntil(func() bool { return editor.modal.Err != nil }); !strings.Contains(editor.modal.Err.Error(), "is taken") {
		t.Errorf("a built-in kind is refused with %v", editor.modal.Err)
	}
	editor.kind.SetText("gander")
	o.ConfirmUntil(func() bool { return o.Dialog() == nil })
	if goose.Kind = "gander"; !reflect.DeepEqual(o.Settings().CLIs, []agents.Custom{goose}) {
		t.Fatalf("after a rename the CLIs are %q", o.Settings().CLIs)
	}
	openCLIEditor(o, goose)
	o.Activate(&o.Dialog().(*cliEditor).remove)
	o.ConfirmUntil(func() bool { return o.Dialog() == nil })
	if len(o.Settings().CLIs) != 0 {
		t.Errorf("after a removal the CLIs are %q", o.Settings().CLIs)
	}
}

func TestAMistakeShowsItsLineButNoSecret(t *testing.T) {
	o := uitest.New(t)
	for _, c := range []struct{ file, text, place, line string }{
		{"projects.toml", "[projects.'/a'.env]\nKEY = sk-secret\n", "projects.toml, line 2", ""},
		{"settings.toml", "# mine\r\n\r\nfont_size = 400\r\n", "settings.toml, line 3", "font_size = 400"},
	} {
		if err := settings.WritePrivate(filepath.Join(o.Folders.Config, c.file), []byte(c.text)); err != nil {
			t.Fatal(err)
		}
		o.User().Settings.Reload()
		if got := currentProblem(o); got.place != c.place || got.line != c.line || strings.Contains(got.sentence, "secret") {
			t.Errorf("%q is shown as %+v", c.text, got)
		}
	}
	if err := os.RemoveAll(o.Folders.Config); err != nil {
		t.Fatal(err)
	}
	if o.User().Settings.Reload(); currentProblem(o) != (settingsProblem{}) {
		t.Errorf("with no files the problem is %+v", currentProblem(o))
	}
}

func TestAColourFileIsChosenByItsPathOnlyOnceItCanBeRead(t *testing.T) {
	o := uitest.New(t, Feature)
	path := filepath.Join(t.TempDir(), "mine")
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("\nbackground = #12")
	o.RunCommand("choose_theme")
	o.DrawUntil(func() bool { return o.Dialog() != nil })
	list := o.Dialog().(*chooser)
	o.TypeText(path + "\n")
	if o.DrawUntil(func() bool { return list.modal.Err != nil }); !strings.Contains(list.modal.Err.Error(), "line 2") || o.Settings().Theme != "" {
		t.Fatalf("the error is %v, and the theme %q", list.modal.Err, o.Settings().Theme)
	}
	write("background = #fdf6e3\nforeground = #202020")
	o.ConfirmUntil(func() bool { return o.Dialog() == nil })
	if o.Draw(); o.Settings().Theme != path || o.Kit().Background != colour.RGB(0xfdf6e3) {
		t.Errorf("the theme is %q, and the window's background %v", o.Settings().Theme, o.Kit().Background)
	}
}

func TestAFontThatIsNotInstalledIsRefused(t *testing.T) {
	o := uitest.New(t, Feature)
	o.RunCommand("choose_font")
	o.DrawUntil(func() bool { return o.Dialog() != nil })
	list := o.Dialog().(*chooser)
	o.TypeText("Zzq\n")
	if o.DrawUntil(func() bool { return list.modal.Err != nil }); o.Settings().FontFamily != "" {
		t.Errorf("the font is %q", o.Settings().FontFamily)
	}
}
