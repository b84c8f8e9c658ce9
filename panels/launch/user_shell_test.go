package launch_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"quay/panels"
	"quay/panels/api"
	"quay/panels/git/gittest"
	"quay/panels/panelstest"
)

func TestAFoldersOwnCLIIsListedAndStartedAsTheShellHasItNow(t *testing.T) {
	w := panelstest.OpenWith(t, panelstest.Options{Config: func(c *panels.Config) { c.Environment = append(c.Environment, "SHELL=/bin/bash") }})
	const hook = `eval "$(direnv hook bash)"` + "\n"
	gittest.Write(t, w.Home, ".bashrc", hook) // Quay is running already.
	w.Install("codex", `echo "started with $DATABASE and $ACCOUNT"; exec cat`)
	panelstest.Check(t, os.Mkdir(filepath.Join(w.Project, "tools"), 0o700))
	panelstest.Check(t, os.Rename(filepath.Join(w.Home, "bin", "codex"), filepath.Join(w.Project, "tools", "codex")))
	allow := func(database string) {
		gittest.Write(t, w.Project, ".envrc", "PATH_add tools\nexport DATABASE="+database+"\n")
		allow := exec.Command("direnv", "allow", w.Project)
		allow.Env = []string{"HOME=" + w.Home, "PATH=/usr/bin:/bin"}
		panelstest.Check(t, allow.Run())
	}
	listed := func() bool {
		w.User.CLIs.Search()
		return slices.ContainsFunc(w.Snapshot().CLIs, func(cli api.FoundCLI) bool { return cli.Kind == "codex" && cli.Path != "" })
	}
	if listed() {
		t.Fatal("it is listed before the folder supplies it")
	}
	if allow("shop"); !listed() {
		t.Error("it is not listed")
	}
	w.WaitText(w.Start(api.Spec{Kind: "codex", Dir: w.Project}), "started with shop and")
	allow("staging")
	w.Install("direnv", `[ "$2" != json ] || : > "$HOME/asked again"; PATH=/usr/bin:/bin exec direnv "$@"`)
	w.WaitText(w.Start(api.Spec{Kind: "codex", Dir: w.Project}), "started with staging and")
	if _, err := os.Stat(filepath.Join(w.Home, "asked again")); err == nil {
		t.Error("direnv was run again after the shell's hook")
	}
	gittest.Write(t, w.Home, ".bashrc", hook+`codex() { ACCOUNT=work command codex "$@"; }`+"\n")
	w.WaitText(w.Start(api.Spec{Kind: "codex", Dir: w.Project}), "started with staging and work")
}

// A prompt runs git, which runs what the repository configures, and many a hook sources any .venv that it finds.
func TestNoHookRunsInAFolderBeforeTheUserStartsSomethingThere(t *testing.T) {
	w := panelstest.OpenWith(t, panelstest.Options{Config: func(c *panels.Config) { c.Environment = append(c.Environment, "SHELL=/bin/bash") }})
	gittest.Write(t, w.Home, ".bashrc", "PROMPT_COMMAND='[ ! -r activate ] || . ./activate'\n")
	gittest.Write(t, w.Project, "activate", "touch ran; PATH=$PWD/tools:$PATH\n")
	w.Install("codex", `echo started; exec cat`)
	panelstest.Check(t, os.Mkdir(filepath.Join(w.Project, "tools"), 0o700))
	panelstest.Check(t, os.Rename(filepath.Join(w.Home, "bin", "codex"), filepath.Join(w.Project, "tools", "codex")))
	w.User.CLIs.Search()
	_, err := w.User.Tasks.Form(w.Project)
	panelstest.Check(t, err)
	if _, err := os.Stat(filepath.Join(w.Project, "ran")); err == nil {
		t.Fatal("showing the project ran its file")
	}
	w.WaitText(w.Start(api.Spec{Kind: "codex", Dir: w.Project}), "started")
	w.User.CLIs.Search()
	if !slices.ContainsFunc(w.Snapshot().CLIs, func(cli api.FoundCLI) bool { return cli.Kind == "codex" && cli.Path != "" }) {
		t.Error("the folder's CLI is not listed once the user works there")
	}
}
