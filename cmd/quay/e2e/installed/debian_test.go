package installed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

// work holds what .ci/test-package made: the Debian in root, the packages in dist, and in made
// what `make install` wrote.
var work = os.Getenv("QUAY_TEST_PACKAGES")

func inRoot(path string) string { return filepath.Join(work, "root", path) }

// enter is the start of a script that runs a command in the Debian, with the packages in /mnt. It needs a
// mount namespace of its own.
const enter = `root=%q
mount --rbind /dev "$root/dev"
mount --rbind /proc "$root/proc"
mount --bind "$root/../dist" "$root/mnt"
`

// asRoot runs shell text in the Debian.
func asRoot(t *testing.T, text string) {
	t.Helper()
	script := fmt.Sprintf(enter, inRoot("")) + `exec chroot "$root" env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive sh -ec "$1"`
	if out, err := exec.Command("unshare", "--mount", "sh", "-ec", script, "-", text).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", text, err, out)
	}
}

// A user is an ordinary account in the Debian. The rig's display, model and home serve it from outside.
type user struct {
	*rig.Quay
	t *testing.T
	// shell runs its second argument, as shell text, in the folder that is its first.
	shell string
}

// newUser has Debian's own start-up files. Only the end of .bashrc, where nvm and its like write, puts agents on PATH.
func newUser(t *testing.T) *user {
	t.Helper()
	q := rig.New(t).StandIns("claude", "codex")
	u := &user{Quay: q, t: t, shell: filepath.Join(q.Root, "as-user")}
	q.Display(1)
	q.MoveStandInsHome()
	q.Exec("cp", inRoot("etc/skel/.profile"), inRoot("etc/skel/.bashrc"), q.Dir)
	q.Exec("sh", "-c", `echo "PATH=$0:\$PATH" >>~/.bashrc`, q.Bin)
	q.Exec("mkdir", inRoot(q.Root))
	q.WriteFile(u.shell, "#!/usr/bin/env -S unshare --mount sh -e\n"+fmt.Sprintf(enter, inRoot(""))+fmt.Sprintf(`mount --bind %[1]q "$root"%[1]q
exec /usr/sbin/chroot --userspec=1000:1000 "$root" /usr/bin/env -i -C "$1" HOME="$HOME" DISPLAY="$DISPLAY" SHELL=/bin/bash PATH=/usr/bin:/bin sh -c "$2" "$@"
`, q.Root))
	q.Exec("chown", "-R", "1000:1000", q.Root)
	return u
}

func (u *user) run(text string) string {
	u.t.Helper()
	return u.Exec(u.shell, u.Dir, text)
}

// use makes the rig's `quay VERB` run the Quay in prefix, and its bare `quay` start the desktop entry
// in dir, with the library that GNOME starts it with.
func (u *user) use(prefix, dir string) {
	u.t.Helper()
	program, entry := prefix+"/bin/quay", prefix+"/share/applications/quay.desktop"
	outside := entry
	if !strings.HasPrefix(prefix, u.Root) {
		outside = inRoot(entry)
	}
	u.Exec("desktop-file-validate", outside)
	u.Binary = filepath.Join(u.Root, "quay-in-debian")
	u.WriteFile(u.Binary, fmt.Sprintf(`#!/bin/sh
[ $# != 0 ] || exec %[1]q %[2]q 'exec gio launch "$2"' '%[3]s'
exec %[1]q %[4]q 'shift; exec "$@"' '%[5]s' "$@"
`, u.shell, dir, entry, u.Project, program))
}
