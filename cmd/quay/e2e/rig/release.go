package rig

import (
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Release returns the program as it was at a commit. It is built once, from the repository's history.
func (q *Quay) Release(commit string) string {
	q.t.Helper()
	cache, err := os.UserCacheDir()
	q.check(err)
	dir := filepath.Join(cache, "quay-dev", "releases", commit)
	q.check(os.MkdirAll(dir, 0o755))
	building := flock.New(dir + ".lock")
	q.check(building.Lock())
	defer building.Close()
	binary := filepath.Join(dir, "quay")
	if _, err := os.Stat(binary); err == nil {
		return binary
	}
	if exec.Command("git", "-C", repository(), "cat-file", "-e", commit+"^{commit}").Run() != nil {
		q.t.Skipf("This checkout lacks commit %s, as a shallow clone does. Run `git fetch --unshallow`.", commit)
	}
	const script = `git -C "$0" archive "$1" | tar -x && go build -buildvcs=false -tags novulkan -o quay.new ./cmd/quay && mv quay.new quay`
	build := exec.Command("sh", "-c", script, repository(), commit)
	build.Dir = dir
	if out, err := build.CombinedOutput(); err != nil {
		q.t.Fatalf("building %s: %v\n%s", commit, err, out)
	}
	return binary
}
