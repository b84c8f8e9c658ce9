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
