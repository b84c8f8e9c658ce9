package e2e

import (
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/cmd/quay/e2e/rig/peer"
)

// sendLater runs `quay send --wait` and returns at once. The channel gives what it printed.
func sendLater(q *rig.Quay, target, text string) <-chan string {
	printed := make(chan string, 1)
	go func() {
		out, err := q.Try("send", target, text, "--wait")
		if err != nil {
			out += err.Error()
		}
		printed <- out
	}()
	return printed
}

func TestRealStatusAfterAnInterruptAnErrorAndExit(t *testing.T) {
	eachKind(t, fullPeers, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		q.Model.On("think forever", model.Stall())
		q.Model.On("break down", model.Fail())
		agent := q.Open(kind, "agent").WaitStatus("idle")

		outcome := sendLater(q, "agent", "think forever")
		q.WaitPrompt(kind, "think forever")
		agent.WaitStatus("working").Type("\x1b")
		if kind == "opencode" {
			agent.WaitText("again to interrupt").Type("\x1b")
		}
		agent.WaitStatus("idle")
		rig.WantText(t, <-outcome, "interrupted")

		rig.WantText(t, <-sendLater(q, "agent", "break down"), "error")
		agent.WaitStatus("error")
		rig.WantText(t, q.Run("send", "agent", "held by the error"), "failed")
		agent.Submit("try once more")
		q.WaitPrompt(kind, "held by the error")

		agent.WaitStatus("idle").Submit("/exit")
		agent.WaitStatus("exited")
		rig.WantText(t, q.Refused("send", "agent", "anyone there?"), "exited")
	})
}

func TestRealAgentsAnswerAfterTheirConversationIsCleared(t *testing.T) {
	eachKind(t, fullPeers, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		q.Model.On("before", model.Say("old answer"))
		q.Model.On("afterwards", model.Say("new answer"))
		agent := q.Open(kind, "agent")
		q.Run("send", "agent", "before", "--wait")
		agent.WaitText("old answer").WaitStatus("idle").Submit("/clear")
		q.Wait("the screen to clear", func() bool { return !agent.Shows("old answer") })
		agent.WaitStatus("idle")
		if reply := q.Run("send", "agent", "afterwards", "--wait"); reply != "new answer" {
			t.Errorf("the reply is %q", reply)
		}
	})
}

func TestARealSubagentsAnswerIsNotTheAgents(t *testing.T) {
	type task struct {
		Description string `json:"description"`
		Prompt      string `json:"prompt"`
		Type        string `json:"subagent_type"`
	}
	delegate := map[string]model.Step{
		"claude":   model.Call("Agent", task{"Look", "an errand", "general-purpose"}),
		"opencode": model.Call("task", task{"Look", "an errand", "general"}),
		"codex": model.Call("spawn_agent", struct {
			Message string `json:"message"`
		}{"an errand"}),
	}
	eachKind(t, fullPeers, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		last, finish := model.Say("the parent's answer").Held()
		q.Model.On("delegate", delegate[kind], last)
		q.Model.On("an errand", model.Say("the child's answer"))
		q.Model.On("<task-notification>", model.Say("the parent's answer"))
		agent := q.Open(kind, "agent")

		outcome := sendLater(q, "agent", "delegate")
		q.WaitPrompt(kind, "an errand")
		q.WaitResult("delegate")
		if status := agent.Info().Status; status != "working" {
			t.Errorf("after its subagent's turn, the agent is %s", status)
		}
		finish()
		if reply := <-outcome; reply != "the parent's answer" {
			t.Errorf("the reply is %q", reply)
		}
		agent.WaitStatus("idle")
	})
}

func TestRealClaudeAnswersOnlyWhenItsBackgroundTaskIsDone(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("claude").Serve()
	q.Model.On("start the build", model.Call("Bash", struct {
		Command    string `json:"command"`
		Background bool   `json:"run_in_background"`
	}{"sh build", true}), model.Say("It has started."))
	q.Model.On("<task-notification>", model.Say("It passed."))
	q.WriteFile("build", "until [ -e finish ]; do sleep 0.1; done")
	agent := q.Open("claude", "agent", "--flags=--allowedTools=Bash")

	outcome := sendLater(q, "agent", "start the build")
	agent.WaitText("It has started.")
	q.WriteFile("finish", "")
	if reply := <-outcome; reply != "It passed." {
		t.Errorf("the reply is %q", reply)
	}
	agent.WaitStatus("idle")

	// A task that never ends holds no message, and delays no later turn's reply.
	q.WriteFile("build", "touch serving; sleep 1000")
	q.Run("send", "agent", "start the build")
	q.Wait("the server to start", func() bool { return q.Exists("serving") })
	if reply := q.Run("send", "agent", "another matter", "--wait"); reply != model.Ack {
		t.Errorf("beside an old task, the reply is %q", reply)
	}
}

func TestRealGeminiShowsItsStatusInItsTitle(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t).Real("gemini").Serve()
	answer, finish := model.Say("Done.").Held()
	q.Model.On("take a while", answer)
	agent := q.Open("gemini", "agent").WaitStatus("idle")
	q.Run("send", "agent", "take a while")
	agent.WaitStatus("working")
	finish()
	agent.WaitStatus("idle")
}

func TestLateEventsDoNotReviveAnIdleAgent(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	agent := q.Agent("claude", "agent")
	q.Run("send", "agent", "one turn", "--wait")
	agent.WaitStatus("idle")
	for _, late := range []peer.Hook{
		{Event: "Notification", NotificationType: "idle_prompt"},
		{Event: "SubagentStop", AgentID: "child", LastMessage: "late"},
		{Event: "PreToolUse", AgentID: "child", ToolName: "Read"},
		{Event: "PostToolUse", ToolName: "Read"},
	} {
		agent.Hook(late)
		if status := agent.Info().Status; status != "idle" {
			t.Errorf("after %s, the agent is %s", late.Event, status)
		}
	}
	agent.Print("\x1b]7501;state=working:id=child\x07seen")
	if status := agent.WaitText("seen").Info().Status; status != "idle" {
		t.Errorf("after a subtask's report, the agent is %s", status)
	}
}

func TestACLIThatReportsNothingIsUnknown(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("aider").Serve()
	q.Model.On("think forever", model.Stall())
	agent := q.Agent("aider", "agent")
	q.Run("send", "agent", "think forever")
	q.WaitPrompt("aider", "think forever")
	if status := agent.Info().Status; status != "unknown" {
		t.Errorf("the status is %s", status)
	}
}

func TestRealClaudesAnswerToAQueuedPromptIsNotTheReply(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("claude").Serve()
	answer, release := model.Say("for the sender").Held()
	defer release()
	q.Model.On("my own", model.Say("for the user"))
	q.Model.On("a question", answer)
	agent := q.Open("claude", "agent")
	outcome := sendLater(q, "agent", "a question")
	q.WaitPrompt("claude", "a question")
	agent.Submit("my own")
	agent.WaitText("queued message").Type("\x1b")
	rig.WantText(t, <-outcome, "was interrupted")
}
