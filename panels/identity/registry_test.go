//go:build unix

package identity

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"quay/panels/git/gittest"
)

// world has a repository at code/demo with three worktrees, and a store that keeps one thing for it.
type world struct {
	t         *testing.T
	top, data string
	kept      map[string]string
	// hinder, if set, is called before the store moves anything.
	hinder func() error
	*Registry
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, top: gittest.Folder(t), data: t.TempDir()}
	w.kept = map[string]string{w.at("code/demo"): "demo's"}
	w.sh("mkdir -p code/demo")
	gittest.Init(t, w.at("code/demo"))
	gittest.Commit(t, w.at("code/demo"), "a", "a")
	w.sh("cd code/demo; for tree in ../../apart ../beside inside; do git worktree add -q $tree; done")
	if readMark(w.at("code/demo")).Git.Born == 0 {
		t.Skip("this file system keeps no birth times")
	}
	return w
}

func (w *world) at(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.top, name)
}

func (w *world) sh(script string) {
	w.t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = w.top
	if out, err := command.CombinedOutput(); err != nil {
		w.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// start is a new Quay.
func (w *world) start() *world {
	paths := func() []string { return slices.Collect(maps.Keys(w.kept)) }
	w.Registry = Open(w.data, []Store{{Name: "things", Paths: paths, Move: func(m Move) error {
		if w.hinder != nil {
			if err := w.hinder(); err != nil {
				return err
			}
		}
		if thing, found := w.kept[m.From]; found {
			w.kept[m.To] += thing
			delete(w.kept, m.From)
		}
		return nil
	}}}, func(string) {})
	return w
}

// open says what the user finds in a folder.
func (w *world) open(name string) string {
	w.Arrive(w.at(name))
	if w.Question(w.at(name)) != nil {
		return w.kept[w.at(name)] + "asks"
	}
	return w.kept[w.at(name)]
}

func (w *world) want(name, found string) {
	w.t.Helper()
	if got := w.open(name); got != found {
		w.t.Errorf("%s has %q, want %q; kept: %v", name, got, found, w.kept)
	}
}

func TestWhatAFolderIsTakenFor(t *testing.T) {
	const has, asks, nothing = "demo's", "asks", ""
	// Each case opens folders in order. released is what it finds where no mark was recorded.
	for name, c := range map[string]struct {
		script                 string
		open, marked, released []string
	}{
		"renamed":             {"mv code/demo code/shop", []string{"code/shop"}, []string{has}, []string{has}},
		"parent moved":        {"mkdir far; mv code far/src", []string{"far/src/demo"}, []string{has}, []string{has}},
		"link left behind":    {"mv code/demo shop; ln -s ../shop code/demo", []string{"shop"}, []string{has}, []string{has}},
		"copy beside it":      {"cp -a code/demo code/two", []string{"code/two", "code/demo"}, []string{nothing, has}, []string{nothing, has}},
		"clone beside it":     {"git clone -q code/demo demo", []string{"demo", "code/demo"}, []string{nothing, has}, []string{nothing, has}},
		"copy, first renamed": {"sleep .02; cp -a code/demo two; mv code/demo code/shop", []string{"two", "code/shop"}, []string{nothing, has}, []string{asks, has}},
		"copy, first far off": {"sleep .02; cp -a code/demo two; mv code/demo shop", []string{"two", "shop", "two"}, []string{asks, has, nothing}, []string{asks, has, nothing}},
		"clone, first gone":   {"git clone -q code/demo code/two; rm -rf code/demo", []string{"code/two"}, []string{asks}, []string{asks}},
		"stranger":            {"rm -rf code/demo; git init -q other", []string{"other"}, []string{nothing}, []string{nothing}},
		"cloned afresh":       {"git clone -q code/demo x; rm -rf code/demo; mv x code/demo", []string{"code/demo"}, []string{asks}, nil},
		"replaced":            {"mv code/demo shop; git init -q code/demo", []string{"code/demo", "shop", "code/demo"}, []string{asks, has, nothing}, nil},
		"replaced, reversed":  {"mv code/demo shop; git init -q code/demo", []string{"shop", "code/demo"}, []string{has, nothing}, nil},
		"copy in its place":   {"mv code/demo code/shop; cp -a code/shop code/demo", []string{"code/demo", "code/shop"}, []string{nothing, has}, nil},
		"restored backup":     {"cp -a code/demo x; rm -rf code/demo; mv x code/demo", []string{"code/demo"}, []string{has}, []string{has}},
	} {
		for how, found := range map[string][]string{"marked": c.marked, "released": c.released} {
			if found == nil {
				continue
			}
			t.Run(name+"/"+how, func(t *testing.T) {
				w := newWorld(t)
				if how == "marked" {
					w.start().want("code/demo", has)
				}
				w.sh(c.script)
				first := w.at(c.open[0])
				if under := w.start().KeptUnder(first); slices.Contains(under, w.at("code/demo")) != (found[0] == has) {
					t.Errorf("with no Quay running, %s reads from %v", first, under)
				}
				for i, name := range c.open {
					w.start().want(name, found[i])
				}
			})
		}
	}
}

func TestWorktreesWorkAgainAndAreFoundWhereverTheyWent(t *testing.T) {
	w := newWorld(t).start()
	w.want("code/demo", "demo's")
	w.sh("mv code src")
	w.Check([]string{w.at("code/demo")})
	for _, tree := range []string{"apart", "src/beside", "src/demo/inside"} {
		if got := gittest.Git(t, w.at(tree), "rev-parse", "--git-common-dir"); !strings.Contains(got, w.at("src/demo/.git")) {
			t.Errorf("%s belongs to %s", tree, got)
		}
	}
	if list := gittest.Git(t, w.at("src/demo"), "worktree", "list"); strings.Contains(list, "prunable") || w.Origin(w.at("src/demo")) != w.at("code/demo") {
		t.Errorf("the origin is %s, and the worktrees:\n%s", w.Origin(w.at("src/demo")), list)
	}
}

func TestAMoveToAnotherDisk(t *testing.T) {
	w := newWorld(t).start()
	disk, err := os.MkdirTemp("/dev/shm", "quay")
	if err != nil || readID(disk).Disk == readID(w.top).Disk {
		t.Skip("there is no second disk")
	}
	t.Cleanup(func() { os.RemoveAll(disk) })
	w.want("code/demo", "demo's")
	w.sh("git clone -q code/demo " + disk + "/clone; cp -a code/demo " + disk + "/shop; rm -rf code/demo/.git")
	w.Check([]string{w.at("code/demo")}) // Quay looks while mv is still deleting.
	w.sh("rm -rf code/demo")
	w.want(disk+"/clone", "asks")
	w.want(disk+"/shop", "demo's")
	w.want(disk+"/clone", "")
}

func TestTwoProjectsThatChangePlaces(t *testing.T) {
	w := newWorld(t)
	w.sh("git init -q code/shop")
	w.kept[w.at("code/shop")] = "shop's"
	w.start().want("code/demo", "demo's")
	w.sh("cd code; mv demo x; mv shop demo; mv x shop")
	w.want("code/demo", "shop's")
	w.want("code/shop", "demo's")
}

func TestTheUsersAnswerHolds(t *testing.T) {
	w := newWorld(t).start()
	w.want("code/demo", "demo's")
	w.sh("git clone -q code/demo one; git clone -q one two")
	if w.Adopt(w.at("one"), w.at("code/demo")) == nil {
		t.Error("a project that is still there was adopted")
	}
	w.sh("rm -rf code/demo")
	w.want("one", "asks")
	w.want("two", "asks")
	if err := w.Reject(w.at("one"), w.at("code/demo")); err != nil {
		t.Fatal(err)
	}
	w.start().want("one", "")
	if err := w.Adopt(w.at("two"), w.at("code/demo")); err != nil {
		t.Fatal(err)
	}
	w.start().want("two", "demo's")
}

func TestAMoveThatFailsOrIsCutShortIsFinishedLater(t *testing.T) {
	for name, hinder := range map[string]func() error{
		"fails":  func() error { return errors.New("the disk is full") },
		"killed": func() error { runtime.Goexit(); return nil },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).start()
			w.want("code/demo", "demo's")
			w.sh("mv code/demo shop")
			w.hinder = hinder
			ended := make(chan struct{})
			go func() {
				defer close(ended)
				w.Arrive(w.at("shop"))
			}()
			<-ended
			if under := w.start().KeptUnder(w.at("shop")); w.kept[under[0]] != "demo's" {
				t.Errorf("meanwhile it is read from %v, and kept: %v", under, w.kept)
			}
			w.hinder = nil
			w.sh("mv shop store")
			w.start().want("store", "demo's")
			if left := w.start().state.Load().Pending; len(left) > 0 {
				t.Errorf("still pending: %v", left)
			}
		})
	}
}

func TestOnlyAnOlderNeighbourMayBeAnUnmarkedProject(t *testing.T) {
	w := newWorld(t)
	w.sh("rm -rf code/demo; git init -q code/older")
	w.start().want("code/older", "asks")
	w.sh("sleep .02; git init -q code/newer")
	w.start().want("code/newer", "")
}
