package reader_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/panels/api"
	"quay/panels/git/gittest"
	. "quay/panels/panelstest"
)

func TestFilesAreFoundBestFirstWithoutIgnoredOrDeletedOnes(t *testing.T) {
	t.Parallel()
	w := Open(t)
	for _, name := range []string{"total/x.go", "src/subtotal.go", "src/total.go", "t_o_t_a_l", "built/total", "nested/total.c", "other"} {
		gittest.Write(t, w.Project, name, "")
	}
	gittest.Init(t, filepath.Join(w.Project, "nested"))
	gittest.Write(t, w.Project, ".gitignore", "built\n")
	gittest.Commit(t, w.Project, "total.old", "")
	Check(t, os.Remove(filepath.Join(w.Project, "total.old")))
	top, names, err := w.User.Reader.Find(t.Context(), filepath.Join(w.Project, "src"), "Total")
	if got := strings.Join(names, " "); top != w.Project || got != "src/total.go nested/total.c src/subtotal.go total/x.go t_o_t_a_l" {
		t.Errorf("found %s in %s (%v)", got, top, err)
	}
}

func TestWhatCannotBeReadIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	w := Open(t)
	gittest.Write(t, w.Project, "large", "")
	Check(t, os.Truncate(filepath.Join(w.Project, "large"), api.MaxReadBytes+1))
	for name, why := range map[string]string{"large": "over 16 MiB", ".git": "is not a file", "none": "There is no file"} {
		_, err := w.User.Reader.Show(api.Position{Path: filepath.Join(w.Project, name)}, w.Project, "")
		Refused(t, err, why)
	}
}
