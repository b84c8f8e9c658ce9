package e2e

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

// The first release wrote these files, but for the project's path and the name made from it.
// They must open, whole, in every later one.
func TestTheFirstReleasesFilesOpenWhole(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	stored, digest := os.DirFS("testdata/version1"), sha256.Sum256([]byte(q.Project))
	if err := fs.WalkDir(stored, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(stored, name)
		name = strings.Replace(name, "KEY", fmt.Sprintf("%x", digest[:8]), 1)
		q.WriteFile(filepath.Join(q.QuayHome, "data", name), strings.ReplaceAll(string(text), "PROJECT", q.Project))
		return err
	}); err != nil {
		t.Fatal(err)
	}
	q.WriteFile("sub/file", "")
	q.Serve()

	wantText(t, q.Run("next"), "Retry webhooks")
	wantText(t, q.Find("job").WaitStatus("exited").Screen(), "job-output")
	shell := q.Find("shell")
	wantText(t, shell.Screen(), "29\n30\n日本語")
	shell.Submit("pwd")
	shell.WaitText(filepath.Join(q.Project, "sub"))

	q.Run("send", "term-c7d6ab4a", "third", "--wait")
	builder := q.Find("builder").Agent()
	launch := builder.Launch()
	wantText(t, strings.Join(launch.Args, " "), "--model m", "--resume f2b561d5-7cb1-4066-baf3-187243b6c741")
	wantText(t, launch.Env["STAGE"], "dev")
	// The trail came back, so the numbering goes on.
	wantText(t, strings.Join(builder.Journal().Submitted, "\n"), "#2] third")
}
