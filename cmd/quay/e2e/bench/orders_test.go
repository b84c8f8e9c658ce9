package bench

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/panels/git/gittest"
)

// BenchmarkOpenChanges times a first look at 50,000 changed lines, from the key to a screenshot that
// shows them. "harness" is the same key press and screenshot with nothing to wait for, and "git" is `git diff`.
func BenchmarkOpenChanges(b *testing.B) {
	for _, files := range []int{1, 500} {
		q := rig.New(b)
		q.Project = gittest.LargeChange(b, files, 50_000)
		w := q.Window(q.Project)
		b.Run(fmt.Sprintf("files=%d/window", files), func(b *testing.B) {
			for b.Loop() {
				w.Key("ctrl+shift+g")
				w.WaitFor("the diff", func(screen image.Image) bool { return rig.BandsOf(screen, rig.DarkUI.AddedFill) > 0 })
				b.StopTimer()
				q.Run("quit")
				w = q.Window(q.Project)
				b.StartTimer()
			}
		})
		b.Run(fmt.Sprintf("files=%d/harness", files), func(b *testing.B) {
			for b.Loop() {
				w.Key("shift")
				w.Image()
			}
		})
		b.Run(fmt.Sprintf("files=%d/git", files), func(b *testing.B) {
			for b.Loop() {
				q.Exec("git", "diff")
			}
		})
	}
}

// BenchmarkOrders times the tools and `quay swarm`. A verdict is from the delivery to the state "passed", with `true` as the check.
func BenchmarkOrders(b *testing.B) {
	q := rig.New(b).StandIns("claude", "codex")
	gittest.Init(b, q.Project)
	rig.SetChecks(q, "true")
	w := q.Window()
	lead, id := q.Agent("claude", "lead"), rig.OrderArgs{"work_order_id": "WO-1"}
	lead.Call("machina_submit_work_order", rig.OrderArgs{"title": "T", "objective": "O", "allowed_output_paths": []string{"."}})
	rig.Admit(w)
	tree, author := rig.WaitOrder(q, lead, "WO-1", "working").Worktree, q.Find("wo-1").Agent()
	b.Run("get", func(b *testing.B) {
		for b.Loop() {
			lead.Call("machina_get_work_order", id)
		}
	})
	b.Run("verdict", func(b *testing.B) {
		for n := 0; b.Loop(); n++ {
			gittest.Write(b, tree, "n", fmt.Sprint(n))
			author.Call("machina_submit_deliverable", id)
			rig.WaitOrder(q, lead, "WO-1", "passed")
		}
	})
	b.Run("swarm", func(b *testing.B) {
		for b.Loop() {
			ids := q.Run("swarm", "attempts", "Speed it up")
			b.StopTimer()
			for id := range strings.FieldsSeq(ids) {
				q.Run("close", id)
			}
			b.StartTimer()
		}
	})
}
