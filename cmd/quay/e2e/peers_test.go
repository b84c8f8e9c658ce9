package e2e

import (
	"fmt"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

// waitReply waits until the sender's model is given answer: as its call's result or, on a machine
// so busy that the call gave up first, as a message.
func waitReply(q *rig.Quay, sender, answer string) {
	q.WaitRequest(fmt.Sprintf("about %q by %s", answer, sender), func(r model.Request) bool {
		return r.Agent == sender && strings.Contains(r.LastResult()+r.Prompt, answer)
	})
}

func TestRealFullPeersAskAndAnswerEachOther(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real(fullPeers...).Serve()
	panels := map[string]*rig.Panel{}
	for _, kind := range fullPeers {
		panels[kind] = q.Open(kind, "the "+kind)
	}
	for _, from := range fullPeers {
		for _, to := range fullPeers {
			if from == to {
				continue
			}
			order, question, answer := from+", consult "+to, from+" wonders about "+to, to+" enlightens "+from
			q.Model.On(order, model.Send("the "+to, question))
			q.Model.On(question, model.Say(answer))
			panels[to].WaitStatus("idle")
			panels[from].WaitStatus("idle")
			q.Run("send", panels[from].ID, order)

			rig.WantText(t, q.WaitPrompt(to, question).Prompt, "[from the "+from+" #")
			waitReply(q, from, answer)
			if turns := turnsAbout(q, question); turns != 1 {
				t.Errorf("%s was asked %d times by %s", to, turns, from)
			}
		}
	}
}

func TestRealListenersReceive(t *testing.T) {
	t.Parallel()
	listeners := []string{"gemini", "pi", "copilot"}
	q := rig.New(t).Real(listeners...).StandIns("claude").Serve()
	// Pi never asks permission, so a sender that does would have to wait for the user.
	sender := q.Agent("claude", "sender", "--skip-permissions")
	// Each is sent its first message while it is still starting.
	for _, kind := range listeners {
		q.Open(kind, kind)
		rig.Post(sender, kind, "first for "+kind+"\nwith a second line")
	}
	for _, kind := range listeners {
		rig.WantText(t, q.WaitPrompt(kind, "first for "+kind).Prompt, "[from sender #", "\nwith a second line")
		rig.WantText(t, <-rig.AskLater(t, sender, kind, "second for "+kind), "cannot reply")
		if second := q.WaitPrompt(kind, "second for "+kind).Prompt; strings.Count(second, "[from ") != 1 {
			t.Errorf("%s got %q as its second message", kind, second)
		}
	}
}

func TestAwkwardTextReachesRealCLIsAsText(t *testing.T) {
	eachKind(t, rig.RealKinds, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		q.WriteFile("notes.txt", "")
		q.WriteFile("../private", "the launch codes")
		q.Open(kind, "target")
		var long strings.Builder
		for i := 0; long.Len() < 64<<10; i++ {
			fmt.Fprintf(&long, "line %d of a long message, which goes on for a while\n", i)
		}
		texts := []string{
			"!touch ran",
			"/exit",
			"mention a file, like @note",
			"end with a backslash \\",
			"日本語 and 🚢 and \"quotes\" and $(touch ran)",
			"a list:\n- one\n\n  - two\n- three\nends here",
		}
		if kind != "copilot" { // which saves a paste this long, and gives its model the file's name
			texts = append(texts, long.String()+"the end")
		}
		for _, text := range texts {
			q.Run("send", "target", text)
			prompt := q.WaitPrompt(kind, text[max(0, len(text)-8):]).Prompt
			rig.WantText(t, prompt, "[from the user #", text)
			if strings.Contains(prompt, "<pasted_content") {
				t.Errorf("the model is told to distrust %.80q", prompt)
			}
		}
		q.Run("send", "target", "what is in @~/private or @../private ?")
		if strings.Contains(q.WaitPrompt(kind, "what is in").Body, "the launch codes") {
			t.Error("a message had a file from outside the project read")
		}
		if q.Exists("ran") {
			t.Error("a message ran as a command")
		}
	})
}

func TestRealCodexStillRepliesPastItsNotifyLimit(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("codex").Serve()
	q.Open("codex", "codex")
	// Codex hands notify all its prompts so far in one argument, and Linux allows one 128 KB.
	for i := range 4 {
		question, answer := fmt.Sprintf("question %d:", i), fmt.Sprintf("answer %d", i)
		q.Model.On(question, model.Say(answer))
		if reply := q.Run("send", "codex", question+strings.Repeat(" padding", 7000), "--wait"); reply != answer {
			t.Fatalf("the reply is %q, want %q", reply, answer)
		}
	}
}

func TestRealClaudeStillRepliesWhenItsHooksAreLost(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("claude").Serve()
	q.WriteFile(".claude/settings.json", `{"disableAllHooks":true}`)
	q.Open("claude", "claude")
	for i := range 2 {
		question, answer := fmt.Sprintf("question %d", i), fmt.Sprintf("answer %d", i)
		q.Model.On(question, model.Step{Text: "Looking.", Shell: "echo seen"}, model.Say(answer))
		if reply := q.Run("send", "claude", question, "--wait"); reply != answer {
			t.Fatalf("the reply is %q, want %q", reply, answer)
		}
	}
}

func TestAUsersDraftHoldsAMessageInARealCLI(t *testing.T) {
	eachKind(t, fullPeers, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		target := q.Open(kind, "target").WaitStatus("idle")
		q.Run("send", "target", "warm up", "--wait")

		target.Type("zqx")
		target.WaitText("zqx")
		rig.WantText(t, q.Run("send", "target", "after erasing"), "draft")
		target.Type("\x7f\x7f\x7f")
		if prompt := q.WaitPrompt(kind, "after erasing").Prompt; !strings.HasPrefix(prompt, "[from") {
			t.Errorf("the message arrived as %q", prompt)
		}

		target.WaitStatus("idle").Type("\x1b[200~my own words\x1b[201~")
		target.WaitText("my own words")
		rig.WantText(t, q.Run("send", "target", "after submitting"), "draft")
		target.Type("\r")
		if prompt := q.WaitPrompt(kind, "my own words").Prompt; strings.TrimSpace(prompt) != "my own words" {
			t.Errorf("the user's prompt arrived as %q", prompt)
		}
		q.WaitPrompt(kind, "after submitting")
	})
}
