package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

// untilFile is shell text that waits for the test to make a file in the project.
func untilFile(name string) string { return "until [ -e " + name + " ]; do sleep 0.05; done; " }

func TestAgentsOutliveQuay(t *testing.T) {
	t.Parallel()
	for name, interrupt := range map[string]func(*rig.Quay){
		"kill":    (*rig.Quay).Crash,
		"restart": func(q *rig.Quay) { q.Run("restart") },
		"keeper and then Quay": func(q *rig.Quay) {
			old := q.KeeperPID()
			q.Kill(old)
			q.Wait("another keeper", func() bool { return q.KeeperPID() != 0 })
			// Once it has started a program, it has been given everything.
			q.Wait("the keeper to work", func() bool { _, err := q.Try("new", "command", "--command=true"); return err == nil })
			q.Crash()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := rig.New(t).StandIns("claude", "codex").Serve()
			answer, release := model.Say("the long answer").Held()
			q.Model.On("think", answer)
			a, b := q.Agent("claude", "a"), q.Agent("codex", "b")
			printer := q.Open("command", "printer", `--command=seq 500; printf '\033[c'; stty raw -echo; cat -v`).WaitText("^[[?")
			waiting := rig.AskLater(t, a, "b", "think")
			b.WaitStatus("working")
			rig.Post(a, "b", "queued behind it")
			before, screen := q.Panels(), q.Run("read", "printer", "--history")

			interrupt(q)
			<-waiting
			if after := q.Panels(); !slices.Equal(before, after[:len(before)]) {
				t.Errorf("the panels were\n%+v\nand are\n%+v", before, after)
			}
			printer.Type("END")
			if got := printer.WaitText("END"); q.Run("read", got.ID, "--history") != screen+"END" {
				t.Errorf("the text changed, or a query was answered again:\n%s", got.Screen())
			}
			release()
			if got := b.WaitSubmitted(2); len(got) != 2 || !strings.Contains(got[1], "queued behind it") {
				t.Errorf("b was given %q", got)
			}
			rig.WantText(t, a.WaitSubmitted(1)[0], "Reply to your message #1", "the long answer")
			rig.WantText(t, a.Call("quay_list_agents", nil).Text, b.ID) // With the old token, at the old address.
			q.Run("close", "b")
			q.Wait("b to end", func() bool { return !rig.Alive(before[1].PID) })
		})
	}
}

// serveAndUpgrade serves from a copy of the program, calls open, and puts a script in the copy's place.
func serveAndUpgrade(q *rig.Quay, open func(), script string) {
	original, program := q.Binary, filepath.Join(q.Root, "program")
	// Written by a child, as a program that this process had open could not be run while another test forks.
	q.Exec("cp", original, program)
	q.Binary = program
	q.Serve()
	open()
	q.Binary = original
	q.Exec("sh", "-c", `rm "$0"; printf '#!/bin/sh\n%s\n' "$1" > "$0"; chmod +x "$0"`, program, script)
}

// A shell or a service manager would take another process for Quay's end.
func TestASlowRestartKeepsItsProcess(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	slowOnce := `[ "$1" = quay-revive ] && mkdir ` + filepath.Join(q.Root, "once") + " && sleep 1; exec " + q.Binary + ` "$@"`
	serveAndUpgrade(q, func() { q.Agent("claude", "a") }, slowOnce)
	before := q.QuayPID()
	if q.Run("restart"); q.QuayPID() != before {
		t.Errorf("Quay was process %d, and is %d", before, q.QuayPID())
	}
}

// absent runs a Quay that its keeper cannot bring back, kills it, and returns how to start it again.
func absent(q *rig.Quay, open func()) (attempts func() int, comeBack func()) {
	count := filepath.Join(q.Root, "attempts")
	serveAndUpgrade(q, open, `echo "$*" >> `+count+"; exit 2")
	q.Kill(q.QuayPID())
	return func() int { text, _ := os.ReadFile(count); return strings.Count(string(text), "\n") }, func() { q.Serve() }
}

func TestOutputWhileQuayIsAwayIsKeptAndThenPaused(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	q.WriteFile(filepath.Join(q.QuayHome, "config", "settings.toml"), "history_lines = 1000000\n")
	attempts, comeBack := absent(q, func() {
		q.Open("command", "p", "--command=echo ready; "+untilFile("go")+"seq 100000; touch first; seq 100001 600000; touch second; exit 7").WaitText("ready")
	})
	q.WriteFile("go", "")
	q.Wait("the output that fits", func() bool { return q.Exists("first") })
	q.Wait("the keeper to give up", func() bool { return attempts() == 4 })
	if q.Exists("second") {
		t.Error("the program was not paused")
	}
	comeBack()
	q.Find("p").WaitStatus("exited")
	for i, line := range strings.Split(q.Run("read", "p", "--history"), "\n")[1:] {
		if line != strconv.Itoa(i+1) {
			t.Fatalf("line %d is %q", i+1, line)
		}
	}
	if !q.Find("p").Shows("600000") || attempts() != 4 {
		t.Errorf("after %d attempts to revive Quay, the screen is\n%s", attempts(), q.Find("p").Screen())
	}
}

func TestLosingTheDisplayEndsNoAgent(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	w := q.Window()
	a := q.Agent("claude", "a")
	pid := a.Info().PID
	q.Crash()
	q.Wait("the window to come back", func() bool { return strings.Contains(w.Title(), "Quay") })
	old := q.QuayPID()
	w.LoseDisplay()
	q.Wait("Quay to come back without a window", func() bool {
		reply, _ := q.Try("send", "a", "still here?", "--wait")
		return q.QuayPID() != old && strings.Contains(reply, model.Ack)
	})
	if a.Info().PID != pid {
		t.Error("the agent was replaced")
	}
}

func TestRealAgentGoesOnAcrossAKillAndResumesAfterAQuit(t *testing.T) {
	eachKind(t, fullPeers, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).StandIns("antigravity").Serve()
		answer, release := model.Say("the walrus77 sleeps").Held()
		q.Model.On("first question", answer)
		q.Model.On("second question", model.Say("the heron77 wades"))
		asker := q.Agent("antigravity", "asker")
		one, two := q.Open(kind, "one"), q.Open(kind, "two", "--prompt=second question")
		waiting := rig.AskLater(t, asker, "one", "first question")
		q.WaitPrompt(kind, "first question")
		pid := one.WaitStatus("working").Info().PID
		q.Crash()
		<-waiting
		if info := one.Info(); info.PID != pid || info.Status != "working" {
			t.Fatalf("after the kill: %+v", info)
		}
		release()
		rig.WantText(t, asker.WaitSubmitted(1)[0], "the walrus77 sleeps")
		q.WaitPrompt(kind, "second question")
		rig.WantText(t, q.Run("send", two.ID, "hello", "--wait"), model.Ack)

		q.Run("quit")
		q.Serve()
		for name, own := range map[string][2]string{"one": {"walrus77", "heron77"}, "two": {"heron77", "walrus77"}} {
			q.Run("send", name, "again "+name, "--wait")
			if body := q.WaitPrompt(kind, "again "+name).Body; !strings.Contains(body, own[0]) || strings.Contains(body, own[1]) {
				t.Errorf("%s did not resume its own conversation", name)
			}
		}
	})
}

// The acknowledged work of stand-ins that talk, capture and print while Quay is killed again and again.
func TestRandomKillsLoseNothing(t *testing.T) {
	t.Parallel()
	kills := 25
	if rig.RunsSlow() {
		kills = 200
	}
	q := rig.New(t).StandIns("claude", "codex").Serve()
	agents := []*rig.Agent{q.Agent("claude", "a0"), q.Agent("codex", "a1"), q.Agent("claude", "a2")}
	q.Open("command", "printer", "--command=i=0; until [ -e stop ]; do i=$((i+1)); echo $i; sleep 0.05; done; echo finished; read _")
	before := q.Panels()

	var mu sync.Mutex
	var messages, cards, items []string
	ctx, stop := context.WithCancel(t.Context())
	var workers sync.WaitGroup
	repeat := func(pause time.Duration, acknowledged *[]string, try func(word string) bool) {
		label := fmt.Sprintf("w%d", rand.Uint32())
		workers.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				if word := fmt.Sprintf("%sn%dx", label, i); try(word) {
					mu.Lock()
					*acknowledged = append(*acknowledged, word)
					mu.Unlock()
				}
				time.Sleep(pause)
			}
		})
	}
	call := func(a *rig.Agent, tool string, args any) bool {
		result, err := a.Peer.Call(t.Context(), tool, args)
		if err != nil {
			a.Peer.Close() // The client library gives up on a session whose connection broke.
		}
		return err == nil && !result.IsError
	}
	for i, a := range agents {
		repeat(250*time.Millisecond, &messages, func(word string) bool {
			return call(a, "quay_send_message", model.Message{Target: agents[(i+1)%len(agents)].ID, Message: word})
		})
	}
	asker, oracle := q.Agent("claude", "asker"), q.Agent("claude", "oracle")
	var heard []string
	repeat(100*time.Millisecond, &heard, func(word string) bool {
		result, err := asker.Peer.Call(t.Context(), "quay_send_message", model.Message{Target: oracle.ID, Message: word, Wait: true})
		if err != nil {
			asker.Peer.Close()
		}
		return err == nil && !strings.Contains(result.Text, "pending")
	})
	scribe := q.Agent("claude", "scribe")
	repeat(300*time.Millisecond, &cards, func(word string) bool { return call(scribe, "memory_capture", map[string]string{"title": word}) })
	repeat(700*time.Millisecond, &items, func(word string) bool { _, err := q.Try("next", "add", word); return err == nil })

	random := rand.New(rand.NewPCG(8, 200))
	for range kills {
		var pid int
		q.Wait("a Quay to kill", func() bool { pid = q.QuayPID(); return pid != 0 })
		// One kill in five lands while Quay is still starting.
		if random.IntN(5) > 0 {
			q.WaitServing()
		}
		time.Sleep(time.Duration(random.IntN(900)) * time.Millisecond)
		_ = syscall.Kill(pid, syscall.SIGKILL)
		q.Wait("the killed Quay to go", func() bool { return !rig.Alive(pid) })
	}
	stop()
	workers.Wait()
	q.WaitServing()

	for i, p := range before {
		if now := q.Panels()[i]; now.PID != p.PID || !rig.Alive(p.PID) {
			t.Errorf("%s had process %d, and is now %+v", p.Name, p.PID, now)
		}
	}
	drain := func(a *rig.Agent) {
		q.Wait("the queue of "+a.Info().Name+" to empty", func() bool { _, err := q.Try("send", a.ID, "last", "--wait"); return err == nil })
	}
	var typed []string
	for _, a := range agents {
		drain(a)
		typed = append(typed, a.Journal().Submitted...)
	}
	whole, times := regexp.MustCompile(`^\[from [\w ]+ #\d+\] (\w+) ?$`), map[string]int{}
	for _, prompt := range typed {
		if match := whole.FindStringSubmatch(prompt); match == nil {
			t.Errorf("a message arrived as %q", prompt)
		} else if times[match[1]]++; times[match[1]] > 1 && match[1] != "last" {
			t.Errorf("%q was typed twice", prompt)
		}
	}
	for _, word := range messages {
		if times[word] == 0 {
			t.Errorf("message %s was acknowledged and never typed", word)
		}
	}
	// A waiter hears of each message that was typed, from its call or else from a later message.
	drain(oracle)
	drain(asker)
	replies := strings.Join(asker.Journal().Submitted, "\n")
	for _, prompt := range oracle.Journal().Submitted {
		var number int
		var word string
		if n, _ := fmt.Sscanf(prompt, "[from asker #%d] %s", &number, &word); n == 2 && !slices.Contains(heard, word) {
			if times := strings.Count(replies, fmt.Sprintf("Reply to your message #%d.", number)); times != 1 {
				t.Errorf("the reply to #%d came %d times", number, times)
			}
		}
	}
	rig.WantText(t, q.Run("memory", "export", "--history"), cards...)
	rig.WantText(t, q.Run("next"), items...)
	q.WriteFile("stop", "")
	q.Find("printer").WaitText("finished")
	lines := strings.Split(q.Run("read", "printer", "--history"), "\n")
	for i, line := range lines[:len(lines)-1] {
		if line != strconv.Itoa(i+1) {
			t.Fatalf("printed line %d is %q", i+1, line)
		}
	}
	t.Logf("%d kills: %d messages, %d replies, %d cards, %d items, %d lines", kills, len(messages), len(heard), len(cards), len(items), len(lines))
	if len(messages) == 0 || len(heard) == 0 || len(cards) == 0 || len(items) == 0 {
		t.Error("some kind of work was never acknowledged, so nothing was shown of it")
	}
}
