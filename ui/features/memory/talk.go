package memory

import (
	"fmt"
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/memory"
	"quay/ui/kit"
	"quay/ui/shell"
)

// talkPane is the selected thread's conversation, which can take the place of its card's fields.
type talkPane struct {
	w       shell.Host
	fetched shell.Fetched[talkKey, talk]
	// hit is the selected one, and sought is set until the scroll has gone to its turn.
	hit           memory.Hit
	shown, sought bool
	scroll        kit.Scroll

	toggleButton, resumeButton kit.Button
}

type talkKey struct {
	threadKey
	// words are to be marked.
	words string
}

type talk struct {
	turns int
	lines []cardLine
}

// read runs off the frame loop.
func (t *talkPane) read(key talkKey) (talk, error) {
	conversation, err := t.w.User().Memory.Conversation(key.sessionID)
	var lines []cardLine
	for _, turn := range conversation.Turns {
		lines = appendField(lines, cardLine{field: fmt.Sprintf("Turn %d · You", turn.Number), turn: turn.Number}, turn.Prompt)
		lines = appendField(lines, cardLine{field: "Agent", turn: turn.Number}, turn.Answer)
	}
	marks := memory.Marker(strings.Fields(key.words))
	for i, line := range lines {
		if !line.heading {
			lines[i].mask = maskOf(line.text, marks(line.text))
		}
	}
	return talk{len(conversation.Turns), lines}, err
}

func (t *talkPane) update(gtx layout.Context, hit memory.Hit) {
	if hit.SessionID != t.hit.SessionID || hit.Turn != t.hit.Turn {
		t.shown, t.sought = hit.Turn > 0, true
	}
	t.hit = hit
	key := talkKey{threadKey{hit.SessionID, t.w.User().Memory.Revision()}, strings.Join(hit.Words, " ")}
	if t.fetched.Fresh(t.w, key, t.read) && t.sought {
		const lead = 4 // lines before the match, which as a rule include its prompt
		at := slices.IndexFunc(t.fetched.Value.lines, func(line cardLine) bool { return line.turn == hit.Turn && line.mask != "" })
		t.scroll.ScrollTo(max(0, at-lead))
		t.sought = false
	}
	if t.toggleButton.Clicked(gtx) {
		t.toggle()
	}
	if t.resumeButton.Clicked(gtx) {
		t.resume()
	}
}

func (t *talkPane) exists() bool {
	return t.fetched.Key.sessionID == t.hit.SessionID && t.fetched.Value.turns > 0
}

func (t *talkPane) toggle() { t.shown = !t.shown }

func (t *talkPane) resume() {
	sessionID := t.hit.SessionID
	shell.FetchThen(t.w, "Resuming the conversation", func() (string, error) { return t.w.User().Memory.Resume(sessionID) },
		func(id string) { shell.ShowPanel(t.w, id) })
}

func (t *talkPane) controls() layout.Widget {
	k, other := t.w.Kit(), "Read "+kit.Counted(t.fetched.Value.turns, "turn")
	if t.shown {
		other = "Show the card"
	}
	return kit.Row(6,
		kit.Fit(k.Tip(&t.resumeButton, "Reopen the conversation itself", kit.ShortcutWith("O"), k.Button(&t.resumeButton, "Resume"))),
		kit.Fit(k.Tip(&t.toggleButton, "Switch between the card and its conversation", kit.ShortcutWith("T"), k.Button(&t.toggleButton, other))))
}
