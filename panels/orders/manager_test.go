//go:build unix

package orders

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"quay/panels/git/gittest"
)

func TestAFailedDeliveryIsCorrectedAndPasses(t *testing.T) {
	c := newRunner(t)
	o := c.begin("true", `printf 'working\r\033[31mgot\033[0m %s    \n' "$(cat src/n)"; grep -q 2 src/n`)
	c.waitHeard("author1", "WO-1: Work", "- src", "machina_submit_deliverable", "grep -q 2 src/n")
	_, err := c.Deliver(o.ID, o.Author.Panel)
	wantError(t, err, "does not differ from main")
	_, err = c.Deliver(o.ID, "lead")
	wantError(t, err, "Only the author")

	c.deliver(o, "src/n", "1")
	c.waitHeard("author1", "Delivery 1", "exited with status 1", "\ngot 1\n", "Corrections left: 1")
	c.deliver(o, "src/n", "2")
	o = c.waitState("wo-1", Passed)
	c.waitHeard("lead", "WO-1 (Work) has passed")
	if o.Verdict.Commit != gittest.Git(t, c.repo, "rev-parse", o.Branch) || gittest.Git(t, o.Worktree, "status", "--porcelain") != "" {
		t.Errorf("the verdict is not on the branch's tip: %+v", o.Verdict)
	}
	if trees := gittest.Git(t, c.repo, "worktree", "list"); strings.Count(trees, "\n") != 1 {
		t.Errorf("a checkout was left behind:\n%s", trees)
	}
}

func TestItStopsAfterTheLastCorrectionUntilTheUserAdmitsItAgain(t *testing.T) {
	c := newRunner(t)
	o := c.begin("false")
	c.deliver(o, "README", "outside")
	c.waitHeard("author1", "outside the allowed paths (src)", "README")
	if tip := gittest.Git(t, c.repo, "rev-parse", o.Branch); tip != gittest.Git(t, c.repo, "rev-parse", "main") {
		t.Error("refused work was committed")
	}
	// Had it been staged, neither git clean nor git restore would undo it.
	if status := gittest.Git(t, o.Worktree, "status", "--porcelain"); status != "?? README" {
		t.Errorf("the refusal left the status %q", status)
	}
	os.Remove(filepath.Join(o.Worktree, "README"))
	c.deliver(o, "src/n", "1")
	c.waitHeard("author1", "No corrections are left")
	c.waitHeard("lead", "has failed")
	_, err := c.Deliver(o.ID, o.Author.Panel)
	wantError(t, err, "is failed")

	c.setRunning("author1", false)
	c.must(c.Admit(o.ID, o.Brief, Terms{}))
	again := c.waitState(o.ID, Working)
	c.waitHeard("author2", o.Worktree, "earlier work", "`false` exited")
	c.deliver(again, "src/n", "1")
	c.waitState(o.ID, Passed)
}

func TestChecksSeeOnlyTheDeliveredCommit(t *testing.T) {
	c := newRunner(t)
	gittest.Commit(t, c.repo, ".gitignore", "*.cache\n")
	gate := filepath.Join(t.TempDir(), "gate")
	checks := Checks{Setup: "touch installed.cache", Seconds: 600, Commands: []string{
		fmt.Sprintf("until test -e %s; do sleep 0.02; done; read answer; echo $(find . -name '*.cache') $(cat src/n) CI=$CI; false", gate),
	}}
	o := c.waitState(c.admit(brief("Work"), checks).ID, Working)
	gittest.Write(t, o.Worktree, "src/forged.cache", "")
	c.deliver(o, "src/n", "delivered")
	gittest.Write(t, o.Worktree, "src/n", "edited later")
	_, err := c.Deliver(o.ID, o.Author.Panel)
	wantError(t, err, "being checked already")
	c.must(os.WriteFile(gate, nil, 0o600))
	c.waitHeard("author1", "\n./installed.cache delivered CI=true\n")
}

func TestACheckEndsWithAllThatItStarted(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux finds a check's daemons")
	}
	for name, ending := range map[string]string{"time limit": "sleep 600", "exit": "exit 0", "decline": "sleep 600"} {
		t.Run(name, func(t *testing.T) {
			c := newRunner(t)
			pids := filepath.Join(t.TempDir(), "pids")
			linger := fmt.Sprintf(`sh -c 'trap "" HUP TERM; echo $$ >>"%s"; exec sleep 600'`, pids)
			checks := Checks{Seconds: 600, Commands: []string{
				fmt.Sprintf(`%s & (setsid %[1]s &); until test $(cat "%s" | wc -l) = 2; do sleep 0.02; done; %s`, linger, pids, ending),
			}}
			if name == "time limit" {
				checks.Seconds = 3
			}
			o := c.waitState(c.admit(brief("Work"), checks).ID, Working)
			c.deliver(o, "src/n", "1")
			var started []string
			c.wait("two processes", func() bool {
				text, _ := os.ReadFile(pids)
				started = strings.Fields(string(text))
				return len(started) == 2
			})
			switch name {
			case "time limit":
				c.waitHeard("author1", "stopped at its time limit of 3s")
			case "decline":
				c.must(c.Decline(o.ID))
				c.waitHeard("author1", "declined WO-1")
			default:
				c.waitState(o.ID, Passed)
			}
			c.wait("them to end", func() bool {
				states, _ := exec.Command("ps", "-o", "stat=", "-p", strings.Join(started, ",")).Output()
				return !strings.ContainsAny(string(states), "SR")
			})
		})
	}
}

func TestAnOrderStartsFromTheMergedWorkThatItDependsOn(t *testing.T) {
	c := newRunner(t)
	first := c.begin()
	second := c.admit(brief("Second", "wo-1"), Checks{})
	third := c.admit(brief("Third", "WO-2"), Checks{})
	c.deliver(first, "src/n", "1")
	c.waitState(first.ID, Passed)
	c.NoticeMerges()
	c.Close()
	if o, _ := c.Board().Find(second.ID); o.State != Queued || o.Worktree != "" {
		t.Fatalf("it did not wait: %+v", o)
	}
	c.reopen()
	gittest.Git(t, c.repo, "merge", "--quiet", first.Branch)
	c.NoticeMerges()
	c.waitHeard("lead", "WO-1 (Work) was merged into main")
	if _, err := os.Stat(filepath.Join(c.waitState(second.ID, Working).Worktree, "src", "n")); err != nil {
		t.Error(err)
	}
	c.must(c.Decline(second.ID))
	if note := c.waitState(third.ID, Failed).Note; !strings.Contains(note, "WO-2, which was declined") {
		t.Errorf("the note is %q", note)
	}
}

func TestARestartRunsTheChecksAgainAndKeepsUnsentNews(t *testing.T) {
	c := newRunner(t)
	ran := filepath.Join(t.TempDir(), "ran")
	o := c.begin(fmt.Sprintf("test -e %s || { touch %[1]s; sleep 600; }", ran))
	c.deliver(o, "src/n", "1")
	c.wait("the check", func() bool { _, err := os.Stat(ran); return err == nil })
	c.setRunning("author1", false)
	c.Close()
	c.reopen()
	if o = c.waitState(o.ID, Passed); o.Deliveries != 1 {
		t.Errorf("it took %d deliveries", o.Deliveries)
	}
	c.Close()
	c.setRunning("author1", true)
	c.reopen()
	c.waitHeard("author1", "Delivery 1", "passed")
}

func TestAnUnreadableOrderIsLeftAloneAndKeepsItsNumber(t *testing.T) {
	c := newRunner(t)
	_, err := c.Propose(Agent{}, brief("Kept"))
	c.must(err)
	const newer = `{"version": 2, "data": {}}`
	gittest.Write(t, c.data, "WO-2.json", newer)
	c.Close()
	c.reopen()
	wantError(t, c.Board().Err(), "upgrade Quay")
	o, err := c.Propose(Agent{}, brief("New"))
	if text, _ := os.ReadFile(filepath.Join(c.data, "WO-2.json")); err != nil || o.ID != "WO-3" || string(text) != newer || len(c.Board().Orders) != 2 {
		t.Errorf("got %s, %v, and the file holds %s", o.ID, err, text)
	}
}

func TestProposals(t *testing.T) {
	c := newRunner(t)
	first, _ := c.Propose(Agent{}, brief("First"))
	for want, edit := range map[string]func(*Brief){
		"one line":             func(b *Brief) { b.Title = "a\nb" },
		"objective is empty":   func(b *Brief) { b.Objective = " " },
		"the limit is 50000":   func(b *Brief) { b.Objective = strings.Repeat("x", MaxObjectiveBytes+1) },
		"from 0 to 20":         func(b *Brief) { b.MaxCorrections = -1 },
		"no work order":        func(b *Brief) { b.DependsOn = []string{"WO-2"} },
		"would not get":        func(b *Brief) { b.DependsOn, b.Base = []string{"WO-1"}, "release" },
		"at least one allowed": func(b *Brief) { b.Paths = Paths{" "} },
	} {
		b := brief("Bad")
		edit(&b)
		_, err := c.Propose(Agent{}, b)
		wantError(t, err, want)
	}
	wantError(t, c.Admit(first.ID, brief("First", first.ID), Terms{}), "only on earlier orders")
	if again, _ := c.Propose(Agent{}, brief("First")); again.ID != first.ID || again.State != Proposed {
		t.Errorf("a repeat gave %+v", again)
	}
	var err error
	for n := 0; err == nil; n++ {
		_, err = c.Propose(Agent{}, brief(fmt.Sprint(n)))
	}
	if c.Close(); len(c.Board().Orders) != MaxProposed || c.hired != 0 {
		t.Errorf("%d orders, %d agents: %v", len(c.Board().Orders), c.hired, err)
	}
}
