package rig

import (
	"os/exec"
	"path/filepath"
	"runtime"
)

// WithoutWindow builds the program as a host runs it, with no window and no cgo, and returns its path.
func (q *Quay) WithoutWindow() string {
	q.t.Helper()
	if out, err := exec.Command(filepath.Join(repository(), ".ci", "nowindow"), runtime.GOOS+"/"+runtime.GOARCH).CombinedOutput(); err != nil {
		q.t.Fatalf("building without the window: %v\n%s", err, out)
	}
	return filepath.Join(repository(), "bin", "nowindow", "quay-"+runtime.GOOS+"-"+runtime.GOARCH)
}
