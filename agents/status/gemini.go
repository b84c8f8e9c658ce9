package status

import "strings"

// GeminiTitle takes the window title, whose first character is Gemini's state.
func (t *Tracker) GeminiTitle(title string) {
	if t.reported != "" {
		return
	}
	switch title = strings.TrimSpace(title); {
	case strings.HasPrefix(title, "◇"):
		if t.state.Status != Idle {
			t.rest(t.inTurn())
		}
	case strings.HasPrefix(title, "✦"), strings.HasPrefix(title, "⏲"):
		t.work()
	case strings.HasPrefix(title, "✋"):
		t.wait("action required")
	}
}

// GeminiShowsTurns reports whether Gemini's screen has a conversation above its input box,
// or says that there was none to resume.
func GeminiShowsTurns(rows []string) bool {
	prompts := 0
	for _, row := range rows {
		if strings.HasPrefix(row, "✦") || strings.Contains(row, "No previous sessions found") {
			return true
		} else if strings.HasPrefix(row, " > ") {
			prompts++
		}
	}
	return prompts > 1
}
