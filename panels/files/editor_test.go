package files

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/feed"
)

func TestEachEditorIsGivenThePlaceInItsOwnWay(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Notepad takes no place")
	}
	for _, c := range []struct{ program, flags, want string }{
		{"vi", "", "+41|/a $b.go|"},
		{"nvim", "", "+call cursor(41,7)|/a $b.go|"},
		{"nano", "", "+41,7|/a $b.go|"},
		{"emacsclient", " -a /usr/bin/vim", "-a|/usr/bin/vim|+41:7|/a $b.go|"},
		{"code", " --wait", "--wait|-g|/a $b.go:41:7|"},
		{"hx", "", "/a $b.go:41:7|"},
	} {
		editor := filepath.Join(t.TempDir(), c.program)
		if err := os.Symlink("/usr/bin/printf", editor); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("/bin/sh", "-c", script)
		cmd.Env = []string{"EDITOR=" + editor + " %s|" + c.flags, "EDIT_FILE=/a $b.go", "EDIT_LINE=41", "EDIT_COLUMN=7"}
		if got, err := cmd.Output(); string(got) != c.want {
			t.Errorf("%s got %q (%v), want %q", c.program, got, err, c.want)
		}
	}
}

// onePanel is a workspace with room for one panel.
type onePanel struct {
	*feed.Feed
	panel atomic.Pointer[api.Panel]
}

func (w *onePanel) set(p *api.Panel) {
	w.panel.Store(p)
	w.Changed()
}

func (w *onePanel) New(api.Spec) (string, error) {
	w.set(&api.Panel{ID: "edit"})
	return "edit", nil
}

func (w *onePanel) Close(string) error {
	w.set(nil)
	return nil
}

func (w *onePanel) Snapshot() *api.Snapshot {
	if p := w.panel.Load(); p != nil {
		return &api.Snapshot{Projects: []*api.Project{{Panels: []*api.Panel{p}}}}
	}
	return &api.Snapshot{}
}

func TestAnEditorsPanelClosesUnlessTheEditorFailed(t *testing.T) {
	for reason, stays := range map[string]bool{"exited": false, "exited with status 127": true} {
		synctest.Test(t, func(t *testing.T) {
			w := &onePanel{Feed: feed.New()}
			if err := New(w, w, nil).Edit(api.Position{Path: t.TempDir()}, ""); err != nil {
				t.Fatal(err)
			}
			synctest.Wait()
			if w.panel.Load() == nil {
				t.Fatal("the panel closed while its editor ran")
			}
			ended := &api.Panel{ID: "edit"}
			ended.Status, ended.Reason = status.Exited, reason
			w.set(ended)
			synctest.Wait()
			if open := w.panel.Load() != nil; open != stays {
				t.Errorf("after the editor %s, the panel is open: %v", reason, open)
			}
		})
	}
}

func TestAMissingFileStartsNoEditor(t *testing.T) {
	w := &onePanel{Feed: feed.New()}
	err := New(w, w, nil).Edit(api.Position{Path: filepath.Join(t.TempDir(), "gone.go")}, "")
	if err == nil || w.panel.Load() != nil {
		t.Errorf("it gave %v and the panel %+v", err, w.panel.Load())
	}
}
