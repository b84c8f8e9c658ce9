package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/git/gittest"
)

// logIn gives what follows the folders of a desktop login, with a runtime folder of that name.
func logIn(q *rig.Quay, name string) (runtime string) {
	delete(q.Env, "QUAY_HOME")
	q.Env["XDG_RUNTIME_DIR"] = filepath.Join(q.Root, name)
	q.Exec("mkdir", "-p", q.Env["XDG_RUNTIME_DIR"])
	return q.Env["XDG_RUNTIME_DIR"]
}

// running counts the test's processes whose command line has this argument.
func running(q *rig.Quay, argument string) (count int) {
	for _, pid := range q.Processes() {
		if line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); slices.Contains(strings.Split(string(line), "\x00"), argument) {
			count++
		}
	}
	return count
}

func sendSignal(t *testing.T, pid int, signal syscall.Signal) {
	t.Helper()
	if pid <= 0 || syscall.Kill(pid, signal) != nil {
		t.Fatalf("there is no process %d to signal", pid)
	}
}

func TestQuayIsReachableAndSingleWhateverBecomesOfTheRuntimeFolder(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	q.Env["XDG_DATA_HOME"] = filepath.Join(q.Root, strings.Repeat("long", 40))
	runtime := logIn(q, "first")
	a := q.Serve().Agent("claude", "a")
	pid, keeper := a.Info().PID, q.KeeperPID()
	for _, change := range []func(){
		func() { q.Exec("rm", "-r", runtime); logIn(q, "first") },
		func() { logIn(q, "second") },
		func() { q.Exec("rm", "-r", runtime); delete(q.Env, "XDG_RUNTIME_DIR") },
	} {
		change()
		rig.WantText(t, q.Run("list"), a.ID)
		rig.WantText(t, q.Refused("serve"), "already running")
		q.Crash()
		rig.WantText(t, q.Run("send", "a", "hello", "--wait"), model.Ack)
		if a.Info().PID != pid || q.KeeperPID() != keeper || running(q, "quay-keeper") != 1 {
			t.Fatalf("there are %d keepers, and agent %d is now %+v", running(q, "quay-keeper"), pid, a.Info())
		}
	}
	if plugin := a.Launch().Env["CLAUDE_CODE_PLUGIN_DIRS"]; !q.Exists(filepath.Join(plugin, "hooks", "hooks.json")) {
		t.Errorf("the plugin in %q is gone", plugin)
	}

	original := q.Env["XDG_DATA_HOME"]
	q.Env["XDG_DATA_HOME"] = filepath.Join(q.Root, "copy")
	q.Wait("a copy of the data", func() bool { return q.Command("cp", "-aT", original, q.Env["XDG_DATA_HOME"]).Run() == nil })
	rig.WantText(t, q.Refused("list"), "not running")
	q.Serve().Run("quit")
	if q.Env["XDG_DATA_HOME"] = original; a.Info().PID != pid || !rig.Alive(pid) {
		t.Error("the copy's Quay ended the original's agent")
	}
}

// wantSentences runs the verbs at once. Each must end by itself, and say want.
func wantSentences(t *testing.T, q *rig.Quay, want string, verbs ...string) {
	var calls sync.WaitGroup
	for _, verb := range verbs {
		calls.Go(func() {
			out, err := q.Try(strings.Fields(verb)...)
			rig.WantText(t, fmt.Sprint(verb, out, err), want)
		})
	}
	calls.Wait()
}

func TestAStoppedQuayIsReportedAndASlowVerbIsNot(t *testing.T) {
	t.Parallel()
	q, slow := rig.New(t).Serve(), rig.New(t).StandIns("claude").Serve()
	answer, release := model.Say("at last").Held()
	slow.Model.On("think", answer)
	a, reply := slow.Agent("claude", "a"), make(chan string)
	go func() { out, err := slow.Try("send", "a", "think", "--wait"); reply <- fmt.Sprint(out, err) }()
	a.WaitStatus("working")

	pid := q.QuayPID()
	sendSignal(t, pid, syscall.SIGSTOP)
	wantSentences(t, q, "Quay does not answer", "doctor", "list", "serve", "new shell --worktree", "new shell", "next add late", "memory search x", "restart", "quit")
	sendSignal(t, pid, syscall.SIGCONT)
	if q.Open("shell", "only"); len(q.Panels()) != 1 || strings.Contains(q.Run("next"), "late") {
		t.Errorf("verbs that had given up were carried out: %+v", q.Panels())
	}

	time.Sleep(time.Second) // The passing of time is the input here.
	release()
	rig.WantText(t, <-reply, "at last")
}

func TestAStoppedKeeperIsReported(t *testing.T) {
	t.Parallel()
	t.Run("verbs", func(t *testing.T) {
		t.Parallel()
		q := rig.New(t).Serve()
		keeper := q.KeeperPID()
		sendSignal(t, keeper, syscall.SIGSTOP)
		// Together the variables are more than a socket holds.
		large := "new command --command=>late --env BIG=" + strings.Repeat("x", 100_000)
		wantSentences(t, q, "keeper that holds your agents", "doctor", "restart", large, large, large)
		sendSignal(t, keeper, syscall.SIGCONT)
		if q.Open("command", "only", "--command=true").WaitStatus("exited"); len(q.Panels()) != 1 || q.Exists("late") {
			t.Errorf("a start that had been given up was carried out: %+v", q.Panels())
		}
	})
	t.Run("quit", func(t *testing.T) {
		t.Parallel()
		q := rig.New(t).Serve()
		q.Open("shell", "s")
		sendSignal(t, q.KeeperPID(), syscall.SIGSTOP)
		q.Run("quit")
		q.Wait("everything to end", func() bool { return len(q.Processes()) == 0 })
	})
	t.Run("start", func(t *testing.T) {
		t.Parallel()
		q := rig.New(t).Serve()
		pid, keeper := q.Open("shell", "s").Info().PID, q.KeeperPID()
		sendSignal(t, keeper, syscall.SIGSTOP)
		q.Kill(q.QuayPID())
		rig.WantText(t, q.Refused("serve"), "keeper that holds your agents")
		sendSignal(t, keeper, syscall.SIGCONT)
		if q.WaitServing(); q.Find("s").Info().PID != pid {
			t.Error("the shell was lost")
		}
	})
}

func TestAnAgentSignalledLongBeforeQuayResumesAndOneThatWasQuitDoesNot(t *testing.T) {
	eachKind(t, fullPeers, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).StandIns("antigravity").Serve()
		signalled, quit := q.Open(kind, "signalled"), q.Agent("antigravity", "quit")
		q.Run("send", "signalled", "remember walrus77", "--wait")
		sendSignal(t, signalled.Info().PID, syscall.SIGTERM)
		signalled.WaitStatus("exited")
		time.Sleep(4 * time.Second) // The passing of time is the input here.
		quit.Submit("/exit")
		quit.WaitStatus("exited")
		sendSignal(t, q.QuayPID(), syscall.SIGTERM)
		q.Wait("Quay to go", func() bool { return q.QuayPID() == 0 })
		if q.Serve(); quit.Info().Status != "exited" {
			t.Errorf("the agent that was quit is %s", quit.Info().Status)
		}
		q.Run("send", "signalled", "again", "--wait")
		rig.WantText(t, q.WaitPrompt(kind, "again").Body, "walrus77")
	})
}

func TestWithFewDescriptorsEveryProgramHasAPanel(t *testing.T) {
	t.Parallel()
	for _, short := range []func(*rig.Quay) int{(*rig.Quay).QuayPID, (*rig.Quay).KeeperPID} {
		q := rig.New(t).Serve()
		q.Exec("prlimit", "--nofile=64", "--pid", strconv.Itoa(short(q)))
		var err error
		for err == nil {
			_, err = q.Try("new", "command", "--command=exec sleep 6001")
		}
		rig.WantText(t, err.Error(), "too many open files")
		panels := q.Panels()
		q.Wait("as many programs as panels", func() bool { return running(q, "6001") == len(panels) })
		if running(q, "quay-keeper") != 1 {
			t.Error("there is a second keeper")
		}
		q.Run("close", panels[0].ID)
	}
}

func TestAFolderWhoseNameIsNotUTF8(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	dir := filepath.Join(q.Dir, "caf\xe9")
	q.Env["QUAY_HOME"] = filepath.Join(q.Root, "qu\xe4y")
	q.WriteFile(filepath.Join(dir, "marker\xff"), "")
	gittest.Init(t, dir)
	q.Serve().Agent("claude", "a", "--project", dir, "--worktree").Call("memory_capture", map[string]string{"title": "Totals round per line"})
	shell := q.Open("shell", "s", "--project", dir, "--env", "FILE=marker\xff")
	q.Run("next", "add", "Retry webhooks", "--project", dir)
	for i, interrupt := range []func(){func() {}, q.Crash, func() { q.Run("restart") }, func() { restartAfterQuit(q) }} {
		interrupt()
		shell.Type(fmt.Sprintf("test -e $FILE && echo found-$((%d))\r", i))
		shell.WaitText(fmt.Sprint("found-", i))
		rig.WantText(t, q.Run("list"), dir)
		rig.WantText(t, q.Run("next", "--project", dir), "Retry webhooks")
		rig.WantText(t, q.Exec("env", "-C", dir, q.Binary, "memory", "search", "totals"), "Totals round per line")
		rig.WantText(t, q.Run("send", "a", "hello", "--wait"), model.Ack)
	}
}

func TestAnExitAfterTheKeeperWasKilledIsNotTakenForSuccess(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Serve()
	job := q.Open("command", "job", "--command=read _; exit 3")
	q.Kill(q.KeeperPID())
	q.Wait("another keeper", func() bool { _, err := q.Try("new", "shell"); return err == nil })
	job.Type("\r")
	job.WaitStatus("exited")
	q.Run("quit")
	saved := q.Exec("cat", filepath.Join(q.QuayHome, "data", "workspace.json"))
	if !strings.Contains(saved, "exited with status 3") && !strings.Contains(saved, "exited with an unknown status") {
		t.Errorf("no status is in\n%s", saved)
	}
}
