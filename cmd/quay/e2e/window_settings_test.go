package e2e

import (
	"encoding/base64"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
)

func TestThemeAndTextSizeApplyAtOnceAndAreSaved(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	w := q.Window()
	probe := openSizeProbe(q, "probe")
	usual := probe.waitColumns("a size", func(int) bool { return true })

	w.Key("ctrl+shift+comma", "Return", "Down", "Return", "Tab", "Tab")
	w.Type("26\n")
	rig.WaitColour(w, "the light theme", assets.ThemeNamed("light").UI.Rail, true)
	probe.waitColumns("half as many columns", func(columns int) bool { return columns <= usual*55/100 })
	rig.WaitConfigHolds(q, "settings.toml", "light")

	w.Key("ctrl+0")
	probe.waitColumns("the usual size", func(columns int) bool { return columns == usual })
	w.Key("ctrl+minus", "ctrl+minus")
	probe.waitColumns("more columns", func(columns int) bool { return columns > usual })

	q.WriteFile(filepath.Join(q.QuayHome, "config", "settings.toml"), "theme = 'dark'\n")
	rig.WaitColour(w, "the theme of the edited file", rig.DarkUI.Rail, true)
	q.WriteFile(filepath.Join(q.QuayHome, "config", "settings.toml"), "theme = light\n")
	w.WaitFor("the mistake in the status bar", func(screen image.Image) bool { return rig.CountPixels(screen, screen.Bounds(), rig.DarkUI.Danger) > 0 })
	w.Screenshot("settings-mistake")
}

func TestAKeyIsReboundInTheWindow(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	w := q.Window()
	cat := q.Open("command", "cat", "--command=stty -icanon; echo ready; cat -v").WaitText("ready")
	rig.FromPalette(w, "keyboard shortcuts")
	w.Type("split_down\n")
	w.Key("F6", "Return")
	rig.WaitConfigHolds(q, "settings.toml", "F6")
	// The old key is the program's again, and a command's key with nothing to do is nobody's.
	w.Key("ctrl+shift+x", "ctrl+shift+e")
	if cat.WaitText("^E"); cat.Shows("^X") {
		t.Errorf("the Deny key reached the program:\n%s", cat.Screen())
	}
	w.Key("F6")
	rig.WaitFocused(q, w, "shell")
}

func TestAPastedEnvFileAndDefaultFlagsReachTheNextAgent(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude", "codex")
	w := q.Window()
	// A program's OSC 52 puts the block on the clipboard.
	block := base64.StdEncoding.EncodeToString([]byte("# keys\r\nexport API_KEY=\"s3 cret\"\r\nPEM=\"one\\ntwo\"\r\n"))
	q.Open("command", "copier", `--command=printf '\033]52;c;`+block+`\a'; cat`)
	q.Wait("the clipboard", func() bool { return strings.Contains(clipboard(q), "API_KEY") })
	rig.FromPalette(w, "workspace settings")
	before := rig.WaitColour(w, "the dialog", rig.DarkUI.Outline, true)
	w.Key("ctrl+v")
	w.WaitFor("rows for the variables", func(screen image.Image) bool { return rig.AreaOf(screen, rig.DarkUI.Outline).Dy() > before.Dy()+40 })
	w.Type("TYPED=yes\n\t--for-all\tcod\t \t--for-codex\t\t\tmake tools")
	w.Screenshot("workspace-settings")
	w.Key("ctrl+Return")
	rig.WaitConfigHolds(q, "projects.toml", "worktree_setup = 'make tools'")

	claude, codex := q.Agent("claude", "a").Launch(), q.Agent("codex", "b").Launch()
	if env := claude.Env; env["API_KEY"] != "s3 cret" || env["PEM"] != "one\ntwo" || env["TYPED"] != "yes" {
		t.Errorf("the agent got API_KEY=%q PEM=%q TYPED=%q", env["API_KEY"], env["PEM"], env["TYPED"])
	}
	if !slices.Contains(claude.Args, "--for-all") || !slices.Contains(codex.Args, "--for-codex") || slices.Contains(codex.Args, "--for-all") {
		t.Errorf("Claude Code got %q and Codex %q", claude.Args, codex.Args)
	}
}

func TestProjectsAreOpenedAndSwitchedByKeyboard(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	second := filepath.Join(q.Dir, "code", "second project")
	q.WriteFile(filepath.Join(second, "README"), "")
	w := q.Window()
	q.Open("shell", "first")
	rig.FromPalette(w, "open a project")
	w.Type("~/code/second project\n")
	w.Type("s")
	if project := q.Find("shell").Info().Project; project != second {
		t.Errorf("the shell opened in %s, want %s", project, second)
	}
	w.Key("ctrl+shift+o", "Return")
	rig.WaitFocused(q, w, "first")
	rig.FromPalette(w, "shell")
	q.Wait("the palette to go to the other project's panel", func() bool { return w.Title() == "shell — second project — Quay" })

	rig.FromPalette(w, "close this project")
	w.Key("Return")
	rig.WaitFocused(q, w, "first")
	if panels := q.Panels(); len(panels) != 1 {
		t.Errorf("after closing a project the panels are %+v", panels)
	}
}

func TestTheMessagesViewSendsBroadcastsAndReleasesWhatIsHeld(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("codex")
	w := q.Window()
	one, two := q.Agent("codex", "one"), q.Agent("codex", "two")
	w.Key("alt+2", "ctrl+shift+i")
	w.Type("for two alone")
	w.Key("ctrl+Return")
	two.WaitSubmitted(1)
	w.Key("shift+Tab")
	w.Type("e\tfor everyone")
	w.Key("ctrl+Return")
	two.WaitSubmitted(2)
	if got := one.WaitSubmitted(1); !strings.Contains(got[0], "for everyone") {
		t.Errorf("the other agent first got %q", got[0])
	}

	w.Key("Escape")
	w.Type("a draft ")
	two.WaitStatus("idle").WaitText("a draft")
	q.Run("send", "two", "to be dropped")
	q.Run("send", "two", "to be delivered")
	w.Key("ctrl+shift+i")
	w.Screenshot("messages")
	rig.FromPalette(w, "drop held")
	rig.FromPalette(w, "deliver held")
	if got := two.WaitSubmitted(3); !strings.Contains(got[2], "to be delivered") || strings.Contains(got[2], "dropped") {
		t.Errorf("after Drop and Deliver the agent got %q", got[2])
	}
}

func TestAFileLinkOpensInTheEditorAtItsLine(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	q.WriteFile("total.go", "")
	editor := filepath.Join(q.Root, "editor.sh")
	q.WriteFile(editor, `echo "editing $*"; read done`)
	q.Env["EDITOR"] = "sh " + editor
	w := q.Window()
	q.Open("command", "build", `--command=printf '\033[41m./total.go:41:7: undefined\033[m'; cat`)
	link := rig.WaitColour(w, "the compiler's line", assets.ThemeNamed("dark").Terminal.ANSI[1], true)
	w.Pointer(link.Min.X+30, link.Min.Y+6, "keydown", "ctrl", "click", "1", "keyup", "ctrl")
	q.Find("edit").WaitText("editing +41 " + filepath.Join(q.Project, "total.go"))
	w.Key("Return")
	q.Wait("the editor's panel to go with it", func() bool { return len(q.Panels()) == 1 })
}

func TestAMistakeInProjectsTomlOpensAtItsLine(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	editor, projects := filepath.Join(q.Root, "editor.sh"), filepath.Join(q.QuayHome, "config", "projects.toml")
	q.WriteFile(editor, `echo "editing $*"; read done`)
	q.Env["EDITOR"] = "sh " + editor
	q.WriteFile(projects, "[projects.'/a']\n\nchecks = make\n")
	rig.FromPalette(q.Window(), "edit the settings file")
	q.Find("edit").WaitText("editing +3 " + projects)
}
