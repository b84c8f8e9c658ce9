package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/memory"
)

// furnish gives the project a repository, a Next item, a variable, a card, an order and an agent in a worktree.
func furnish(t *testing.T, q *rig.Quay) (worktree string) {
	t.Helper()
	q.Exec("git", "init", "-q")
	q.Exec("git", "commit", "-q", "--allow-empty", "-m", "first")
	q.WriteFile(filepath.Join(q.QuayHome, "config/projects.toml"), "version = 1\n[projects.\"~/demo/\".env] # mine\nFLAVOUR = \"quince\"\n")
	q.Serve()
	q.Run("next", "add", "Mend the walrus")
	main := q.Agent("claude", "main")
	main.Call("memory_capture", memory.Notes{Title: "Herons round per line"})
	main.Call("machina_submit_work_order", rig.OrderArgs{"title": "Count the otters", "objective": "Count them.", "allowed_output_paths": []string{"."}})
	q.Agent("codex", "side", "--worktree")
	rig.WantText(t, q.Run("memory", "search", "herons"), "Herons round")
	found, _ := filepath.Glob(filepath.Join(q.QuayHome, "data/worktrees/*/side"))
	return found[0]
}

func commentsOn(q *rig.Quay, checkout string) string {
	hash := sha256.Sum256([]byte(checkout))
	return filepath.Join(q.QuayHome, fmt.Sprintf("data/comments/%x.json", hash[:8]))
}

func moveProject(q *rig.Quay, to string) {
	to = filepath.Join(q.Dir, to)
	q.Exec("mkdir", "-p", filepath.Dir(to))
	q.Exec("mv", q.Project, to)
	q.Project = to
}

func wantFurnished(t *testing.T, q *rig.Quay, worktree string) {
	t.Helper()
	rig.WantText(t, q.Run("next"), "Mend the walrus")
	rig.WantText(t, q.Run("memory", "search", "herons"), "Herons round")
	rig.WantText(t, q.Exec("git", "-C", worktree, "rev-parse", "--git-common-dir"), q.Project)
	for _, p := range q.Panels() {
		if p.Project != q.Project {
			t.Errorf("%s is in the project %s, not %s", p.Name, p.Project, q.Project)
		}
	}
	asker := q.Agent("codex", "asker")
	rig.WantText(t, asker.Call("machina_get_work_order", rig.OrderArgs{"work_order_id": "WO-1"}).Text, "Count the otters")
	q.Run("close", asker.ID)
	shell := q.Open("shell", "probe")
	shell.Submit("echo is-$FLAVOUR")
	q.Run("close", shell.WaitText("is-quince").ID)
}

func TestAMovedRepositoryKeepsEverything(t *testing.T) {
	q := rig.New(t).StandIns("claude", "codex")
	worktree, first := furnish(t, q), q.Project
	// A worktree inside the project moves with it.
	q.Exec("git", "worktree", "add", "-q", "inner")
	inner := q.Open("shell", "inner", "--project", first+"/inner")
	inner.Submit("echo $QUAY_PORT >../port; echo noted-$?")
	inner.WaitText("noted-0")
	q.Run("send", "side", "the first message")
	q.Run("quit")
	q.WriteFile(commentsOn(q, first+"/inner"), fmt.Sprintf(`{"version":1,"data":{"checkout":%q,"comments":[{"path":"a","text":"Why ibises?"}]}}`, first+"/inner"))
	moveProject(q, "far/away/shop")
	rig.WantText(t, q.Run("memory", "search", "herons"), "Herons round")
	q.Serve()
	wantFurnished(t, q, worktree)
	q.Run("send", "main", "are you there?")
	inner.Submit("grep -qx $QUAY_PORT ../port; echo same-$?")
	inner.WaitText("same-0")
	rig.WantText(t, q.Exec("cat", commentsOn(q, q.Project+"/inner")), "Why ibises?")
	rig.WantText(t, q.Exec("grep", "the first message", filepath.Join(q.QuayHome, "data/trail.jsonl")), q.Project)

	// While Quay runs, and with another repository put in its place.
	second := q.Project
	moveProject(q, "else/where/store")
	q.Exec("git", "clone", "-q", q.Project, second)
	if list := q.Run("next", "--project", second); list != "" {
		t.Errorf("a clone at the old path has the Next list %q", list)
	}
	wantFurnished(t, q, worktree)
	q.Crash()
	wantFurnished(t, q, worktree)
	if text, _ := os.ReadFile(filepath.Join(q.QuayHome, "config/projects.toml")); strings.Contains(string(text), first) || !strings.Contains(string(text), "store'.env] # mine") {
		t.Errorf("projects.toml is now:\n%s", text)
	}
}

// The first release recorded no identity, and a copy's files do not say whether the first is gone for good.
func TestQuayAsksAboutAFolderThatMayHaveMoved(t *testing.T) {
	q := rig.New(t).StandIns("claude", "codex")
	worktree, first := furnish(t, q), q.Project
	q.Run("quit")
	q.Exec("cp", "-r", first, first+"-2")
	q.Project = first + "-2"
	q.Exec("rm", "-rf", first, filepath.Join(q.QuayHome, "data/projects.json"))
	window := q.Window()
	if list := q.Run("next"); list != "" {
		t.Errorf("unasked, the copy has the Next list %q", list)
	}
	rig.WantText(t, q.Run("project"), first, "quay project adopt")
	rig.WantText(t, q.Run("doctor"), "~/demo/", "names no folder")
	q.Run("next", "add", "Added meanwhile")
	window.Screenshot("moved-question")
	window.Key("ctrl+shift+p")
	window.Type("Bring over")
	window.Key("Return")
	q.Wait("the Next list to come over", func() bool { return strings.Contains(q.Run("next"), "walrus") })
	wantFurnished(t, q, worktree)
	rig.WantText(t, q.Run("next"), "Added meanwhile")
}

func TestAgentsResumeInAMovedRepository(t *testing.T) {
	rig.Slow(t)
	eachKind(t, rig.RealKinds, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind)
		q.Exec("git", "init", "-q")
		q.Exec("git", "commit", "-q", "--allow-empty", "-m", "first")
		p := q.Serve().Open(kind, "one")
		converse(q, p, "walrus")
		q.Run("quit")
		moveProject(q, "far/away/shop")
		q.Real(kind).Serve() // The user has told the CLI to trust the new folder.
		kept := []string{"walrus"}
		if kind == "grok" { // It would run its commands in the folder that is gone.
			kept = nil
		}
		wantMemory(t, q, p, []string{"walrus"}, kept...)
		if requests := q.Model.Requests(); !strings.Contains(requests[len(requests)-1].Body, q.Project) {
			t.Errorf("the model was not told of %s", q.Project)
		}
		converse(q, p, "heron")
		restartAfterQuit(q)
		wantMemory(t, q, p, []string{"walrus", "heron"}, append(kept, "heron")...)
	})
}
