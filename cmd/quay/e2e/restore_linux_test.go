package e2e

import (
	"encoding/json"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

func TestQuitBringsPanelsBackAndRunsNothingUnasked(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	q.WriteFile("sub/file", "")
	agent := q.Agent("claude", "agent", "--prompt=first")
	session := agent.WaitText(model.Ack).WaitStatus("idle").Agent().Launch().SessionID
	q.Run("send", "agent", "second", "--wait")
	unused := q.Agent("claude", "unused")
	shell := q.Open("shell", "shell")
	shell.Submit("cd sub; echo marker-$((6*7))")
	shell.WaitText("marker-42")
	q.Open("command", "job", "--command=echo ran >> runs; echo job-output; read _").WaitText("job-output")
	q.Run("close", q.Open("shell", "closed").ID)
	before := q.Panels()[:4]

	q.Run("quit")
	q.Wait("every process to end", func() bool { return len(q.Processes()) == 0 })
	q.Serve()
	after := q.Panels()
	for i, p := range before {
		if len(after) != len(before) || after[i].ID != p.ID || after[i].Name != p.Name || after[i].Project != p.Project || after[i].PID != 0 {
			t.Fatalf("the panels were\n%+v\nand are\n%+v", before, after)
		}
	}
	rig.WantText(t, q.Find("job").WaitStatus("exited").Screen(), "job-output")

	shell.Submit("pwd")
	rig.WantText(t, shell.WaitText(filepath.Join(q.Project, "sub")).Screen(), "marker-42")
	rig.WantText(t, q.Run("send", "agent", "third", "--wait"), model.Ack)
	if args := strings.Join(agent.Launch().Args, " "); !strings.Contains(args, "--resume "+session) || strings.Contains(args, "first") {
		t.Errorf("the agent was started again with %s", args)
	}
	// The trail came back, so the numbering goes on.
	rig.WantText(t, strings.Join(agent.Journal().Submitted, "\n"), "#2] third")
	if q.Run("send", "unused", "hello", "--wait"); strings.Contains(strings.Join(unused.Launch().Args, " "), "--resume") {
		t.Error("an agent that had no conversation was told to resume one")
	}
	if runs, _ := os.ReadFile(filepath.Join(q.Project, "runs")); string(runs) != "ran\n" {
		t.Errorf("the command ran again: %q", runs)
	}
	filepath.WalkDir(q.QuayHome, func(path string, entry fs.DirEntry, _ error) error {
		if info, err := entry.Info(); err == nil && path != q.QuayHome && filepath.Dir(path) == q.QuayHome && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return nil
	})
}

func TestWindowWakesOnlyThePanelsThatItShows(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	for _, name := range []string{"a", "b", "c", "d", "hidden"} {
		q.Agent("claude", name)
	}
	q.Run("quit")
	w := q.Window()
	for _, name := range []string{"a", "b", "c", "d"} {
		q.Wait(name+" to wake", func() bool { return q.Find(name).Info().PID != 0 })
	}
	w.Screenshot("restored")
	if q.Find("hidden").Info().PID != 0 {
		t.Error("a panel that nobody saw was started")
	}
	w.Key("alt+5")
	q.Wait("the fifth to wake", func() bool { return q.Find("hidden").Info().PID != 0 })
}

func TestClosingEndsTheWholeTree(t *testing.T) {
	t.Parallel()
	for _, verb := range [][]string{{"close", "p"}, {"quit"}} {
		q := rig.New(t).Serve()
		stubborn := `sh -c 'trap "" HUP TERM; echo $$ > $0.part; mv $0.part $0; while :; do sleep 1; done'`
		q.Open("command", "p", "--command="+stubborn+" child & setsid -f "+stubborn+" daemon; read _")
		q.Wait("the processes", func() bool { return q.Exists("child") && q.Exists("daemon") })
		q.Run(verb...)
		for _, name := range []string{"child", "daemon"} {
			text, _ := os.ReadFile(filepath.Join(q.Project, name))
			pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
			q.Wait("the "+name+" to end after "+verb[0], func() bool { return !rig.Alive(pid) })
		}
	}
}

func TestUnreadableFilesAreReportedAndKept(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ file, text, words string }{
		{"workspace.json", `{"version": 1, "data": {"proj`, "repair it or move it away"},
		{"workspace.json", `{"version": 99, "data": {}}`, "upgrade Quay"},
		{"trail.jsonl", "{\"version\":99}\n", "upgrade Quay"},
	} {
		q := rig.New(t).StandIns("claude")
		path := filepath.Join(q.QuayHome, "data", test.file)
		q.WriteFile(path, test.text)
		q.Serve().Agent("claude", "a")
		q.Run("send", "a", "hello", "--wait")
		q.Run("quit")
		rig.WantText(t, q.Log(), test.file, test.words)
		if kept, _ := os.ReadFile(path); string(kept) != test.text {
			t.Errorf("%s became %q", test.file, kept)
		}
	}
}

func TestFullDiskIsReportedAndEndsNoAgent(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	data := filepath.Join(q.QuayHome, "data")
	q.WriteFile(filepath.Join(data, "other"), "")
	if err := syscall.Mount("tmpfs", data, "tmpfs", 0, "size=256k,mode=0700"); err != nil {
		t.Skip("only root can make a small disk:", err)
	}
	t.Cleanup(func() { syscall.Unmount(data, syscall.MNT_DETACH) })
	a := q.Serve().Agent("claude", "a")
	q.Run("restart")
	// A file that was being replaced as the disk filled leaves room for every later one.
	for i := 0; !strings.Contains(q.Log(), "no space left"); i++ {
		if i == 50 {
			t.Fatal("the full disk was never reported")
		}
		os.WriteFile(filepath.Join(data, fmt.Sprint("other", i)), make([]byte, 1<<20), 0o600) // It stops when the disk is full.
		q.Agent("claude", fmt.Sprint("b", i))
	}
	if kept, _ := os.ReadFile(filepath.Join(data, "workspace.json")); !json.Valid(kept) || !strings.Contains(string(kept), a.ID) {
		t.Errorf("the saved workspace became %q", kept)
	}
	q.Crash()
	rig.WantText(t, q.Run("send", "b0", "fine", "--wait"), model.Ack)
}

func TestTwoLaunchesAtOnceMakeOneQuay(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	q.Display(1)
	var exited sync.WaitGroup
	gone := make(chan error, 4)
	for range 4 {
		command := q.Command(q.Binary, "-e", "cat")
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		exited.Go(func() { gone <- command.Wait() })
	}
	for range 3 {
		if err := <-gone; err != nil {
			t.Error(err)
		}
	}
	if panels := q.Panels(); len(panels) != 4 {
		t.Errorf("the one Quay has %+v", panels)
	}
	q.Run("quit")
	exited.Wait()
}

func TestALauncherOpensTheLastProjectAndNotTheHomeFolder(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Serve()
	q.Run("quit")
	project := filepath.Base(q.Project)
	q.Project = q.Dir
	rig.WantText(t, q.Window().Title(), project)
}

// As at a power cut, nothing is given the chance to save.
func TestAShellComesBackFromAPowerCutWithItsLastOutputAndFolder(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Serve()
	q.WriteFile("sub/file", "")
	shell := q.Open("shell", "shell")
	saved := func(name, text string) {
		q.Wait(text+" to be saved", func() bool {
			data, _ := os.ReadFile(filepath.Join(q.QuayHome, "data", name))
			return strings.Contains(string(data), text)
		})
	}
	saved("terminals/"+shell.ID, "version")
	shell.Submit("sleep 1; cd sub; echo marker-$((6*7))")
	saved("terminals/"+shell.ID, "marker-42")
	saved("workspace.json", "/sub")
	quay, keeper, program := q.QuayPID(), q.KeeperPID(), shell.Info().PID
	if quay == 0 || syscall.Kill(quay, syscall.SIGSTOP) != nil { // Or it would start another keeper.
		t.Fatal("Quay could not be stopped")
	}
	for _, pid := range []int{keeper, program, quay} {
		q.Kill(pid)
	}
	q.Wait("every process to end", func() bool { return len(q.Processes()) == 0 })
	leftover := filepath.Join(q.QuayHome, "data", "terminals", shell.ID+"1234567890")
	q.WriteFile(leftover, "half")
	q.Serve()
	shell.Submit("echo in-$(basename $PWD)")
	if rig.WantText(t, shell.WaitText("in-sub").Screen(), "marker-42"); q.Exists(leftover) {
		t.Error("a half-written file was left")
	}
}

func TestAnAgentThatAShutdownReachedFirstComesBack(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	q.WriteFile(filepath.Join(q.Bin, "aider"), "#!/bin/sh\ntrap 'exit 1' HUP; echo up; while :; do sleep 0.05; done\n")
	a := q.Serve().Open("aider", "a").WaitText("up")
	sendSignal(t, a.Info().PID, syscall.SIGHUP)
	a.WaitStatus("exited")
	sendSignal(t, q.QuayPID(), syscall.SIGTERM)
	q.Wait("every process to end", func() bool { return len(q.Processes()) == 0 })
	if got := q.Serve().Find("a").Info().Status; got != "idle" {
		t.Errorf("it is %s", got)
	}
}

func TestACutShortTerminalIsShownReportedAndKept(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Serve()
	shell := q.Open("shell", "shell")
	shell.Submit("echo marker-$((6*7)); seq 1000 1500")
	shell.WaitText("1499")
	q.Run("quit")
	path := filepath.Join(q.QuayHome, "data", "terminals", shell.ID)
	whole, _ := os.ReadFile(path)
	half := string(whole[:len(whole)/2])
	q.WriteFile(path, half)
	rig.WantText(t, q.Serve().Run("read", "shell", "--history"), "marker-42")
	shell.Submit("echo more")
	q.Run("quit")
	if kept, _ := os.ReadFile(path); string(kept) != half {
		t.Error("the file was replaced")
	}
	rig.WantText(t, q.Log(), shell.ID, "cut short")
}

func TestSavingGoesOnOnceADamagedWorkspaceIsMovedAway(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	path := filepath.Join(q.QuayHome, "data", "workspace.json")
	q.WriteFile(path, "{")
	warning, _ := q.Serve().Command(q.Binary, "quit").CombinedOutput()
	rig.WantText(t, string(warning), "was not saved", "move it away")
	q.Serve().Open("shell", "kept")
	q.Exec("mv", path, path+".damaged")
	restartAfterQuit(q)
	q.Find("kept")
}

func TestQuitEndsTheAgentsOfAQuayThatCannotComeBack(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	attempts, comeBack := absent(q, func() {
		q.Agent("claude", "a")
		q.Open("command", "p", "--command=setsid -f sleep 600; echo ready; read _").WaitText("ready")
		q.Wait("the workspace to be saved", func() bool {
			saved, _ := os.ReadFile(filepath.Join(q.QuayHome, "data", "workspace.json"))
			return strings.Contains(string(saved), "setsid")
		})
	})
	q.Wait("a revival to fail", func() bool { return attempts() > 0 })
	q.Run("quit")
	q.Wait("every process to end", func() bool { return len(q.Processes()) == 0 })
	rig.WantText(t, q.Refused("quit"), "not running")
	comeBack()
	rig.WantText(t, q.Run("send", "a", "hello", "--wait"), model.Ack)
}

func TestThePaneOfAnAgentThatWasNotResumedSaysSo(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("aider").Serve()
	q.Run("send", q.Agent("aider", "a").ID, "hello", "--wait")
	q.Run("quit")
	w := q.Window()
	strip := func() bool {
		lower := image.Rect(rig.ScreenWidth/2, rig.ScreenHeight/2, rig.ScreenWidth, rig.ScreenHeight)
		return rig.CountPixels(w.Image(), lower, rig.DarkUI.Warning) > 100
	}
	q.Wait("the strip", strip)
	w.Screenshot("not-resumed")
}
