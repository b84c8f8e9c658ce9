package editor

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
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

func TestAMissingFileStartsNoEditor(t *testing.T) {
	if launch, err := Open(filepath.Join(t.TempDir(), "gone.go"), 1, 1); err == nil {
		t.Errorf("it would start %+v", launch)
	}
}
