package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/panels/git/gittest"
	"quay/panels/orders"
)

// withVersion1 gives a home the files that the first release wrote, but for two paths and the name made
// from one. They must open, whole, in every later release.
func withVersion1(t *testing.T) (q *rig.Quay, worktree string) {
	q = rig.New(t).StandIns("claude")
	worktree = filepath.Join(q.Root, "worktree")
	paths := strings.NewReplacer("PROJECT", q.Project, "WORKTREE", worktree)
	stored, digest := os.DirFS("testdata/version1"), sha256.Sum256([]byte(q.Project))
	if err := fs.WalkDir(stored, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(stored, name)
		name = strings.Replace(name, "KEY", fmt.Sprintf("%x", digest[:8]), 1)
		q.WriteFile(filepath.Join(q.QuayHome, "data", name), paths.Replace(string(text)))
		return err
	}); err != nil {
		t.Fatal(err)
	}
	q.WriteFile("sub/file", "")
	return q, worktree
}

func TestTheFirstReleasesFilesOpenWhole(t *testing.T) {
	t.Parallel()
	q, _ := withVersion1(t)
	q.Serve()

	rig.WantText(t, q.Run("next"), "Retry webhooks")
	rig.WantText(t, q.Find("job").WaitStatus("exited").Screen(), "job-output")
	shell := q.Find("shell")
	rig.WantText(t, shell.Screen(), "29\n30\n日本語")
	shell.Submit("pwd")
	shell.WaitText(filepath.Join(q.Project, "sub"))

	q.Run("send", "term-c7d6ab4a", "third", "--wait")
	builder := q.Find("builder").Agent()
	launch := builder.Launch()
	rig.WantText(t, strings.Join(launch.Args, " "), "--model m", "--resume f2b561d5-7cb1-4066-baf3-187243b6c741")
	rig.WantText(t, launch.Env["STAGE"], "dev")
	// The trail came back, so the numbering goes on.
	rig.WantText(t, strings.Join(builder.Journal().Submitted, "\n"), "#2] third")
}

func TestTheFirstReleasesOrdersCommentsAndPortsOpenWhole(t *testing.T) {
	t.Parallel()
	q, worktree := withVersion1(t)
	gittest.Init(t, q.Project)
	gittest.Git(t, q.Project, "worktree", "add", "--quiet", "-b", "wo-1-round-the-total", worktree)
	gittest.Write(t, q.Project, "a.txt", "1\n2\nthree\n")
	w := q.Window()

	w.Key("ctrl+shift+g")
	waitDiff(w)
	builder := q.Find("builder").Agent()
	builder.WaitStatus("idle")
	w.Key("ctrl+Return", "ctrl+Return")
	rig.WantText(t, builder.WaitSubmitted(1)[0], "1. a.txt:3\n> - 3\n> + three\nDigits, please")

	rig.WantText(t, q.Agent("claude", "visitor", "--project", worktree).Launch().Env["QUAY_PORT"], "29807")

	rig.WantText(t, builder.Call("machina_get_work_order", rig.OrderArgs{"work_order_id": "WO-1"}).Text,
		`"state":"failed"`, "Round the total", "Print whole cents.", `["src"]`, "term-b4773c72", worktree, "96897a430b", `"output":"want 1205"`)
	rig.WantText(t, builder.Call("machina_get_work_order", rig.OrderArgs{"work_order_id": "WO-2"}).Text,
		`"state":"proposed"`, "web/*.html", `"max_corrections":3`, `["WO-1"]`)
	// An agent is not shown all of an order.
	for _, id := range []string{"WO-1", "WO-2"} {
		text, _ := os.ReadFile("testdata/version1/orders/KEY/" + id + ".json")
		decoder := json.NewDecoder(strings.NewReader(string(text)))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(new(struct {
			Version int
			Data    orders.Order
		})); err != nil {
			t.Errorf("%s would lose a field: %v", id, err)
		}
	}
}
