package status

// CodexNotice is what Codex hands its notify program after a turn.
type CodexNotice struct {
	Type     string `json:"type"`
	ThreadID string `json:"thread-id"`
	// Client is empty when the turn was a subagent's, and "codex_exec" when it was that of a `codex exec`.
	Client string `json:"client"`
	// Prompts holds every prompt of the thread so far.
	Prompts     []string `json:"input-messages"`
	LastMessage string   `json:"last-assistant-message"`
}

// CodexNotice takes a call of Codex's notify program.
func (t *Tracker) CodexNotice(notice CodexNotice) {
	if notice.Type != "agent-turn-complete" || notice.Client == "" || notice.Client == "codex_exec" || t.state.Status == Exited {
		return
	}
	if len(notice.Prompts) > 0 {
		t.correctSession(notice.ThreadID, notice.Prompts[0])
	}
	t.EnterSession(notice.ThreadID)
	if last := len(notice.Prompts) - 1; last >= 0 {
		t.Prompted(notice.Prompts[0])
		t.Prompted(notice.Prompts[last])
	}
	t.Answered(Answer{Prompts: notice.Prompts, Text: notice.LastMessage})
}
