package git

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"quay/panels/git/gittest"
)

func wantStatus(t *testing.T, dir string, want Status) {
	t.Helper()
	if got, err := Read(t.Context(), Identify(t.Context(), dir), Reading{}); err != nil || got.Status != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestStatusCountsLines(t *testing.T) {
	repo := gittest.Folder(t)
	gittest.Git(t, repo, "init", "--quiet", "--initial-branch=main")
	gittest.Write(t, repo, "a.txt", "1\n2\n3\n")
	gittest.Git(t, repo, "add", ".")
	wantStatus(t, repo, Status{"main", 3, 0})
	gittest.Commit(t, repo, ".gitignore", "ignored\n")
	wantStatus(t, repo, Status{"main", 0, 0})

	tree := create(t, repo, "task").Checkout
	gittest.Commit(t, tree, "a.txt", "1\ntwo\n3\n4\n")
	gittest.Write(t, tree, "new é.txt", "x\nno line break")
	gittest.Write(t, tree, "binary", "\x00\n\n")
	gittest.Write(t, tree, "ignored", "x\n")
	gittest.Commit(t, repo, "elsewhere.txt", "not the worktree's\n")
	wantStatus(t, tree, Status{"task", 4, 1})

	gittest.Git(t, repo, "switch", "--quiet", "--detach")
	gittest.Git(t, repo, "mv", "a.txt", "renamed.txt")
	wantStatus(t, repo, Status{gittest.Git(t, repo, "rev-parse", "--short", "HEAD"), 0, 0})
}

func TestStatusCountsAMovedFileAsChangesDoes(t *testing.T) {
	repo := gittest.Repository(t)
	const ten = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n"
	gittest.Commit(t, repo, "old.txt", ten)
	for _, name := range []string{"old.txt", "a.txt"} {
		if err := os.Remove(filepath.Join(repo, name)); err != nil {
			t.Fatal(err)
		}
	}
	gittest.Write(t, repo, "moved/new.txt", ten+"eleven\n")
	gittest.Write(t, repo, "unrelated.txt", "x\ny\n")
	changes, err := ReadChanges(t.Context(), repo, "")
	want := Status{Branch: "main"}
	for _, file := range changes.Files {
		want.Added, want.Removed = want.Added+file.Added, want.Removed+file.Removed
	}
	if err != nil || want != (Status{"main", 3, 3}) {
		t.Fatalf("Changes counts %+v, %v", want, err)
	}
	wantStatus(t, repo, want)
	if staged := gittest.Git(t, repo, "ls-files"); staged != "a.txt\nold.txt" {
		t.Errorf("the index now holds %q", staged)
	}
}

func TestStatusLeavesTheIndexAlone(t *testing.T) {
	repo := gittest.Repository(t)
	// A new time on unchanged contents is what tempts git to rewrite the index.
	if err := os.Chtimes(filepath.Join(repo, "a.txt"), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	index := filepath.Join(repo, ".git", "index")
	before, _ := os.Stat(index)
	wantStatus(t, repo, Status{"main", 0, 0})
	if after, _ := os.Stat(index); !os.SameFile(before, after) {
		t.Error("the index was replaced")
	}
	gittest.Write(t, repo, ".git/index.lock", "")
	gittest.Write(t, repo, "a.txt", "1\n")
	wantStatus(t, repo, Status{"main", 0, 2})
}

func TestStatusRunsNothingThatTheRepositoryNames(t *testing.T) {
	repo := gittest.Repository(t)
	ran := filepath.Join(t.TempDir(), "ran")
	gittest.Commit(t, repo, ".gitattributes", "a.txt filter=x=y diff=z\n")
	for _, key := range []string{"core.fsmonitor", "filter.x=y.clean", "diff.z.textconv", "diff.external"} {
		gittest.Git(t, repo, "config", key, "touch '"+ran+"'; cat")
	}
	gittest.Write(t, repo, "a.txt", "1\n2\n")
	wantStatus(t, repo, Status{"main", 0, 1})
	if exists(ran) {
		t.Error("a command from the repository's configuration ran")
	}
	_ = exec.Command("git", "-C", repo, "diff").Run()
	if !exists(ran) {
		t.Error("plain git ran none of them either, so this test shows nothing")
	}
}

func TestMonitorFollowsGitAndRefreshes(t *testing.T) {
	repo := gittest.Repository(t)
	reports := make(chan Status, 100)
	monitor := NewMonitor(func(_ string, reading Reading) { reports <- reading.Status })
	defer monitor.Close()
	await := func(want Status) {
		t.Helper()
		for {
			select {
			case got := <-reports:
				if got == want {
					return
				}
			case <-time.After(30 * time.Second):
				t.Fatalf("no report of %+v", want)
			}
		}
	}
	monitor.Follow(Identify(t.Context(), repo))
	await(Status{"main", 0, 0})
	gittest.Write(t, repo, "a.txt", "1\n")
	monitor.Refresh(repo)
	await(Status{"main", 0, 2})
	gittest.Git(t, repo, "commit", "--quiet", "--all", "--message", "x")
	await(Status{"main", 0, 0})
	gittest.Git(t, repo, "switch", "--quiet", "--create", "other")
	await(Status{"other", 0, 0})
}

// BenchmarkStatus times a reading beside `git status`, which the user's own
// prompt or editor runs on the same tree.
func BenchmarkStatus(b *testing.B) {
	for _, files := range []int{100, 50_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			repo := gittest.Repository(b)
			names := gittest.Fill(b, repo, files)
			for i := range 20 {
				gittest.Write(b, repo, names[i*files/20], "changed\n")
			}
			place := Identify(b.Context(), repo)
			var ours, peer time.Duration
			for b.Loop() {
				began := time.Now()
				if status, err := Read(b.Context(), place, Reading{}); err != nil || status.Status.Added != 20 {
					b.Fatal(status, err)
				}
				ours += time.Since(began)
				began = time.Now()
				gittest.Git(b, repo, "status", "--porcelain")
				peer += time.Since(began)
			}
			b.ReportMetric(float64(ours.Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(float64(ours)/float64(peer), "x-git-status")
		})
	}
}
