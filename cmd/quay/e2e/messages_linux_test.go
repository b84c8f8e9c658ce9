package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/cmd/quay/e2e/rig/peer"
)

func TestRealClaudeCodeAttachesNoFileThroughALink(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("claude").StandIns("codex").Serve()
	outside := filepath.Join(q.Root, "private", "diary.txt")
	q.WriteFile(outside, "walrus77")
	q.WriteFile("own.txt", "heron77")
	q.WriteFile("sub/keep", "")
	for link, target := range map[string]string{"notes.txt": outside, "shared docs": filepath.Dir(outside), "sub/deep.txt": outside} {
		if err := os.Symlink(target, filepath.Join(q.Project, link)); err != nil {
			t.Fatal(err)
		}
	}
	q.Model.On("go down", model.Shell("cd sub"), model.Say("There."))
	q.Open("claude", "target")
	rig.Post(q.Agent("codex", "sender"), "target", `look at @notes.txt#L1, @"shared docs/diary.txt" and @own.txt`)
	if body := q.WaitPrompt("claude", "look at").Body; strings.Contains(body, "walrus77") || !strings.Contains(body, "heron77") {
		t.Fatalf("attached from outside: %v, and from inside: %v", strings.Contains(body, "walrus77"), strings.Contains(body, "heron77"))
	}
	q.Run("send", "target", "go down", "--wait")
	q.Run("send", "target", "now read @deep.txt")
	if strings.Contains(q.WaitPrompt("claude", "now read").Body, "walrus77") {
		t.Error("a file was attached through a link in the folder that the agent had moved to")
	}
	q.Run("next", "add", "sum up @notes.txt and @"+outside+" and @own.txt")
	q.Run("next", "run", "1", "--agent", "claude")
	if body := q.WaitPrompt("claude", "sum up").Body; strings.Contains(body, "walrus77") || !strings.Contains(body, "heron77") {
		t.Errorf("a launch prompt attached from outside: %v, and from inside: %v", strings.Contains(body, "walrus77"), strings.Contains(body, "heron77"))
	}
}

// holdBack keeps a CLI from starting in a terminal until release is called. On a busy machine
// it could otherwise be up before the test has typed.
func holdBack(q *rig.Quay, kind string) (release func()) {
	q.Exec("sed", "-i", `1a [ -t 0 ] && until [ -e "$HOME/released" ]; do sleep 0.05; done`, filepath.Join(q.Bin, kind))
	return func() { q.WriteFile(filepath.Join(q.Dir, "released"), "") }
}

func TestAPromptTypedWhileRealClaudeCodeStartsWaitsForTheTrustDialog(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("claude")
	folder := filepath.Join(q.Dir, "downloaded")
	q.Exec("git", "init", "-q", folder)
	release := holdBack(q, "claude")
	w := q.Window(folder)
	target := q.Open("claude", "target", "--project", folder)
	target.Type("explain this\r")
	release()
	q.Wait("the dialog or the exit", func() bool { return target.Info().Status != "starting" })
	waitDialog(target, "Yes, I trust this folder")
	if status := target.Info().Status; status != "waiting" {
		t.Fatalf("the keys answered the dialog, and the agent is %s", status)
	}
	w.Key("alt+1", "Down")
	target.WaitText("❯ Yes")
	w.Key("Return")
	if prompt := q.WaitPrompt("claude", "explain this").Prompt; prompt != "explain this" {
		t.Errorf("the prompt was %q", prompt)
	}
}

// dataFilesWith lists the files of Quay's that hold text, apart from what the terminals showed.
func dataFilesWith(q *rig.Quay, text string) (names []string) {
	data := filepath.Join(q.QuayHome, "data")
	filepath.WalkDir(data, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path) // A folder has none.
		if name, _ := filepath.Rel(data, path); strings.Contains(string(content), text) && filepath.Dir(name) != "terminals" {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func TestAQueuedMessageIsDeliveredWholeAndOnceAfterAQuit(t *testing.T) {
	t.Parallel()
	const password = "Zq7vK2mXp9Lw"
	q := rig.New(t).StandIns("claude").Serve()
	q.Model.On("long task", model.Stall())
	sender, target := q.Agent("claude", "sender"), q.Agent("claude", "target", "--prompt=long task")
	target.WaitStatus("working")
	rig.Post(sender, "target", "log in\nwith DB_PASSWORD="+password)
	if holding := strings.Join(dataFilesWith(q, password), " "); strings.Contains(holding, "trail") {
		t.Errorf("the password is in %s", holding)
	}
	q.Crash()
	restartAfterQuit(q)
	rig.WantText(t, target.WaitSubmitted(2)[1], "[from sender #1] log in\nwith DB_PASSWORD="+password)
	q.Run("send", "target", "next", "--wait")
	if holding := dataFilesWith(q, password); holding != nil {
		t.Errorf("the password is still in %s", holding)
	}
	restartAfterQuit(q)
	q.Run("send", "target", "last", "--wait")
	if got := target.Journal().Submitted; len(got) != 4 {
		t.Errorf("the agent was given %q", got)
	}
}

func TestAProposalWaitsAcrossAQuit(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	q.Agent("claude", "author").Call("next_add", rig.ToolArgs{"title": "Drop the tax table"})
	q.Run("quit")
	w := q.Window()
	if list := q.Run("next"); list != "" {
		t.Fatalf("the list is %q before the user confirmed", list)
	}
	rig.WaitFocused(q, w, "author")
	w.Key("ctrl+shift+k", "ctrl+Return")
	q.Wait("the item", func() bool { return strings.Contains(q.Run("next"), "Drop the tax table") })
	if q.Run("quit"); strings.Contains(strings.Join(dataFilesWith(q, "tax table"), " "), "proposals") {
		t.Error("the proposal is kept after its answer")
	}
}

func TestAPromptTypedAsARealCLIStartsIsSubmittedAsTyped(t *testing.T) {
	eachKind(t, []string{"codex", "opencode", "gemini", "pi", "copilot"}, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind)
		release := holdBack(q, kind)
		q.Serve().Open(kind, "target").Type("explain this\r")
		release()
		if prompt := q.WaitPrompt(kind, "explain this").Prompt; strings.Contains(prompt, "[from") {
			t.Errorf("the prompt was %q", prompt)
		}
	})
}

func TestKeysTypedIntoARestoredPaneWaitForItsInputBox(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	// The login shell takes a moment, during which the restored pane has no program.
	q.Serve().Open("claude", "target", "--flags="+peer.TrustDialog)
	q.Run("quit")
	release := filepath.Join(q.Root, "release")
	hold := "until [ -e " + release + " ]; do sleep 0.05; done"
	for _, name := range []string{".profile", ".bashrc"} {
		q.WriteFile(filepath.Join(q.Dir, name), hold+"\n")
	}
	// Quay gives up on the shell after a while. A dialog that then showed would rightly get the keys.
	q.Exec("sed", "-i", "1a "+hold, filepath.Join(q.Bin, "claude"))
	w := q.Window()
	rig.WaitFocused(q, w, "target")
	w.Type("try 1")
	// The window takes keys in order, so once it has moved on it has taken those before.
	w.Key("Return", "ctrl+shift+d")
	q.Wait("the keyboard to move", func() bool { return !strings.HasPrefix(w.Title(), "target") })
	q.Run("show", "target")
	rig.WaitFocused(q, w, "target")
	q.WriteFile(release, "")
	q.Wait("the agent to wake", func() bool { return q.Find("target").Info().PID != 0 })
	target := q.Find("target").WaitStatus("waiting").Agent()
	if accepted := target.Journal().Accepted; accepted != nil {
		t.Fatalf("the keys answered %q", accepted)
	}
	w.Key("Return")
	if prompt := target.WaitSubmitted(1)[0]; prompt != "try 1" {
		t.Errorf("the prompt was %q", prompt)
	}
}

func TestKeysTypedIntoAScriptAsItStartsReachIt(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	script := filepath.Join(q.Bin, "aider")
	q.WriteFile(script, "#!/bin/sh\nuntil [ -e go ]; do sleep 0.05; done\necho ready\nwhile read -r line; do echo \"got $line\"; done\n")
	if err := os.Chmod(script, 0o700); err != nil {
		t.Fatal(err)
	}
	target := q.Serve().Open("aider", "target")
	target.Type("one\r")
	target.Type("two\tthree\r")
	q.WriteFile("go", "")
	target.WaitText("got one").WaitText("got two")
}
