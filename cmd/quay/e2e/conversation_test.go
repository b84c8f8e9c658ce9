package e2e

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

// railMarks reads the rail's column of status marks by their colours, from the top.
func railMarks(screen image.Image, scale int) (marks []string) {
	theme := assets.ThemeNamed("dark").UI
	meanings := map[color.NRGBA]string{theme.Accent: "working", theme.Muted: "idle", theme.Success: "idle", theme.Warning: "waiting"}
	const left, right, top, bottom, height = 14, 30, 80, 300, 18
	for y := top * scale; y < bottom*scale; y++ {
		for colour, meaning := range meanings {
			if rig.CountPixels(screen, image.Rect(left*scale, y, right*scale, y+1), colour) > 0 {
				marks, y = append(marks, meaning), y+height*scale
				break
			}
		}
	}
	return marks
}

func TestClaudeAsksCodexInTheWindow(t *testing.T) {
	t.Parallel()
	for _, scale := range []int{1, 2} {
		t.Run(fmt.Sprintf("scale %d", scale), func(t *testing.T) {
			if scale == 2 {
				rig.Slow(t)
			}
			const question, answer = "Is the retry loop in fetch.go safe?", "No: it never backs off."
			q := rig.New(t).Real("claude", "codex")
			review, finishReview := model.Say(answer).Held()
			report, finishReport := model.Say("The reviewer found a bug.").Held()
			q.Model.On("ask the reviewer", model.Send("reviewer", question), report)
			q.Model.On(question, review)
			q.Display(scale)
			w := q.Window()
			waitRail := func(want ...string) {
				t.Helper()
				w.WaitFor(fmt.Sprint("the rail to show ", want), func(screen image.Image) bool {
					marks := railMarks(screen, scale) // and then the next section's heading
					return len(marks) >= len(want) && slices.Equal(marks[:len(want)], want)
				})
			}

			w.Key("ctrl+shift+t")
			w.Type("cl\tbuilder\n")
			builder := q.Find("builder")
			w.Key("ctrl+shift+t")
			w.Type("cod\treviewer\n")
			reviewer := q.Find("reviewer")
			if first, second := builder.Info().Kind, reviewer.Info().Kind; first != "claude" || second != "codex" {
				t.Fatalf("the dialog opened %s and %s", first, second)
			}
			builder.WaitStatus("idle")
			reviewer.WaitStatus("idle")
			waitRail("idle", "idle")

			w.Key("alt+1")
			w.Type("ask the reviewer")
			builder.WaitText("ask the reviewer")
			w.Key("Return")
			rig.WantText(t, q.WaitPrompt("codex", question).Prompt, "[from builder #1] "+question)
			waitRail("working", "working")
			finishReview()
			waitRail("working", "idle")

			q.WaitResult("ask the reviewer")
			finishReport()
			waitReply(q, "claude", answer)
			builder.WaitText("The reviewer found a bug.")
			waitRail("idle", "idle")
			if !strings.HasPrefix(w.Title(), "builder") {
				t.Errorf("the keyboard has moved to %q", w.Title())
			}
			w.Screenshot("answered")
		})
	}
}

func TestARealAgentThatExitedResumesInPlace(t *testing.T) {
	eachKind(t, fullPeers, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind)
		w := q.Window()
		agent := q.Open(kind, "agent")
		w.Key("alt+1")
		q.Run("send", "agent", "the word is marzipan", "--wait")

		for _, again := range []struct {
			key       string
			remembers bool
		}{{"ctrl+shift+r", true}, {"ctrl+shift+l", false}} {
			agent.WaitStatus("idle").Submit("/exit")
			agent.WaitStatus("exited")
			w.Key(again.key)
			agent.WaitStatus("idle")
			if reply := q.Run("send", "agent", "after "+again.key, "--wait"); reply != model.Ack {
				t.Errorf("after %s, the reply is %q", again.key, reply)
			}
			if remembers := strings.Contains(q.WaitPrompt(kind, "after "+again.key).Body, "#1] the word is"); remembers != again.remembers {
				t.Errorf("after %s, the agent has its conversation: %v", again.key, remembers)
			}
		}
	})
}
