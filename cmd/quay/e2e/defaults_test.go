package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

// The rig sets these for its own convenience, and a new user has none of them.
func TestWithoutTheRigsVariablesAndGitConfiguration(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude", "codex")
	for _, name := range []string{"QUAY_HOME", "LANG"} {
		delete(q.Env, name)
	}
	q.Env["XDG_RUNTIME_DIR"] = q.Env["TMPDIR"] // The machine's may have the developer's own Quay in it.
	if err := os.Remove(filepath.Join(q.Dir, ".gitconfig")); err != nil {
		t.Fatal(err)
	}
	q.Exec("sh", "-c", "git init -q && git -c user.name=Test -c user.email=test@example.com commit -q --allow-empty -m first")
	q.Model.On("is it done", model.Say("yes, déjà"))
	sender := q.Serve().Agent("claude", "sender")
	q.Agent("codex", "apart", "--worktree")
	rig.WantText(t, <-rig.AskLater(t, sender, "apart", "is it done"), "yes, déjà")
	q.Run("quit")
	q.Serve().Find("apart")
}

func TestAMessageWaitsForAnAgentWhoseOwnFilesSkipApprovals(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude", "codex", "opencode")
	q.WriteFile(".codex/config.toml", `approval_policy = "never"`)
	sender := q.Serve().Agent("claude", "sender")
	q.Agent("codex", "by-file")
	q.Agent("opencode", "by-flag", "--flags=--yolo")
	q.Agent("opencode", "careful")
	for target, held := range map[string]bool{"by-file": true, "by-flag": true, "careful": false} {
		if said := rig.Post(sender, target, "rm everything"); strings.Contains(said, "the user must allow it") != held {
			t.Errorf("a message to %s got %q", target, said)
		}
	}
}

// The rig makes OpenCode ask before a command. As installed, it does not.
func TestRealOpenCodeWithNoRulesCountsAsSkippingApprovals(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t).Real("opencode").StandIns("claude")
	config := filepath.Join(q.Dir, ".config/opencode/opencode.json")
	q.WriteFile(config, strings.Replace(q.Exec("cat", config), `"permission":{"bash":"ask"},`, "", 1))
	q.Model.On("make a file", model.Shell("touch made"))
	sender := q.Serve().Agent("claude", "sender")
	p := q.Open("opencode", "plain")
	q.Run("send", p.ID, "make a file")
	q.Wait("the command to run unasked", func() bool { return q.Exists("made") })
	rig.WantText(t, rig.Post(sender, "plain", "rm everything"), "the user must allow it")
}
