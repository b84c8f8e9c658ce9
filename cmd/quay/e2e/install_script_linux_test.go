package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

// unpacked lays out the least that the install script needs, with the real manual pages.
func unpacked(t *testing.T) (q *rig.Quay, install, prefix string) {
	q = rig.New(t)
	script, err := filepath.Abs("../../../.ci/install")
	if err != nil {
		t.Fatal(err)
	}
	q.WriteFile("bin/quay", "the program")
	q.WriteFile("share/applications/quay.desktop", "[Desktop Entry]\nExec=quay\n")
	q.Exec("mkdir", "-p", "share/man/man1")
	q.Run("quay-manual", "share/man/man1")
	q.Exec("cp", script, "install")
	return q, filepath.Join(q.Project, "install"), filepath.Join(q.Root, "my [prefix]")
}

func installRefused(t *testing.T, q *rig.Quay, want string, argv ...string) {
	t.Helper()
	if said, err := q.Command(argv[0], argv[1:]...).CombinedOutput(); err == nil || !strings.Contains(string(said), want) {
		t.Errorf("%q gave %v and said %q, not %q", argv, err, said, want)
	}
}

func TestRemovingTakesQuaysFilesAndNoOthers(t *testing.T) {
	t.Parallel()
	q, install, prefix := unpacked(t)
	pages := filepath.Join(prefix, "share/man/man1")
	q.WriteFile(filepath.Join(pages, "quay-registry.1"), "another program's")
	q.Exec(install, prefix)
	if page := q.Exec("cat", filepath.Join(pages, "quay-new.1")); !strings.Contains(page, "let the agent act without asking") {
		t.Errorf("the page lacks what --help says:\n%s", page)
	}
	installRefused(t, q, "Usage", install, prefix, "--remove")
	q.Exec(install, "--remove", prefix)
	if left := q.Exec("find", prefix, "-type", "f"); left != filepath.Join(pages, "quay-registry.1") {
		t.Errorf("removing it left\n%s", left)
	}
	installRefused(t, q, "not installed", install, "--remove", prefix)
}

func TestAFolderNamedQuayIsLeftAlone(t *testing.T) {
	t.Parallel()
	q, install, prefix := unpacked(t)
	work := filepath.Join(prefix, "bin/quay/work")
	q.WriteFile(work, "the user's")
	installRefused(t, q, "is a folder", install, prefix)
	installRefused(t, q, "is a folder", install, "--remove", prefix)
	if left := q.Exec("find", prefix, "-type", "f"); left != work {
		t.Errorf("the prefix holds\n%s", left)
	}
}
