//go:build unix

package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// withDemo makes a home folder that holds code/demo, and links to that and to its folder sub.
func withDemo(t *testing.T) (home, demo string, store *Store) {
	home, _ = filepath.EvalSymlinks(t.TempDir())
	t.Setenv("HOME", home)
	demo = home + "/code/demo"
	if err := errors.Join(os.MkdirAll(demo+"/sub", 0o700), os.Symlink("code/demo", home+"/link"), os.Symlink(demo+"/sub", home+"/deep")); err != nil {
		t.Fatal(err)
	}
	return home, demo, openWith(t, "")
}

func TestAnySpellingOfAFolderAppliesIsKeptAndMoves(t *testing.T) {
	for _, key := range []string{"~/code/demo", "HOME/code/demo/", "HOME//code/./demo", "~/link", "~/link/", "~/code/demo/sub/..", "~/deep/..", "code/demo", "./code/none/../demo"} {
		t.Run(key, func(t *testing.T) {
			home, demo, store := withDemo(t)
			text := fmt.Sprintf("[projects.'%s'] # mine\nworktree_setup = 'make'\n", strings.Replace(key, "HOME", home, 1))
			write(t, store.projectsPath(), text)
			if store.Reload(); store.Problem() != nil || store.Current().Projects[demo].WorktreeSetup != "make" {
				t.Fatalf("problem %v, projects %v", store.Problem(), store.Current().Projects)
			}
			update(t, store, func(s *Settings) { s.Projects[demo] = Project{WorktreeSetup: "just"} })
			if got := read(t, store.projectsPath()); got != strings.Replace(text, "make", "just", 1) {
				t.Errorf("saved as %q", got)
			}
			if key == "~/deep/.." {
				return // It leads through a folder inside the one that moves.
			}
			if err := errors.Join(os.Rename(demo, home+"/shop"), store.MoveProject(demo, home+"/shop")); err != nil {
				t.Fatal(err)
			}
			if got := read(t, store.projectsPath()); got != "[projects.'"+home+"/shop'] # mine\nworktree_setup = 'just'\n" || store.Problem() != nil {
				t.Errorf("moved as %q, with the problem %v", got, store.Problem())
			}
		})
	}
}

func TestTwoSpellingsBothApplyAndAreSavedAsOne(t *testing.T) {
	_, demo, store := withDemo(t)
	write(t, store.projectsPath(), "[projects.'~/link'.env]\nA = 'link'\nB = 'link'\n[projects.'"+demo+"'.env]\nB = 'real'\n")
	update(t, store, func(s *Settings) { s.Projects[demo].Env["C"] = "new" })
	if got := fmt.Sprint(Open(store.dir).Current().Projects[demo].Env); got != "map[A:link B:real C:new]" {
		t.Errorf("the variables are %s", got)
	}
	if got := read(t, store.projectsPath()); strings.Count(got, "[projects.") != 1 {
		t.Errorf("saved as %q", got)
	}
}

func TestAKeyThatNamesNoFolderIsReportedAndTheRestApplies(t *testing.T) {
	for _, key := range []string{"~/code/dmeo", "~nobody/demo", "/dev/null", "/dev/null/x", "$HOME/code/demo", ""} {
		_, demo, store := withDemo(t)
		write(t, store.projectsPath(), "[projects.'~/link']\nworktree_setup = 'make'\n[projects.'"+key+"'.env]\nA = 'b'\n")
		store.Reload()
		wantError(t, store.Problem(), "projects.toml, line 3", "names no folder")
		if store.Current().Projects[demo].WorktreeSetup != "make" {
			t.Errorf("beside %q, the projects are %v", key, store.Current().Projects)
		}
	}
}
