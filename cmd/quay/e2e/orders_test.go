package e2e

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/git/gittest"
)

func waitDiff(w *rig.Window) { rig.WaitColour(w, "a diff", rig.DarkUI.AddedFill, true) }

func TestFromASwarmToMergedWorkWithTheRealCLIs(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("claude", "codex")
	gittest.Init(t, q.Project)
	gittest.Commit(t, q.Project, "invoice/total.sh", "# Prints the total in cents.\necho 1204.6\n")
	w := q.Window()

	const goal = "Round invoice totals"
	deliver := model.Call("machina_submit_deliverable", rig.OrderArgs{"work_order_id": "WO-1"})
	edit := func(from, to string) model.Step {
		return model.Call("exec_command", rig.OrderArgs{"cmd": fmt.Sprintf("sed -i 's/%s/%s/' invoice/total.sh", from, to)})
	}
	q.Model.On("You are builder", model.Call("machina_submit_work_order", rig.OrderArgs{
		"title": "Round the total", "objective": "Print whole cents.", "allowed_output_paths": []string{"invoice"}, "author_agent": "reviewer",
	}))
	q.Model.On("You are the author", edit("1204.6", "1204"), deliver)
	q.Model.On("Corrections left: 3", edit("1204", "1205"), deliver)
	q.Model.On("Say that it is rounded", edit("in cents", "in rounded cents"), deliver)

	w.Key("ctrl+shift+s")
	w.Type(goal)
	w.Key("ctrl+Return")
	rig.WantText(t, q.WaitPrompt("codex", "You are reviewer").Prompt, "Goal: "+goal, "builder (Claude Code)", "quay_send_message")
	rig.WantText(t, q.WaitResult("You are builder"), "WO-1 is proposed")

	// The proposal takes no key from the user, who is typing to the builder.
	builder := q.Find("builder").WaitStatus("idle")
	w.Type("carry on")
	builder.WaitText("carry on")
	w.Key("Return")
	q.WaitPrompt("claude", "carry on")
	if len(q.Panels()) != 2 || len(worktreesOf(t, q.Project)) != 0 {
		t.Fatal("something exists before the user admitted it")
	}
	w.Screenshot("order-banner")

	// The user adds a sentence, sets the project's check, and lets the author skip permissions.
	w.Key("ctrl+alt+shift+k", "ctrl+End")
	w.Type(" Halves go up.")
	w.Key("Tab", "Tab", "Return")
	w.Type(`n=$(sh invoice/total.sh); test $n = 1205 || { echo "want 1205, got $n"; false; }`)
	w.Key("ctrl+Return", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "space")
	w.Key("ctrl+Return")
	rig.WantText(t, q.WaitPrompt("codex", "You are the author").Prompt, "Print whole cents. Halves go up.", "- invoice", "test $n = 1205")
	rig.WantText(t, q.WaitPrompt("codex", "Delivery 1").Prompt, "[from Quay #", "failed", "want 1205, got 1204")
	rig.WantText(t, q.WaitPrompt("codex", "Delivery 2").Prompt, "Every check passed")
	q.WaitPrompt("claude", "WO-1 (Round the total) has passed")

	w.Key("ctrl+shift+h")
	w.Key("Return")
	waitDiff(w)
	w.Key("Down", "c")
	w.Type("Say that it is rounded")
	w.Key("ctrl+Return")
	w.Key("ctrl+Return", "ctrl+Return")
	rig.WantText(t, q.WaitPrompt("codex", "Say that it is rounded").Prompt, "[from the user #", "invoice/total.sh:1\n>   # Prints the total in cents.\n")
	rig.WantText(t, q.WaitPrompt("codex", "Delivery 3").Prompt, "Every check passed")
	if subject := gittest.Git(t, q.Project, "log", "-1", "--format=%s"); subject != "Write invoice/total.sh" {
		t.Fatalf("main moved to %q before the user merged", subject)
	}

	// The view follows the new delivery by itself.
	w.WaitFor("two added lines under the mark of a pass", func(screen image.Image) bool {
		return rig.BandsOf(screen, rig.DarkUI.AddedFill) > 25 && rig.CountPixels(screen, image.Rect(260, 84, 292, 106), rig.DarkUI.Success) > 0
	})
	w.Screenshot("order-changes")
	w.Key("shift+m")
	w.Key("Return")
	q.WaitPrompt("claude", "WO-1 (Round the total) was merged into main")
	if text, _ := os.ReadFile(filepath.Join(q.Project, "invoice", "total.sh")); string(text) != "# Prints the total in rounded cents.\necho 1205\n" {
		t.Errorf("the checkout holds %q", text)
	}
}

func TestOrdersSurviveACrashDuringTheirChecksAndAQuit(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	gittest.Init(t, q.Project)
	ran := filepath.Join(q.Root, "ran")
	// The first run ignores the hang-up. A check is an agent's code, so the control socket refuses it.
	rig.SetChecks(q, fmt.Sprintf(`test -e %[1]s || { trap '' HUP; echo $$ >%[1]s; sleep 600; }; ! %s list`, ran, q.Binary))
	w := q.Window()
	lead := q.Agent("claude", "lead")
	lead.Call("machina_submit_work_order", rig.OrderArgs{"title": "First", "objective": "O", "allowed_output_paths": []string{"src"}})
	lead.Call("machina_submit_work_order", rig.OrderArgs{"title": "Second", "objective": "O", "allowed_output_paths": []string{"src"}, "depends_on": []string{"WO-1"}})
	rig.Admit(w)
	first := rig.WaitOrder(q, lead, "WO-1", "working")
	rig.Admit(w)
	rig.WaitOrder(q, lead, "WO-2", "queued")
	author := q.Find("wo-1").Agent()
	gittest.Write(t, first.Worktree, "src/a", "a\n")
	author.Call("machina_submit_deliverable", rig.OrderArgs{"work_order_id": "WO-1"})
	var check int
	q.Wait("the check", func() bool {
		text, _ := os.ReadFile(ran)
		_, err := fmt.Sscan(string(text), &check)
		return err == nil
	})

	q.Crash()
	if o := rig.WaitOrder(q, lead, "WO-1", "passed"); o.Verdict.Delivery != 1 || rig.Alive(check) {
		t.Errorf("got %+v; the first run is alive: %v", o, rig.Alive(check))
	}
	q.WaitPrompt("claude", "Every check passed")

	q.Run("quit")
	gittest.Git(t, q.Project, "merge", "--quiet", first.Branch)
	asker := q.Serve().Agent("claude", "asker")
	rig.WaitOrder(q, asker, "WO-1", "merged")
	if second := rig.WaitOrder(q, asker, "WO-2", "working"); !q.Exists(filepath.Join(second.Worktree, "src", "a")) {
		t.Error("the second order began without the first one's work")
	}
	rig.WantText(t, asker.Call("machina_submit_work_order", rig.OrderArgs{"title": "Third", "objective": "O", "allowed_output_paths": []string{"."}}).Text, "WO-3")
}

func TestChecksSavedInWorkspaceSettingsJudgeTheNextOrder(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	gittest.Init(t, q.Project)
	w := q.Window()
	lead := q.Agent("claude", "lead")
	rig.FromPalette(w, "workspace settings")
	w.Key("Tab", "Tab", "Tab", "Tab")
	w.Type("true\n\nsleep 600\t")
	w.Key("ctrl+a")
	w.Type("2\n")
	rig.WaitConfigHolds(q, "projects.toml", "sleep 600")

	lead.Call("machina_submit_work_order", rig.OrderArgs{"title": "T", "objective": "O", "allowed_output_paths": []string{"src"}, "max_corrections": 0})
	rig.Admit(w)
	gittest.Write(t, rig.WaitOrder(q, lead, "WO-1", "working").Worktree, "src/a", "a\n")
	q.Find("wo-1").Agent().Call("machina_submit_deliverable", rig.OrderArgs{"work_order_id": "WO-1"})
	rig.WantText(t, rig.WaitOrder(q, lead, "WO-1", "failed").Verdict.Summary, "`sleep 600` was stopped at its time limit of 2s")
}
